"""Finding everything that has the shape of a quantity. `senses` says which of them measure."""

from collections.abc import Iterator
from dataclasses import replace
from unicodedata import category

from explicitate.core.locale import Locale
from explicitate.core.segment import Span
from explicitate.tools.measurements.compounds import HYPHENS, larger_unit
from explicitate.tools.measurements.numbers import NumberReader, Numeral
from explicitate.tools.measurements.quantity import MONEY, Number, Quantity
from explicitate.tools.measurements.units import KINDS, SUBUNITS
from explicitate.tools.measurements.vocabulary import tokenize

_JOINERS = frozenset("/:-–·٫٬")
_WIDEST_RANGE = 50
"""In "13 to 14,000 feet" the first number has lost its zeros."""
_COLDEST = 460
"""Nothing is further below zero, on either scale."""
_PEOPLE = {"foot": range(3, 9), "stone": range(4, 60), "pound": range(1, 15), "meter": range(1, 3)}
"""The sizes at which people drop the smaller unit's name: "five foot two"."""


def find_quantities(text: str, locale: Locale) -> list[Quantity]:
    """Numbers with a unit or a currency, in order. The locale settles their separators."""
    quantities: list[Quantity] = []
    for quantity in _Finder(text, locale).quantities():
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


class _Finder(NumberReader):
    def __init__(self, text: str, locale: Locale) -> None:
        super().__init__(tokenize(text), locale)
        self.text = text

    def quantities(self) -> Iterator[Quantity]:
        index, last_number = 0, -1
        while index < len(self.tokens):
            if not (first := self.signed(index)):
                index += 1
                last_number = index if self.key(index - 1)[-1].isdecimal() else last_number
                continue
            numerals, link = self.series(index, first)
            found = (
                self._money(index, numerals)
                or self._from_zero(index, numerals, link)
                or self._measure(index, numerals, link)
            )
            if not found:
                index = first.end
                last_number = index if first.number.value != 1 else last_number
                continue
            quantity, end = found
            # In "two three miles" and "5/6 miles", the number at hand is not the whole amount.
            is_joined = self.key(index - 1) in _JOINERS and self.touches(index)
            is_rest = last_number == index - is_joined
            if quantity.unit != MONEY and (larger := larger_unit(self, self.text, quantity, end)):
                end = larger
            elif not is_rest and self._stands_alone(quantity) and self._is_ordered(quantity):
                yield quantity
            index = end
            last_number = end if self.key(end - 1)[-1].isdecimal() else last_number

    def _money(self, start: int, numerals: list[Numeral]) -> tuple[Quantity, int] | None:
        first, end = start, numerals[-1].end
        name = self._after_scale(numerals[-1])
        if self._is_sign(start - 1) and self.key(start)[-1].isdecimal():
            first = name = start - 1
            numerals, end = numerals[:1], numerals[0].end
        elif self.after("currency", name) or (
            self._is_sign(name) and not self.key(name + 1)[-1:].isdecimal()  # "In 2010 $5"
        ):
            end = name + 1
        else:
            return None
        return self._quantity(first, end, numerals, MONEY, self._span(name, name + 1)), end

    def _from_zero(
        self, start: int, numerals: list[Numeral], link: str
    ) -> tuple[Quantity, int] | None:
        """As in "20°F below zero", "20 below zero Celsius" and "20 degrees above zero Celsius"."""
        first = self._scale(numerals[-1].end)
        side = first[2] if first else numerals[-1].end
        below = self.after("below_zero", side)
        if not (end := below or self.after("above_zero", side)) or numerals[-1].form == "article":
            return None
        last = self._scale(end)
        named = last if last and (not first or first[0] == "degree") else first
        if not named or (below and numerals[-1].number.value > _COLDEST):
            return None
        end = last[2] if last else end
        quantity = self._quantity(start, end, numerals, *named[:2])
        numbers = tuple(Number(-abs(v) if below else v, digits) for v, digits in quantity.numbers)
        return replace(quantity, numbers=numbers, link=link, is_from_zero=True), end

    def _scale(self, start: int) -> tuple[str, Span, int] | None:
        """The unit of temperature that is named here, with its place and the token after it."""
        found = self.vocabulary.units.at(self.tokens, start)
        if not found or KINDS.get(found[0]) != "temperature":
            return None
        return found[0], self._span(start, found[1]), found[1]

    def _measure(
        self, start: int, numerals: list[Numeral], link: str
    ) -> tuple[Quantity, int] | None:
        name = self._after_scale(numerals[-1])
        named = self.vocabulary.units.at(self.tokens, name)
        if not (found := named or self.vocabulary.marks.at(self.tokens, name)):
            return None
        unit, end = found
        if KINDS.get(unit) == "duration":
            return None
        quantity = self._quantity(start, end, numerals, unit, self._span(name, end))
        quantity = replace(quantity, link=link)
        if len(numerals) == 1 and (compound := self._compound(quantity, end)):
            quantity, end = compound
        elif not named:
            return None
        elif half := self.after("and_a_half", end):
            *others, (value, digits) = quantity.numbers
            numbers = (*others, Number(value + 0.5, digits + 1))
            quantity, end = replace(quantity, numbers=numbers, form="words"), half
        if rate := self._rate(quantity, end):
            quantity, end = rate
        return replace(quantity, span=self._span(start, end)), end

    def _compound(self, major: Quantity, start: int) -> tuple[Quantity, int] | None:
        if major.unit not in SUBUNITS or not major.size.is_integer():
            return None
        subunit, parts = SUBUNITS[major.unit]
        joined = start + 1 if self.key(start) in {",", "."} else self.after("and", start)
        minor = self.numeral(joined or start)
        if not minor or minor.form == "article" or minor.number.value >= parts:
            return None
        if joined and major.size not in _PEOPLE[major.unit]:  # "900 metres, 30 cm of snow"
            return None
        units, marks = self.vocabulary.units, self.vocabulary.marks
        named = units.at(self.tokens, minor.end) or marks.at(self.tokens, minor.end)
        end = minor.end
        # In "five foot two in her socks", "in" is no unit.
        is_word = (
            self.key(end) == "in" and not self.touches(end) and len(major.name.of(self.text)) > 2
        )
        if named and named[0] == subunit and not is_word:
            end = named[1]
        elif named and not is_word:
            return None
        else:
            is_closed = not self.key(end).isalpha()
            if major.size not in _PEOPLE[major.unit] or self.after("period", end):
                return None
            if joined and not (is_closed and major.is_attributive):
                return None
        value = major.size + minor.number.value / parts
        return replace(
            major, numbers=(Number(value, 3 if parts != 16 else 2),), is_compound=True
        ), end

    def _rate(self, quantity: Quantity, start: int) -> tuple[Quantity, int] | None:
        per = self.after("per", start)
        found = self.vocabulary.units.at(self.tokens, per) if per else None
        if not found or " per " in quantity.unit + found[0] or KINDS[found[0]] == "temperature":
            return None
        return replace(quantity, unit=f"{quantity.unit} per {found[0]}"), found[1]

    def _after_scale(self, numeral: Numeral) -> int:
        """Where the unit may start: "2 millions d'hectares"."""
        return (numeral.scale > 1 and self.after("of", numeral.end)) or numeral.end

    def _quantity(
        self, start: int, end: int, numerals: list[Numeral], unit: str, name: Span
    ) -> Quantity:
        return Quantity(
            self._span(start, end),
            tuple(numeral.number for numeral in numerals),
            unit,
            name,
            form=numerals[-1].form,
            is_attributive=self._is_attributive(start, name),
        )

    def _is_attributive(self, start: int, name: Span) -> bool:
        """As in "30-foot", and in "the 30 foot wall"."""
        is_singular = not name.of(self.text).endswith(("s", "feet"))
        is_determined = self.after("determiner", max(start - 1, 0)) == start
        return self.text[name.start - 1 : name.start] in HYPHENS or (is_singular and is_determined)

    def _stands_alone(self, quantity: Quantity) -> bool:
        """False in "B52 m", "5 l'ont", "5°N" and "5 g/dl"."""
        start, end = quantity.span
        before, after = self.text[max(start - 1, 0) : start], self.text[end : end + 2]
        if quantity.unit == MONEY:
            return True
        is_letter = end - quantity.name.start == 1
        is_elided = is_letter and after[:1] in {"'", "’", "-", "."} and after[1:].isalpha()
        is_rate = after[:1] == "/" and after[1:].isalpha()
        is_elided |= is_letter and after[:1].isalpha()
        return not (before.isalnum() or before in {"°", "#", "_", "^"} or is_elided or is_rate)

    def _is_ordered(self, quantity: Quantity) -> bool:
        if quantity.link in {"", "by"} or quantity.kind == "temperature":
            return True
        low, high = sorted(quantity.values)
        return low == 0 or high < low * _WIDEST_RANGE

    def _is_sign(self, index: int) -> bool:
        return category(self.key(index)[:1] or " ") == "Sc"

    def _span(self, start: int, end: int) -> Span:
        return Span(self.tokens[start].start, self.tokens[end - 1].end)
