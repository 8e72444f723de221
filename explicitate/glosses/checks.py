"""The checks that stand between a model's wording and the text."""

import re
from collections.abc import Sequence
from itertools import pairwise

from explicitate.core.taxonomy import EditType, Length
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import MAX_WORDS, Gloss
from explicitate.knowledge.entity import name_key
from explicitate.languages.phrases import Phrase, Term, as_common_noun, parse
from explicitate.tools.categories import categories
from explicitate.tools.read import Fact, Kind
from explicitate.tools.search import Sense
from explicitate.tools.spot import is_acronym

_PLAIN_WORDS = re.compile(
    r"[^\W_]+(?:(?:[,-]? |[-–'’/]|\. ?)[^\W_]+)*(?:(?<=\.\w)\.|(?<=\. [A-Z]{2})\.)?"
)


class RejectedError(Exception):
    """Says what is wrong with a gloss, in words that a model can act on."""


def check(text: str, sense: Sense, context: Context, max_words: int) -> Gloss:
    """The gloss with its type and evidence, if it is true to the evidence and tells something."""
    code = context.lang.code
    text = plain_words(text, context)
    if expansion := _as_expansion(text, sense, context):
        return expansion
    if len(text.split()) > max_words:
        raise RejectedError(f"use {max_words} words at most")
    text = as_common_noun(text, code)
    phrase = parse(text, code)
    if not phrase.content or not phrase.terms[-1].is_content or _runs_on(phrase):
        raise RejectedError("the phrase is unfinished")
    if (
        context.is_term
        and phrase.terms[-1].key in context.grammar.vacuous
        and len(phrase.terms) < 3
    ):
        raise RejectedError("say what kind of thing it is")
    name = parse(context.name, code).keys
    heads = _keys(phrase.heads)
    if heads and heads <= name:
        # Of "river in Mexico", the Vell River needs only "Mexico".
        for fact in sense.of_kind(Kind.PLACE):
            if fact.phrase.countries & phrase.countries and not sense.is_person:
                return Gloss(fact.text, EditType.SPECIFICATION, (fact.evidence,))
    if (
        name <= _keys(phrase.core)
        or (heads and heads <= name)
        or phrase.keys <= name | context.grammar.vacuous
    ):
        raise RejectedError("say what it is, without repeating the name")
    if location := _as_location(text, sense):
        return location
    facts = [fact for fact in sense.facts if fact.kind is not Kind.NAME]
    used = _supporting(phrase, facts, context)
    _check_core(phrase, [fact for fact in used if fact.describes], sense, context)
    _check_scope(phrase, sense.descriptions, context)
    _check_articles(phrase, used, context)
    is_bare = len(phrase.terms) == 1 and text not in context.grammar.head_nouns
    if is_bare and context.lang.is_inflected(text):
        raise RejectedError("the phrase needs a noun")
    if is_bare and max_words > MAX_WORDS[Length.SHORT] and sense.of_kind(Kind.PLACE):
        raise RejectedError("say where it is from, too")
    kind = EditType.HYPERNYM if len(phrase.terms) == 1 else EditType.DESCRIPTION
    return Gloss(text, kind, tuple(dict.fromkeys(fact.evidence for fact in used)))


def _runs_on(phrase: Phrase) -> bool:
    """As "range running" and "saint and was the first" do, cut from a sentence."""
    grammar, words = phrase.lang.grammar, [term.text for term in phrase.terms]
    is_clause = grammar.copulas.intersection(words) and not grammar.relatives.intersection(words)
    follows_noun = len(words) > 1 and words[-2] in grammar.kinds
    return bool(is_clause) or (
        follows_noun and grammar.is_participle(words[-1]) and not categories(phrase.terms[-1:])
    )


def plain_words(text: str, context: Context) -> str:
    """The wording without an opening article, if it holds no markup."""
    words = text.split()
    text = " ".join(words[len(words) > 1 and words[0].lower() in context.grammar.articles :])
    if not _PLAIN_WORDS.fullmatch(text):
        raise RejectedError("use plain words only")
    return text


def _as_expansion(text: str, sense: Sense, context: Context) -> Gloss | None:
    """An acronym's full name, which no word limit cuts."""
    if is_acronym(context.name) and " " in text and context.name not in text and not text.isupper():
        for fact in sense.of_kind(Kind.NAME):
            if name_key(fact.text) == name_key(text):
                return Gloss(text, EditType.ACRONYM, (fact.evidence,))
    return None


