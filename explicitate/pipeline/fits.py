"""The grammatical ways to put a gloss into its sentence, by insertion only."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from explicitate.core.segment import Span
from explicitate.core.taxonomy import EditType, Placement
from explicitate.languages.enclosures import is_in_brackets, is_in_quotation
from explicitate.languages.insertions import IDEOGRAPHIC, bracketed
from explicitate.languages.phrases import Phrase, parse
from explicitate.pipeline import syntax
from explicitate.pipeline.gloss import NAMES, Gloss
from explicitate.pipeline.site import Site
from explicitate.tools.search import Sense
from explicitate.tools.spot import EDGE

_PREMODIFIER_WORDS = 5
_Sides = tuple[str, str] | None


class Fit(NamedTuple):
    placement: Placement
    span: Span
    before: str = ""
    after: str = ""
    note: str | None = None


def fits(
    gloss: Gloss, sense: Sense | None, site: Site, placements: Iterable[Placement]
) -> Iterator[Fit]:
    """In the order of `placements`. A footnote gets its marker once its number is known."""
    span, _, _ = syntax.with_quotes(site.mention)
    is_quoted = is_in_quotation(site.segment.translation, span)
    for placement in placements:
        if placement is Placement.FOOTNOTE:
            end = syntax.possessive_end(site.mention) or span.end
            note = gloss.text if gloss.is_verbatim else f"{site.name}: {gloss.text}."
            yield Fit(placement, Span(span.start, end), note=note)
        # Words added to a quotation must show as added.
        elif placement is Placement.PARENTHESIS or not is_quoted:
            sides = None if syntax.is_glued(site.mention) else _SIDES[placement](gloss, sense, site)
            if sides:
                yield Fit(placement, span, *sides)


def _head_noun(gloss: Gloss, sense: Sense | None, site: Site) -> _Sides:
    """As in "the X river"."""
    grammar, mention = site.lang.grammar, site.mention
    has_article = mention.token(-1).text.lower() == grammar.definite_article
    is_free = mention.token(1).tag not in syntax.NOMINAL and not syntax.possessive_end(mention)
    is_new = gloss.text in grammar.head_nouns and gloss.text not in site.name.lower()
    return ("", f" {gloss.text}") if has_article and is_free and is_new else None


def _premodifier(gloss: Gloss, sense: Sense | None, site: Site) -> _Sides:
    """As in "the French painter X"."""
    grammar, phrase = site.lang.grammar, parse(gloss.text, site.lang.code)
    text, (_, previous, _) = site.segment.translation, syntax.with_quotes(site.mention)
    if not grammar.definite_article or gloss.type not in {EditType.DESCRIPTION, EditType.HYPERNYM}:
        return None
    is_simple = (
        len(phrase.core) == len(phrase.terms) <= _PREMODIFIER_WORDS and "," not in gloss.text
    )
    # A name within the gloss would be explained in its turn.
    has_name = any(
        t.is_proper and not t.is_country and t not in phrase.heads for t in phrase.terms[1:]
    )
    is_place = any(head.key in grammar.named_by_genitive | {"capital"} for head in phrase.heads)
    # "The ministry X" needs X to be the ministry's name, and not its street's.
    is_its_name = not sense or sense.is_person or site.name in {sense.label, *sense.entity.names()}
    if not is_simple or has_name or is_place or not is_its_name or _is_plural(phrase):
        return None
    if gloss.is_verbatim and not phrase.terms[0].is_content:
        return None
    is_bound = (
        previous.tag in syntax.NOMINAL | {"DET", "PRON", "X"} or previous.text in grammar.naming
    )
    if is_bound or site.is_listed or syntax.is_set_off(site.mention):
        return None
    if syntax.is_attributive(site.mention, grammar):
        return None
    opens, article = syntax.opens_sentence(site.mention, text), grammar.definite_article
    if opens is None:
        return None
    return f"{article.capitalize() if opens else article} {gloss.text} ", ""


def _appositive(gloss: Gloss, sense: Sense | None, site: Site) -> _Sides:
    """As in "X, a city in Poland," and "X, ciudad de Polonia,"."""
    grammar, phrase = site.lang.grammar, parse(gloss.text, site.lang.code)
    _, _, following = syntax.with_quotes(site.mention)
    is_closed = following is EDGE or following.text in syntax.STOPS - {"(", "["}
    is_free = following.text.isalpha() and following.text not in grammar.restrictives
    if not (is_closed or is_free) or syntax.is_attributive(site.mention, grammar):
        return None
    words = gloss.text
    if not gloss.is_verbatim:
        # Each of these would let the gloss be read as one more item, or as the main clause.
        has_clause = any(
            site.lang.is_verb(t.text) or t.text in grammar.relatives for t in phrase.terms
        )
        is_in_commas = not grammar.aside or grammar.aside[1] == ","
        has_commas = len(site.series) > 1 or syntax.is_set_off(site.mention) or "," in words
        if is_in_commas and (has_commas or has_clause):
            return None
        if following.tag in {"NOUN", "ADJ"} or not (grammar.aside or grammar.indefinite_article):
            return None
        words = _with_article(gloss, phrase)
    opener, closer = grammar.aside or (("，", "，") if IDEOGRAPHIC.search(words) else (", ", ","))
    return "", f"{opener}{words}{'' if is_closed else closer}"


def _parenthesis(gloss: Gloss, sense: Sense | None, site: Site) -> _Sides:
    span, _, following = syntax.with_quotes(site.mention)
    text = site.segment.translation
    if syntax.possessive_end(site.mention) or following.text in {"(", "（"}:
        return None
    is_square = is_in_brackets(text, span) or is_in_quotation(text, span)
    return "", bracketed(gloss.text, is_square)


_SIDES: dict[Placement, Callable[[Gloss, Sense | None, Site], _Sides]] = {
    Placement.HEAD_NOUN: _head_noun,
    Placement.PREMODIFIER: _premodifier,
    Placement.APPOSITIVE: _appositive,
    Placement.PARENTHESIS: _parenthesis,
}


def _with_article(gloss: Gloss, phrase: Phrase) -> str:
    grammar = phrase.lang.grammar
    is_possessive = "'s " in gloss.text.replace("’", "'") and phrase.terms[0].is_proper
    if not grammar.indefinite_article or gloss.type is EditType.SPECIFICATION or is_possessive:
        return gloss.text
    # "The capital of Peru", but "a Polish prince" and "a 16th-century poet".
    is_unique = any(grammar.singles_out(term.text) for term in phrase.core[:3])
    is_unique &= bool(phrase.complement(0))
    is_unique |= any(term.key in grammar.unique - grammar.roles for term in phrase.core[1:-1])
    if phrase.terms[0].text.lower() in grammar.articles:
        return gloss.text
    if is_unique or gloss.type in NAMES:
        return f"{grammar.definite_article} {gloss.text}"
    return (
        gloss.text
        if _is_plural(phrase)
        else f"{grammar.indefinite_article(gloss.text)} {gloss.text}"
    )


def _is_plural(phrase: Phrase) -> bool:
    return any(head.text.islower() and phrase.lang.is_inflected(head.text) for head in phrase.heads)
