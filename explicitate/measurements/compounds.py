"""Units that are only one term of a larger one, and so must not be converted alone."""

import re

from explicitate.measurements.numbers import NumberReader
from explicitate.measurements.quantity import Quantity
from explicitate.measurements.units import KINDS
from explicitate.measurements.vocabulary import fold

HYPHENS = frozenset("-‐‑")
_TIMES = frozenset("·⋅∙•*.–")
_ALSO_WORDS = {"stone", "knot", "pint", "celsius", "fahrenheit"}
_POWER = re.compile(r"[\d^⁺⁻]")
_HYPHENATED = re.compile(r"[-‐‑][^\W\d]")


def larger_unit(reader: NumberReader, text: str, quantity: Quantity, end: int) -> int | None:
    """Where it ends, if the quantity that stops at the token `end` runs on into one."""
    if _POWER.match(text, quantity.span.end):
        return end + 1
    return (
        _factor(reader, text, quantity, end)
        or reader.after("factor", end)
        or _divisor(reader, quantity, end)
    )


def _factor(reader: NumberReader, text: str, quantity: Quantity, end: int) -> int | None:
    """As in "pound-feet", "lb ft" and "foot-candles"."""
    vocabulary, (start, stop) = reader.vocabulary, quantity.name
    is_hyphenated = bool(_HYPHENATED.match(text, stop))
    if is_hyphenated and text[start - 1] not in HYPHENS:  # Unlike "a 30-foot-high wall".
        is_extent = vocabulary.cue("extent").opens(fold(text[stop : stop + 30]))
        return None if is_extent else end + 1
    is_sign = reader.key(end) in _TIMES and reader.touches(end) and reader.touches(end + 1)
    at = end + is_sign
    if not (found := vocabulary.units.at(reader.tokens, at)):
        return None
    # "a 30-foot stone wall", "5 miles S", "5 miglia l'anno"
    is_word = found[0] in _ALSO_WORDS or reader.key(at + 1) == "'"
    is_initial = len(reader.key(at)) == 1 and text[reader.tokens[at].start].isupper()
    return found[1] if is_sign or is_hyphenated or not (is_word or is_initial) else None


def _divisor(reader: NumberReader, quantity: Quantity, end: int) -> int | None:
    """As in "inches to the mile" and "°C per 100 m". A time needs no converting: "miles a day"."""
    every = reader.after("every", end)
    if not (at := every or reader.after("per", end)):
        return None
    count = reader.numeral(at) if every else None
    if not (found := reader.vocabulary.units.at(reader.tokens, count.end if count else at)):
        return None
    kind = KINDS.get(found[0], quantity.kind)
    if kind == "duration":  # But "feet per second per second" is no speed.
        return found[1] if not count and quantity.kind.endswith("duration") else None
    return None if count and kind == quantity.kind else found[1]  # "5 miles/8 km"
