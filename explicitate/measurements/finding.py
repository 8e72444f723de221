"""Finding everything that has the shape of a quantity. `senses` says which of them measure."""

from collections.abc import Iterator
from dataclasses import replace

from explicitate.core.locale import Locale
from explicitate.core.segment import Span
from explicitate.measurements.compounds import larger_unit
from explicitate.measurements.parsing import QuantityReader
from explicitate.measurements.quantity import MONEY, Quantity

_JOINERS = frozenset("/:-–·٫٬")
_WIDEST_RANGE = 50
"""In "13 to 14,000 feet" the first number has lost its zeros."""


def find_quantities(text: str, locale: Locale) -> list[Quantity]:
    """Numbers with a unit or a currency, in order. The locale settles their separators."""
    quantities: list[Quantity] = []
    for quantity in _scan(QuantityReader(text, locale)):
        if quantities and (box := _as_sides(quantities[-1], quantity, text)):
            quantities[-1] = box
        else:
            quantities.append(quantity)
    return quantities


def _as_sides(first: Quantity, second: Quantity, text: str) -> Quantity | None:
    """The two halves of "30 mm x 15 mm" as one quantity."""
    numbers = first.numbers + second.numbers
    is_box = first.unit == second.unit and first.kind == "length" and len(numbers) <= 3
    if not is_box or {first.link, second.link} - {"", "by"} or first.is_compound:
        return None
    if text[first.span.end : second.span.start].strip() not in {"x", "×", "by"}:
        return None
    return replace(second, span=Span(first.span.start, second.span.end), numbers=numbers, link="by")


def _scan(reader: QuantityReader) -> Iterator[Quantity]:
    index, last_number = 0, -1
    while index < len(reader.tokens):
        if not (first := reader.signed(index)):
            index += 1
            last_number = index if reader.key(index - 1)[-1].isdecimal() else last_number
            continue
        if not (found := reader.quantity(index, first)):
            index = first.end
            last_number = index if first.number.value != 1 else last_number
            continue
        quantity, end = found
        # In "two three miles" and "5/6 miles", the number at hand is not the whole amount.
        is_joined = reader.key(index - 1) in _JOINERS and reader.touches(index)
        is_rest = last_number == index - is_joined
        if quantity.unit != MONEY and (larger := larger_unit(reader, reader.text, quantity, end)):
            end = larger
        elif not is_rest and _stands_alone(quantity, reader.text) and _is_plausible(quantity):
            yield quantity
        index = end
        last_number = end if reader.key(end - 1)[-1].isdecimal() else last_number


def _stands_alone(quantity: Quantity, text: str) -> bool:
    """False in "B52 m", "5 l'ont", "5°N" and "5 g/dl"."""
    start, end = quantity.span
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    if quantity.unit == MONEY:
        return True
    is_letter = end - quantity.name.start == 1
    is_elided = is_letter and after[:1] in {"'", "’", "-", "."} and after[1:].isalpha()
    is_rate = after[:1] == "/" and after[1:].isalpha()
    # A soft hyphen stands inside a word, as after the "mi" of "miles".
    is_elided |= (is_letter and after[:1].isalpha()) or after[:1] == "\N{SOFT HYPHEN}"
    return not (before.isalnum() or before in {"°", "#", "_", "^"} or is_elided or is_rate)


def _is_plausible(quantity: Quantity) -> bool:
    """False for a range whose ends are too far apart."""
    if quantity.link in {"", "by"} or quantity.kind == "temperature":
        return True
    low, high = sorted(quantity.values)
    return low == 0 or high < low * _WIDEST_RANGE
