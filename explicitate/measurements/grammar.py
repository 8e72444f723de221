"""How a quantity sits in its sentence: what may take its place, and where an aside goes."""

import re

from explicitate.core.segment import Span
from explicitate.measurements.converting import Conversion
from explicitate.measurements.finding import find_quantities
from explicitate.measurements.numbers import NumberReader
from explicitate.measurements.reading import Reading
from explicitate.measurements.vocabulary import fold, tokenize
from explicitate.measurements.wording import as_modifier, word

_ARTICLE = re.compile(r"\b(an?) $", re.IGNORECASE)
_TAKES_AN = re.compile(r"8|1[18](?!\d)")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_NEARBY = 4
"""A bare number within so many tokens may share the unit."""


def is_modifier(reading: Reading) -> bool:
    """True in "the 20 km race", and false in "the 20 km of road"."""
    return reading.quantity.is_attributive and reading.precedes_noun


def substitute(reading: Reading, conversion: Conversion) -> tuple[Span, str] | None:
    """What to replace, and with what, only where the sentence is sure to stay right."""
    if (
        reading.cue("agreeing").closes(reading.before)  # "unas 120 millas"
        or reading.mentions("participle")
        or reading.cue("signed").closes(reading.before)
        or _lends_its_unit(reading)
    ):
        return None
    quantity, locale = reading.quantity, reading.locale
    opening, *_ = tokens = tokenize(quantity.span.of(reading.text))
    has_article = NumberReader(tokens, locale).after("article", 0) is not None
    noun = quantity.span, word(conversion, locale, in_sentence=True)
    if locale.language != "en":  # In "eine halbe Meile lange Piste", the article is not ours.
        return None if has_article or quantity.is_attributive else noun
    is_determined = reading.cue("determiner").closes(reading.before)
    if not reading.precedes_noun:
        is_thing = is_determined or (quantity.is_attributive and not quantity.is_compound)
        return None if is_thing and not _is_plural(reading) else noun
    if not quantity.is_attributive:  # "his 30 foot boat"
        return noun if _is_plural(reading) and not is_determined else None
    if not (is_determined or has_article) or not (text := as_modifier(conversion, locale)):
        return None
    start, end = quantity.span
    if article := _ARTICLE.search(reading.text, max(start - 3, 0), start):
        start = article.start()
    if article or opening.key in {"a", "an"}:
        text = f"{reading.text[start]}{'n' if _TAKES_AN.match(text) else ''} {text}"
    return Span(start, end), text


def with_complement(reading: Reading, span: Span) -> Span:
    """The span with the "tall" of "6 feet tall", which commas must not part from it."""
    rest = reading.text[span.end : span.end + 60]
    start = len(rest) - len(rest.lstrip())
    found = reading.cue("complement").pattern.match(fold(rest), start)
    if not found or reading.cue("bound").opens(fold(rest)[found.end() :]):  # "away from here"
        return span
    is_whole = fold(rest[start : found.end()]) == found[0] and not rest.startswith("-", found.end())
    return Span(span.start, span.end + found.end()) if is_whole else span


def _is_plural(reading: Reading) -> bool:
    return any(name.endswith(("s", "feet")) for name in fold(reading.name).split())


def _lends_its_unit(reading: Reading) -> bool:
    """As in "from 10 to about 40°C" and "5 miles, not 6"."""
    for text, is_before in ((reading.before, True), (reading.after, False)):
        reader = NumberReader(tokens := tokenize(text), reading.locale)
        owned = [q.span for q in find_quantities(text, reading.locale) if q.unit != "degree"]
        indices = range(len(tokens))
        for index in indices[-_NEARBY:] if is_before else indices[:_NEARBY]:
            numeral, (key, start, end) = reader.numeral(index), tokens[index]
            if not numeral or numeral.form == "article" or _YEAR.fullmatch(key):
                continue
            is_owned = any(span.overlaps(Span(start, end)) for span in owned)
            if not is_owned and not reader.after("period", numeral.end):
                return True
    return False
