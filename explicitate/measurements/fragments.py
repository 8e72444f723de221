"""Numbers that may be more, or less, than the whole amount. Nothing is made of those."""

import re
import unicodedata

from explicitate.llm.encoder import UNSPACED
from explicitate.measurements.parsing import QuantityReader
from explicitate.measurements.quantity import Quantity

_WIDEST_RANGE = 50
"""In "13 to 14,000 feet" the first number has lost its zeros."""
_NARROWEST_BOX = 20
"""In "4 x 100 m" the first number is a count."""
_OPERATORS = frozenset("+±*/÷~〜～")
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_BROKEN = re.compile(r"[\n\r\t].*\d|\d\s{2,}[-–\d]|\d\s[-–]\s", re.DOTALL)
"""Figures in two lines, cells or columns, or with a dash that may be punctuation."""
_SPACED = re.compile(r"\d+ [1-9]\d\d")
_COUNTED = re.compile(r"\w+ \w+-\w+$")
"""As in "twenty five-foot poles"."""
_DASHED = re.compile(r"\d[-–]\d")
_DASH = re.compile(r"(?:[-‐‑−–－] ?|—)$")
_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc]{2}")


def is_whole(reader: QuantityReader, quantity: Quantity, start: int, end: int) -> bool:
    """Whether the quantity between these tokens has all of its number, and nothing else's."""
    return not (
        _is_attached(quantity, reader.text)
        or _is_misjoined(reader, quantity, start)
        or _has_lost_its_start(reader, quantity, start)
        or _has_lost_its_sign(reader, quantity, start)
        or _has_lost_its_end(reader, end)
    )


def _is_attached(quantity: Quantity, text: str) -> bool:
    """As in "B52 m", "5 l'ont", "5°N", "5 g/dl" and "1万5000英里"."""
    start, end = quantity.span
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    if UNSPACED.match(before):
        before = "0" if unicodedata.numeric(before, None) is not None else ""
    if _KATAKANA.match(text, end - 1) or after[:1] == "半":
        return True
    is_letter = end - quantity.name.start == 1 and not UNSPACED.match(after)
    is_elided = is_letter and after[:1] in {"'", "’", "-", "."} and after[1:].isalpha()
    is_rate = after[:1] == "/" and after[1:].isalpha()
    # A soft hyphen stands inside a word, as after the "mi" of "miles".
    is_elided |= (is_letter and after[:1].isalpha()) or after[:1] == "\N{SOFT HYPHEN}"
    return before.isalnum() or before in {"°", "#", "_", "^"} or is_elided or is_rate


def _is_misjoined(reader: QuantityReader, quantity: Quantity, start: int) -> bool:
    """As in "On May 5 100 miles", "Day 1 - 12 miles" and "In 1990 miles of road closed"."""
    words = quantity.span.of(reader.text)
    if _BROKEN.search(words) or reader.ends_at("label", start):
        return True
    if _YEAR.fullmatch(reader.key(start)) and reader.ends_at("dating", start):
        return True
    is_spaced = bool(_SPACED.match(words))
    if is_spaced and reader.locale.language == "en":
        return True
    has_parts = is_spaced or bool(quantity.link) or reader.key(start + 2) == "/"
    if has_parts and quantity.form == "figures" and _follows_name(reader, start):
        return True
    if quantity.form == "words" and _COUNTED.match(words) and not reader.after("article", start):
        return True
    low, *_, high = sorted(map(abs, quantity.values * 2))
    if quantity.link == "by":
        is_count = quantity.unit in {"kilometer", "mile"} and "by" not in words
        return quantity.kind != "length" or is_count or high > low * _NARROWEST_BOX
    if quantity.kind == "temperature":  # "minus 10 to 15 degrees"
        is_spoken = reader.key(start).isalpha() and not reader.vocabulary.cue("signed").within(
            words
        )
        return is_spoken and 0 < -quantity.values[0] < quantity.values[-1]
    is_score = bool(_DASHED.search(words)) and quantity.values[0] > quantity.values[-1]
    return is_score or (low > 0 and high >= low * _WIDEST_RANGE)


def _follows_name(reader: QuantityReader, start: int) -> bool:
    """Whether the number may be a date's or a name's, as after "May" and "Apollo"."""
    if reader.ends_at("month", start):
        return True
    is_inner = start > 1 and reader.key(start - 2)[-1].isalnum()
    return is_inner and reader.text[reader.tokens[start - 1].start].isupper()


def _has_lost_its_start(reader: QuantityReader, quantity: Quantity, start: int) -> bool:
    """As in "20 ± 2 km", "5, 10 or 15 miles", and "od 5 do 10 mil" in a language without words."""
    if quantity.values[0] == 0 and reader.vocabulary.cue("above").opens(reader.key(start - 1)):
        return True  # "15 below zero to 10°F"
    if start < 2:
        return False
    link, number = reader.key(start - 1), reader.key(start - 2)
    if not reader.vocabulary.has_cues:
        is_link = link.isalpha() or link in _OPERATORS or link in {"，", "．"}
        return is_link and (number[-1].isdecimal() or reader.numeral(start - 2) is not None)
    if reader.ends_at("below_zero", start - 1):
        return link != ","
    found = reader.vocabulary.links.at(reader.tokens, start - 1)
    is_link = link in _OPERATORS or (link == "," and bool(quantity.link))
    is_link |= bool(found) and (link.isalpha() or reader.touches(start))
    numeral = reader.numeral(start - 2)
    is_number = numeral is not None and numeral.form != "article" and not _YEAR.fullmatch(number)
    return is_link and is_number


def _has_lost_its_sign(reader: QuantityReader, quantity: Quantity, start: int) -> bool:
    """As in "Oslo – 5°C" and "minus about 5°C"."""
    if quantity.kind != "temperature":
        return False
    at = quantity.span.start
    is_apart = start > 1 and reader.after("minus", start - 2) == start - 1
    is_apart = is_apart and not (reader.ends_at("not_minus", start) or reader.numeral(start - 1))
    return is_apart or bool(_DASH.search(reader.text, max(at - 2, 0), at))


def _has_lost_its_end(reader: QuantityReader, end: int) -> bool:
    """As in "3 kg 500" and "two miles and a quarter"."""
    if reader.part(end) or reader.after("and_a_part", end):
        return True
    numeral = reader.numeral(end)
    if not numeral or numeral.form != "figures" or reader.starts_line(end):
        return False
    return not reader.after("period", numeral.end)
