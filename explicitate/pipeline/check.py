"""Step 6: what stands between a wording and the text, whoever made the wording."""

import re
from collections.abc import Collection, Sequence
from math import inf

from explicitate.core.taxonomy import EditType
from explicitate.knowledge.entity import name_key
from explicitate.languages import language
from explicitate.languages.phrases import Phrase, Term, as_common_noun, parse
from explicitate.languages.tagger import tags_of
from explicitate.llm.encoder import Encoder
from explicitate.pipeline import syntax
from explicitate.pipeline.document import YEAR
from explicitate.pipeline.gloss import Gloss
from explicitate.pipeline.site import Site
from explicitate.tools.read import Fact, Kind
from explicitate.tools.search import Sense
from explicitate.tools.spot import is_acronym

_PLAIN_WORDS = re.compile(
    r"[^\W_]+(?:(?:[,-]? |[-–'’/、・]|\. ?|(?<=s)['’] )[^\W_]+)*(?:(?<=\.\w)\.|(?<=\. [A-Z]{2})\.)?"
)
_ROOT = 5
_ENDING = 4


class RejectedError(Exception):
    """Says what is wrong with a wording."""


def check(text: str, sense: Sense, site: Site, encoder: Encoder) -> Gloss:
    """The gloss with its type and evidence, if it is true to the evidence and tells something.

    The wording is in the language of `sense`, which may not be the readers'.
    """
    code = sense.language_code
    if other := _as_name(text, sense, site):
        return other
    text = plain_words(text, code)
    names = (fact.text for fact in sense.of_kind(Kind.NAME) if not fact.text.islower())
    is_named = any(" " in name and text.startswith(f"{name} ") for name in names)
    text = text if is_named else as_common_noun(text, code)
    name, phrase = parse(site.name, code).keys, parse(text, code)
    if name <= phrase.keys or phrase.keys <= name | phrase.lang.grammar.vacuous:
        raise RejectedError("it only repeats the name")
    if where := _as_location(text, sense):
        return where
    used = _supporting(phrase, sense)
    _check_core(phrase, sense)
    _check_scope(phrase, sense)
    if sense.is_person:
        _check_office(phrase, sense, site)
    if not is_finished(phrase, text, encoder):
        raise RejectedError("the phrase is unfinished")
    kind = EditType.HYPERNYM if len(phrase.terms) == 1 else EditType.DESCRIPTION
    if is_named:  # "Vell Union party" takes no article.
        kind = EditType.ACRONYM if is_acronym(site.name) else EditType.TRANSLATION
    noun, _, rest = text.partition(" ")
    if parse(noun, code).keys <= name and rest.partition(" ")[0] in phrase.lang.grammar.locatives:
        text, kind = rest, EditType.SPECIFICATION  # The Vell River needs only "in Mexico".
    return Gloss(text, kind, tuple(dict.fromkeys(fact.evidence for fact in used)))


def is_described(site: Site, nouns: Collection[str]) -> bool:
    """Whether one of these nouns stands beside the name, by the author's hand or by ours."""
    beside = [token.text for token in syntax.neighbours(site.mention, site.lang.grammar)]
    # "The Vell river" may be spotted whole.
    if site.name[0].isupper() and not site.mention.is_term:
        beside += filter(str.islower, site.name.split())
    return not parse(" ".join(beside), site.lang.code).keys.isdisjoint(nouns)


def is_said(site: Site, gloss: Gloss) -> bool:
    """Whether the text has told the readers this already."""
    phrase = parse(gloss.text, site.lang.code)
    nouns = {head.key for head in phrase.heads}
    return (
        is_described(site, nouns) or phrase.keys <= parse(site.excerpt(24, 24), site.lang.code).keys
    )


def plain_words(text: str, code: str) -> str:
    """The wording without an opening article, if it holds no markup."""
    words = text.split()
    text = " ".join(words[len(words) > 1 and words[0].lower() in language(code).grammar.articles :])
    if not _PLAIN_WORDS.fullmatch(text):
        raise RejectedError("it is more than plain words")
    return text


def is_finished(phrase: Phrase, text: str, encoder: Encoder) -> bool:
    """Whether it is a whole noun phrase, and no sentence."""
    grammar, words = phrase.lang.grammar, {term.text for term in phrase.terms}
    if not phrase.terms[-1].is_content or (
        grammar.copulas & words and not grammar.relatives & words
    ):
        return False
    if not grammar.definite_article or phrase.terms[-1].key in grammar.kinds | grammar.roles:
        return True
    # In a sentence, the tagger reads a phrase as it would any other.
    return tags_of(f"It is the {text}.", encoder)[-2] in {"NOUN", "PROPN", "NUM"}


def is_among(term: Term, keys: Collection[str]) -> bool:
    """Whether the word is one of these, or of one family with it: "honouring" and "honor"."""
    if term.key in keys or term.is_country or not term.key.isalpha():
        return term.key in keys
    roots = ((key, max(len(term.key), len(key), _ROOT + _ENDING) - _ENDING) for key in keys)
    return any(term.key[:size] == key[:size] for key, size in roots)


