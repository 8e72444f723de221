"""Fitting a gloss into the sentence, by insertion only."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from explicitate.core.segment import Span
from explicitate.core.taxonomy import EditType, Placement
from explicitate.glosses.context import EDGE, Context
from explicitate.glosses.gloss import Gloss
from explicitate.languages.grammar import words
from explicitate.languages.phrases import Phrase, parse
from explicitate.tools.categories import PERSON, PLACE, WORK, domains
from explicitate.tools.search import Sense
from explicitate.tools.spot import is_acronym

_CLOSERS = words(", . ; : ! ? ) ] … —")
_TAKE_PREMODIFIERS = {PERSON, "group", WORK}
_NAMES = {
    EditType.ACRONYM,
    EditType.TERM_ACRONYM,
    EditType.OTHER_NAME,
    EditType.TRANSLATION,
    EditType.EQUIVALENT,
}
_PREMODIFIER_WORDS = 5


class Fit(NamedTuple):
    placement: Placement
    span: Span
    before: str = ""
    after: str = ""
    note: str | None = None


def fits(
    gloss: Gloss, sense: Sense, context: Context, allowed: Collection[Placement]
) -> Iterator[Fit]:
    """The grammatical ways to add a gloss among those `allowed`, the most natural first.

    A footnote gets its marker once its number is known.
    """
    # A parenthesis needs no article and no agreement, so it comes first wherever those are unsure.
    is_unsure = context.is_term or context.grammar.aside or gloss.type in _NAMES
    for placement in _SAFEST_FIRST if is_unsure else _PLACEMENTS:
        # Words added to a quotation must show as added.
        if context.is_in_quotation and placement is not Placement.PARENTHESIS:
            continue
        if placement in allowed and (found := _PLACEMENTS[placement](gloss, sense, context)):
            yield Fit(placement, context.span, *found)
    if Placement.FOOTNOTE in allowed:
        end = context.word(1).end if context.is_possessor() else context.span.end
        note = gloss.text if gloss.is_verbatim else f"{context.name}: {gloss.text}."
        yield Fit(Placement.FOOTNOTE, Span(context.span.start, end), note=note)


def as_head_noun(gloss: Gloss, context: Context) -> Gloss | None:
    """The gloss cut down to its noun, where that can join the name: "the Sambre river"."""
    heads = [] if gloss.is_verbatim else parse(gloss.text, context.lang.code).heads
    if heads and _can_head(heads[0].text, context):
        return replace(gloss, text=heads[0].text, type=EditType.HYPERNYM)
    return None


def _can_head(noun: str, context: Context) -> bool:
    has_article = context.word(-1).lower == context.grammar.definite_article
    return has_article and noun in context.grammar.head_nouns and not context.is_quoted


def _head_noun(gloss: Gloss, sense: Sense, context: Context) -> tuple[str, str] | None:
    return ("", f" {gloss.text}") if _can_head(gloss.text, context) else None


def _premodifier(gloss: Gloss, sense: Sense, context: Context) -> tuple[str, str] | None:
    """As in "the French painter X"."""
    grammar, previous = context.grammar, context.word(-1)
    terms = parse(gloss.text, context.lang.code)
    if not grammar.definite_article or gloss.type not in {EditType.DESCRIPTION, EditType.HYPERNYM}:
        return None
    is_simple = len(terms.core) == len(terms.terms) <= _PREMODIFIER_WORDS and "," not in gloss.text
    if not is_simple or any(map(is_acronym, gloss.text.split())) or _is_plural(gloss, context):
        return None
    if not domains(sense.categories) & _TAKE_PREMODIFIERS:
        return None
    opens_sentence = all(word.is_punctuation for word in context.left)
    starts_phrase = (
        previous.lower in grammar.prepositions | grammar.conjunctions | grammar.relatives
        or previous.text in {",", ";", "("}
        or context.lang.is_verb(previous.text)
    )
    # "by the Frenchman, X": the name is itself in apposition.
    is_apposed = previous.text == "," and any(w.text in grammar.articles for w in context.left[:3])
    if is_apposed or previous.lower in grammar.naming or not (opens_sentence or starts_phrase):
        return None
    article = grammar.definite_article.capitalize() if opens_sentence else grammar.definite_article
    return f"{article} {gloss.text} ", ""


def _appositive(gloss: Gloss, sense: Sense, context: Context) -> tuple[str, str] | None:
    """As in "X, a city in Poland,"."""
    grammar, following = context.grammar, context.word(1)
    if grammar.aside and not gloss.is_verbatim:
        return _bare_appositive(gloss, context, *grammar.aside)
    if gloss.type in _NAMES or gloss.is_verbatim or not grammar.indefinite_article:
        return None
    # Each of these would let the gloss be read as one more item, or as the main clause.
    has_verb = any(map(context.lang.is_verb, gloss.text.split()))
    if "," in gloss.text or context.is_listed() or (has_verb and context.ends_opening_phrase()):
        return None
    is_word = following.text[:1].isalpha() and not context.is_nominal(following)
    # "at X named after ...": a comma would hang the participle on the gloss.
    is_governed = any(word.text in grammar.prepositions for word in context.left[:2])
    if is_governed and context.lang.is_verb(following.text):
        return None
    is_closed = following is EDGE or following.text in _CLOSERS
    if (
        not (is_word or is_closed)
        or _is_plural(gloss, context)
        or following.text in grammar.restrictives
    ):
        return None
    phrase = parse(gloss.text, context.lang.code)
    if gloss.type is EditType.SPECIFICATION:
        words = gloss.text if PLACE in domains(sense.categories) else None
    elif _is_definite(phrase):
        # A capitalised title would read as the next name.
        words = f"{grammar.definite_article} {gloss.text}" if not gloss.text[0].isupper() else None
    else:
        words = f"{grammar.indefinite_article(gloss.text)} {gloss.text}"
    return ("", f", {words}{'' if is_closed else ','}") if words else None


def _bare_appositive(
    gloss: Gloss, context: Context, opener: str, closer: str
) -> tuple[str, str] | None:
    """As in "X, ciudad de Polonia,"."""
    following = context.word(1)
    is_closed = following is EDGE or following.text in _CLOSERS
    is_free = following.text.islower() and not context.is_nominal(following)
    if closer == "," and (context.is_listed() or following.text in context.grammar.restrictives):
        return None
    if not (is_closed or is_free):
        return None
    return "", f"{opener}{gloss.text}{'' if is_closed else closer}"


def _parenthesis(gloss: Gloss, sense: Sense, context: Context) -> tuple[str, str] | None:
    if context.is_possessor() or context.word(1).text == "(":
        return None
    is_square = context.is_in_brackets() or context.is_in_quotation
    return "", f" [{gloss.text}]" if is_square else f" ({gloss.text})"


_PLACEMENTS: dict[Placement, Callable[[Gloss, Sense, Context], tuple[str, str] | None]] = {
    Placement.HEAD_NOUN: _head_noun,
    Placement.PREMODIFIER: _premodifier,
    Placement.APPOSITIVE: _appositive,
    Placement.PARENTHESIS: _parenthesis,
}
_SAFEST_FIRST = (Placement.PARENTHESIS, Placement.APPOSITIVE)


def _is_definite(phrase: Phrase) -> bool:
    """As "capital of Peru" is, but not "Polish prince" or "16th-century poet"."""
    is_unique = any(phrase.lang.grammar.singles_out(term.text) for term in phrase.core[:3])
    return is_unique and bool(phrase.complement(0))


def _is_plural(gloss: Gloss, context: Context) -> bool:
    heads = parse(gloss.text, context.lang.code).heads
    return any(head.text.islower() and context.lang.is_inflected(head.text) for head in heads)