def _as_location(text: str, sense: Sense) -> Gloss | None:
    """Just where it is: "Arizona, United States"."""
    places = {fact.text: fact for fact in sense.of_kind(Kind.PLACE)}
    parts = text.split(", ")
    if sense.is_person or not all(part in places for part in parts):
        return None
    evidence = dict.fromkeys(places[part].evidence for part in parts)
    return Gloss(text, EditType.SPECIFICATION, tuple(evidence))


def _supporting(phrase: Phrase, facts: Sequence[Fact], context: Context) -> list[Fact]:
    """As few facts as hold every content word; the first of them says what the thing is."""

    def stated(fact: Fact) -> set[str]:
        return fact.phrase.keys | ({context.grammar.former or ""} if fact.is_past else set())

    heads = {head.key for head in phrase.heads}
    missing, used = phrase.keys, []
    while missing:
        best = max(
            facts,
            key=lambda f: (len(missing & heads & _keys(f.phrase.core)), len(missing & stated(f))),
            default=None,
        )
        if best is None or not missing & stated(best):
            word = next(term.text for term in phrase.content if term.key in missing)
            raise RejectedError(f'the entry does not say "{word}"')
        used.append(best)
        missing = missing - stated(best)
    return used


def _check_core(phrase: Phrase, facts: Sequence[Fact], sense: Sense, context: Context) -> None:
    """A "player of a Spanish club" is no club, and a former province is no province."""
    grammar = context.grammar
    core = _keys(phrase.core)
    cores = {key for fact in facts for key in _keys(fact.phrase.core)}
    for term in phrase.core:
        if term.is_content and not term.is_country and term.key not in {*cores, grammar.former}:
            raise RejectedError(f'"{term.text}" is not what the entry says it is')
    nouns = sense.nouns | grammar.kinds | grammar.roles
    if not phrase.heads or any(
        head.key not in nouns or head.is_country or context.lang.is_verb(head.text)
        for head in phrase.heads[-1:]
    ):
        raise RejectedError("the phrase needs a noun")
    # The first description with the same noun is the fullest; later ones are bare classes.
    first = next((f for f in sense.descriptions if core & _keys(f.phrase.heads)), None)
    is_office = sense.is_person and any(grammar.singles_out(head.text) for head in phrase.heads)
    if is_office and first and first.is_recent_past and grammar.former not in {None, *core}:
        raise RejectedError(f'begin with "{grammar.former}"')
    for term in _conjunct(first.phrase, core) if first else []:
        if term.key in grammar.qualifiers and term.key not in core:
            raise RejectedError(f'keep the word "{term.text}"')


def _check_scope(phrase: Phrase, facts: Sequence[Fact], context: Context) -> None:
    """The capital of a province in Poland is not the capital of Poland."""
    names = {term.key for term in phrase.content if term.is_proper}
    for index, term in enumerate(phrase.terms):
        if not context.grammar.singles_out(term.text):
            continue
        complement = _keys(phrase.complement(index))
        claimed = names & (_keys(phrase.core) | complement)
        scopes = [
            (_keys(fact.phrase.core), _keys(fact.phrase.complement(at)))
            for fact in facts
            for at, other in enumerate(fact.phrase.terms)
            if other.key == term.key
        ]
        if not any(claimed <= core | scope and scope <= phrase.keys for core, scope in scopes):
            raise RejectedError(
                f'leave out "{term.text}", or keep all that the entry says after it'
            )


def _check_articles(phrase: Phrase, facts: Sequence[Fact], context: Context) -> None:
    """Short of words, a model writes "in western hemisphere"."""
    article = context.grammar.definite_article
    for link, term in pairwise(phrase.terms):
        if link.text in context.grammar.prepositions and term.is_content:
            before = {a.text for f in facts for a, b in pairwise(f.phrase.terms) if b == term}
            if before == {article}:
                raise RejectedError(f'keep "{article}" before "{term.text}"')


def _conjunct(phrase: Phrase, keys: set[str]) -> list[Term]:
    """The first part of the core, between commas and conjunctions, whose head is among `keys`."""
    part: list[Term] = []
    for term in phrase.core:
        part = [*part, term] if term.is_content else []
        if term in phrase.heads and term.key in keys:
            break
    return part


def _keys(terms: Sequence[Term]) -> set[str]:
    return {term.key for term in terms if term.is_content}
