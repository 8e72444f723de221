"""Finding everything that has the shape of a quantity. `senses` says which of them measure."""

from collections.abc import Iterator
from dataclasses import replace

from explicitate.core.locale import Locale
from explicitate.core.segment import Span
from explicitate.measurements.compounds import larger_unit
from explicitate.measurements.fragments import is_whole
from explicitate.measurements.parsing import QuantityReader
from explicitate.measurements.quantity import MONEY, Quantity

_JOINERS = frozenset("/:-–·٫٬")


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
        elif not is_rest and (quantity.unit == MONEY or is_whole(reader, quantity, index, end)):
            yield quantity
        index = end
        # What follows a unit at once is its remainder: "5 miles 300 yards".
        is_open = reader.key(end - 1)[-1].isdecimal() or reader.key(end)[:1].isdecimal()
        last_number = end if is_open and not reader.starts_line(end) else last_number