def _as_name(text: str, sense: Sense, site: Site) -> Gloss | None:
    """Another of its names: an acronym's in full, or the one by which these readers know it."""
    own, other = parse(site.name, sense.language_code), parse(text, sense.language_code)
    if sense.is_person or own.keys <= other.keys or other.keys <= own.keys or text.isupper():
        return None
    for fact in sense.of_kind(Kind.NAME):
        if name_key(fact.text) == name_key(text) and _PLAIN_WORDS.fullmatch(text):
            lang = other.lang
            # A name that is foreign itself explains no more than the first.
            if any(lang.is_foreign(term.text.lower()) for term in other.content):
                raise RejectedError("it is another foreign name")
            is_place = sense.entity.population is not None or bool(
                sense.nouns & lang.grammar.named_by_genitive
            )
            kind = EditType.OTHER_NAME if is_place else EditType.TRANSLATION
            return Gloss(
                text, EditType.ACRONYM if is_acronym(site.name) else kind, (fact.evidence,)
            )
    return None


def _as_location(text: str, sense: Sense) -> Gloss | None:
    """Just where it is: "Arizona, United States"."""
    places, parts = {fact.text: fact for fact in sense.of_kind(Kind.PLACE)}, text.split(", ")
    if sense.is_person or not places.keys() >= set(parts):
        return None
    evidence = dict.fromkeys(places[part].evidence for part in parts)
    return Gloss(text, EditType.SPECIFICATION, tuple(evidence))


def _supporting(phrase: Phrase, sense: Sense) -> list[Fact]:
    """As few facts as hold every content word."""
    former = phrase.lang.grammar.former

    def supported(fact: Fact) -> set[Term]:
        keys = fact.phrase.keys | ({former} if former and fact.is_past else set())
        return {term for term in missing if is_among(term, keys)}

    missing, used = set(phrase.content), []
    while missing:
        best = max(sense.facts, key=lambda fact: len(supported(fact)), default=None)
        if best is None or not supported(best):
            raise RejectedError(f'the entry does not say "{min(missing).text}"')
        used.append(best)
        missing -= supported(best)
    return used


def _check_core(phrase: Phrase, sense: Sense) -> None:
    """A "player of a Spanish club" is no club, and a former province is no province."""
    facts = sense.descriptions + ([] if sense.is_person else sense.of_kind(Kind.NAME))
    cores = {term.key for fact in facts for term in fact.phrase.core}
    grammar = phrase.lang.grammar
    nouns = {head.key for fact in facts for head in _nouns(fact.phrase)}
    nouns -= {head.key for head in phrase.heads if grammar.is_verb_form(head.text)}
    nouns |= cores & (grammar.kinds | grammar.roles)
    if not phrase.heads or phrase.heads[-1].key not in nouns or not _keys(phrase.heads) <= cores:
        raise RejectedError("its noun is not what the entry says it is")
    core = _keys(phrase.core)
    # The first description with the same noun is the fullest; later ones are bare classes.
    for fact in [f for f in sense.descriptions if core & _keys(f.phrase.heads)][:1]:
        for term in _conjunct(fact.phrase, core):
            if term.key in grammar.qualifiers and term.key not in core:
                raise RejectedError(f'it is false without "{term.text}"')
    # An adjective for a country says where the thing is from, and not whom it dealt with.
    if not {key for key in core if key.isupper()} <= sense.countries | cores:
        raise RejectedError("the entry gives it another country")


def _check_scope(phrase: Phrase, sense: Sense) -> None:
    """The capital of a province in Poland is not the capital of Poland."""
    names = {term.key for term in phrase.content if term.is_proper}
    for index, term in enumerate(phrase.terms):
        if not phrase.lang.grammar.singles_out(term.text):
            continue
        claimed = names & (_keys(phrase.core) | _keys(phrase.complement(index)))
        scopes = [
            (_keys(fact.phrase.core), _keys(fact.phrase.complement(at)))
            for fact in sense.facts
            for at, other in enumerate(fact.phrase.terms)
            if other.key == term.key
        ]
        if not any(claimed <= core | scope and scope <= phrase.keys for core, scope in scopes):
            raise RejectedError(f'the entry says "{term.text}" of something else')


def _check_office(phrase: Phrase, sense: Sense, site: Site) -> None:
    """An office is said as the evidence dates it: ended, long ago, or held when the text is set."""
    grammar = phrase.lang.grammar
    is_former, now = _keys(phrase.core) & grammar.bygone, max(site.context.years, default=inf)
    offices = grammar.offices | (grammar.posts if phrase.complement(0) else frozenset())
    for office in _keys(phrase.core) & offices:
        facts = [fact for fact in sense.descriptions if office in fact.phrase.keys]
        years = [int(year) for fact in facts for year in YEAR.findall(fact.evidence.text)]
        is_held = any(fact.kind is Kind.OFFICE and not fact.is_past for fact in facts)
        is_dated = (is_former or is_held) and max(years, default=0) <= now
        if not (is_dated or any(fact.is_history for fact in sense.descriptions)):
            raise RejectedError(f'nothing dates the office of "{office}" to the text')


def _nouns(phrase: Phrase) -> list[Term]:
    """The heads of its core. In "old and new town", a word alone before "and" is an adjective."""
    heads, grammar = phrase.heads, phrase.lang.grammar
    is_lone = len(heads) > 1 and heads[0] == phrase.terms[0] and not grammar.is_head_first
    return heads[is_lone and heads[0].key not in grammar.kinds | grammar.roles :]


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
