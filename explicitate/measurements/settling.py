"""What a quantity of the translation means, given its sentence, its source and who wrote that."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from explicitate.core.locale import Locale
from explicitate.core.segment import Segment
from explicitate.measurements import temperatures
from explicitate.measurements.converting import are_equivalent
from explicitate.measurements.finding import find_quantities
from explicitate.measurements.quantity import MONEY, Quantity
from explicitate.measurements.reading import Reading
from explicitate.measurements.senses import Verdict, judge
from explicitate.measurements.units import AMERICAN, REGIONAL, ladders

_NEARBY = 40
"""A conversion that the text has already stands within so many characters."""
_ASIDE = re.compile(r"\S*(?: \w+){0,2},? ?[(\[][^()\[\]]{0,20}| ?[/=] ?")
# Whatever their units: "8,5 ha (21 acres)", "10 mm (3/8")".
_NUMBER_BEFORE = re.compile(r"\d ?[^\d\s]{1,3} [(\[]$")
_NUMBER_AFTER = re.compile(r"(?:-\w+){0,3} ?[(\[](?:[~≈=−]|[^\W\d]{1,8}\.? )? ?(?!\d{4}[)\]])\d")
_LOCAL = {"mile", "pound"}
"""Outside English they are other units: a Pfund is 500 g, and a milla is mostly nautical."""


class Quantities:
    """A segment's quantities, beside those of its source."""

    def __init__(self, segment: Segment) -> None:
        self.segment, self.origin = segment, segment.source_locale

    @cached_property
    def found(self) -> list[Quantity]:
        return find_quantities(self.segment.translation, self.segment.audience.locale)

    def readings(self) -> Iterator[Reading]:
        for quantity in self.found:
            yield Reading(quantity, self.segment.translation, self.segment.audience.locale)

    def is_converted(self, quantity: Quantity) -> bool:
        """Whether the text gives it in other units too, be that conversion right or wrong."""
        text, (start, end) = self.segment.translation, quantity.span
        is_aside = _NUMBER_BEFORE.search(text, max(start - _NEARBY, 0), start)
        if (is_aside and text[end : end + 1] in {")", "]"}) or _NUMBER_AFTER.match(text, end):
            return True
        index = bisect_left(self.found, quantity.span, key=lambda each: each.span)
        foreign = {self.found[index].unit, *ladders(self.segment.audience.locale.country)}
        for other in self.found[max(index - 1, 0) : index + 2]:
            first, second = sorted((quantity.span, other.span))
            if other.unit in foreign or second.start - first.end > _NEARBY:
                continue
            is_beside = other.kind == quantity.kind and _ASIDE.fullmatch(
                text, first.end, second.start
            )
            if is_beside or are_equivalent(quantity, other):
                return True
        return False

    def settle(self, reading: Reading) -> Quantity | None:
        """The measure with its exact unit, or None if there is any doubt that it is one."""
        quantity, twin = reading.quantity, self._twin(reading.quantity)
        if quantity.unit == MONEY or (not twin and self._was_converted(quantity)):
            return None
        readings = [reading, twin] if twin else [reading]
        verdicts = {judge(each, self.origin) for each in readings}
        if Verdict.OTHER in verdicts or Verdict.MEASURE not in verdicts:
            return None
        if twin and (twin.quantity.unit == MONEY or twin.quantity.kind != quantity.kind):
            return None
        is_foreign = self.origin and self.origin.language != "en"
        if is_foreign and quantity.unit in _LOCAL and (twin or reading.locale.language != "en"):
            return None
        if quantity.kind == "temperature":
            return self._temperature(readings)
        if twin and {twin.quantity.unit, quantity.unit} == {"nautical_mile", "mile"}:
            quantity = replace(quantity, unit="nautical_mile")
        units = [self._regional(unit, reading) for unit in quantity.unit.split(" per ")]
        unit = " per ".join(filter(None, units)).replace("pound per square inch", "psi")
        return replace(quantity, unit=unit) if all(units) else None

    @cached_property
    def _originals(self) -> dict[tuple[float, ...], list[Reading]]:
        """The source's quantities, by their numbers."""
        source, originals = self.segment.source, dict[tuple[float, ...], list[Reading]]()
        locale = self.origin or Locale("en")
        for quantity in find_quantities(source, locale):
            alike = originals.setdefault(quantity.values, [])
            if all(other.quantity.unit != quantity.unit for other in alike):
                alike.append(Reading(quantity, source, locale))
        return originals

    @cached_property
    def _source_units(self) -> set[tuple[str, str]]:
        return {(r.quantity.kind, r.quantity.unit) for rs in self._originals.values() for r in rs}

    def _twin(self, quantity: Quantity) -> Reading | None:
        """The same numbers in the source: in the same unit, or else in the likeliest."""
        alike = [
            each
            for each in self._originals.get(quantity.values, [])
            if each.quantity.kind == quantity.kind
            or (each.quantity.unit, quantity.unit) == (MONEY, "pound")
        ]
        return min(alike, key=lambda each: each.quantity.unit != quantity.unit, default=None)

    def _was_converted(self, quantity: Quantity) -> bool:
        """Whether the source has other numbers for this kind of thing, in other units."""
        return any(
            kind == quantity.kind and (unit != quantity.unit or unit == "degree")
            for kind, unit in self._source_units
        )

    def _temperature(self, readings: Sequence[Reading]) -> Quantity | None:
        quantity = readings[0].quantity
        unit = next((r.quantity.unit for r in readings if r.quantity.unit != "degree"), None)
        is_untranslated = self.origin and self.origin.language == readings[0].locale.language
        is_as_written = len(readings) > 1 or bool(is_untranslated)
        scales = (temperatures.scale(r, self.origin, is_as_written=is_as_written) for r in readings)
        senses = {temperatures.is_difference(each) for each in readings} - {None}
        if not (unit := unit or next(filter(None, scales), None)) or len(senses) != 1:
            return None
        return replace(quantity, unit=unit, is_difference=bool(senses.pop()))

    def _regional(self, unit: str, reading: Reading) -> str | None:
        if unit not in REGIONAL:
            return unit
        if not self.origin or self.origin.language != "en":
            return None
        american, imperial = REGIONAL[unit]
        if self.origin.region:
            return american if self.origin.region in AMERICAN else imperial
        # Without a region: gallons are now mostly American, but tons and pints are anyone's.
        return None if unit in {"ton", "pint"} or reading.mentions("british") else american
