"""Words that point outside their passage, and what they may point to."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from explicitate.core.segment import Span
from explicitate.core.taxonomy import EditType
from explicitate.languages import Language
from explicitate.languages.words import split_words
from explicitate.tools.spot import find_mentions

_MOST_CANDIDATES = 8
_YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d(?![.,]?\d)")


class Reference(NamedTuple):
    type: EditType
    span: Span
    passage: str
    """Where the answer stands: the document's earlier text, or the user's context."""
    candidates: list[str]


def find_references(
    text: str, lang: Language, earlier: str, context: str, types: Collection[EditType]
) -> Iterator[Reference]:
    """The first pointer of each kind. A pronoun after a name of its own passage is clear enough."""
    grammar = lang.grammar
    if EditType.DEIXIS in types and context and (span := _first(text, grammar.here)):
        yield Reference(EditType.DEIXIS, span, context, _names(context))
    if EditType.REFERENT in types and earlier and (span := _first(text, grammar.pronouns)):
        names = _names(earlier)
        if len(names) > 1 and not _names(text[: span.start]):
            yield Reference(EditType.REFERENT, span, earlier, names)
    if EditType.NARROWER_TERM in types and earlier and (span := _first(text, grammar.generic)):
        yield Reference(EditType.NARROWER_TERM, span, earlier, _nouns(earlier, text, lang))


def find_years(text: str, lang: Language, context: str) -> Iterator[tuple[Span, int]]:
    """Phrases such as "last year" with the year that they mean, if the context has just one."""
    if len(years := set(_YEAR.findall(context))) == 1 and lang.grammar.years:
        for found in _pattern(frozenset(lang.grammar.years)).finditer(text):
            phrase = " ".join(found[0].lower().replace("’", "'").split())
            if (offset := lang.grammar.years.get(phrase)) is not None and _is_deictic(found, lang):
                yield Span(*found.span()), int(min(years)) + offset


def _is_deictic(found: re.Match[str], lang: Language) -> bool:
    """Not "his last year", "the next year" or "last year's"."""
    before = found.string[max(found.start() - 20, 0) : found.start()].split()[-1:]
    is_determined = lang.grammar.definite_article and set(before) & lang.grammar.determiners
    return not is_determined and not _YEAR.search(found.string, found.end(), found.end() + 8)


def _first(text: str, phrases: Collection[str]) -> Span | None:
    found = _pattern(frozenset(phrases)).search(text) if phrases else None
    return Span(*found.span()) if found else None


@cache
def _pattern(phrases: frozenset[str]) -> re.Pattern[str]:
    """Whole phrases that are not part of a compound, and have no aside yet."""
    options = "|".join(map(re.escape, sorted(phrases))).replace("'", "['’]").replace(r"\ ", r"\s")
    return re.compile(rf"(?<![\w-])(?:{options})(?![\w'’-]| ?[(\[])", re.IGNORECASE)


def _names(passage: str) -> list[str]:
    names = dict.fromkeys(one.text for one in find_mentions([passage])[0] if not one.is_term)
    return list(names)[-_MOST_CANDIDATES:]


def _nouns(passage: str, text: str, lang: Language) -> list[str]:
    """What the passage brings in with an article, and the text does not repeat."""
    words = split_words(passage, lang.code)
    nouns: dict[str, None] = {}
    for at, article in enumerate(words):
        for word in words[at + 1 : at + 4] if article.lower in lang.grammar.articles else []:
            if word.is_punctuation or word.lower in lang.stop_words:
                break
            if (word.text.islower() or lang.is_noun(word.text)) and word.text not in text:
                nouns[word.text] = None
    return list(nouns)[-2 * _MOST_CANDIDATES :]
