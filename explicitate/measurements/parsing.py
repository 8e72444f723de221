"""Reading one quantity: its numbers, and the unit or currency that goes with them."""

from dataclasses import replace
from unicodedata import category

from explicitate.core.locale import Locale
from explicitate.core.segment import Span
from explicitate.measurements.compounds import HYPHENS
from explicitate.measurements.numbers import NumberReader, Numeral
from explicitate.measurements.quantity import MONEY, Number, Quantity
from explicitate.measurements.units import KINDS, SUBUNITS
from explicitate.measurements.vocabulary import tokenize

_COLDEST = 460
"""Nothing is further below zero, on either scale."""
_PEOPLE = {"foot": range(3, 9), "stone": range(4, 60), "pound": range(1, 15), "meter": range(1, 3)}
"""The sizes at which people drop the smaller unit's name: "five foot two"."""


class QuantityReader(NumberReader):
    def __init__(self, text: str, locale: Locale) -> None:
        super().__init__(tokenize(text), locale)
        self.text = text

    def quantity(self, start: int, first: Numeral) -> tuple[Quantity, int] | None:
        """The quantity whose first number is at the token `start`, and the token after it."""
        numerals, link = self.series(start, first)
        return (
            self._money(start, numerals)
            or self._from_zero(start, numerals, link)
            or self._measure(start, numerals, link)
        )

    def starts_line(self, index: int) -> bool:
        if not 0 < index < len(self.tokens):
            return False
        return "\n" in self.text[self.tokens[index - 1].end : self.tokens[index].start]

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
            if self.after("period", half):  # "5 miles and a half-hour break"
                return None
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

    def _is_sign(self, index: int) -> bool:
        return category(self.key(index)[:1] or " ") == "Sc"

    def _span(self, start: int, end: int) -> Span:
        return Span(self.tokens[start].start, self.tokens[end - 1].end)
