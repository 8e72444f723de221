"""What a quantity of the translation means, given its sentence, its source and who wrote that."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from explicitate.core.locale import Locale
from explicitate.core.segment import Segment
from explicitate.llm.encoder import Encoder, Vectors
from explicitate.measurements import meaning, temperatures
from explicitate.measurements.converting import are_equivalent, is_foreign
from explicitate.measurements.finding import find_quantities
from explicitate.measurements.meaning import LEVELS, SURE, Sense
from explicitate.measurements.quantity import MONEY, Quantity
from explicitate.measurements.reading import Reading
from explicitate.measurements.senses import Verdict, judge
from explicitate.measurements.units import AMERICAN, FUEL_USE, REGIONAL, ladders
from explicitate.measurements.vocabulary import vocabulary

_NEARBY = 40
"""A conversion that the text has already stands within so many characters."""
_ASIDE = re.compile(r"\S*(?: \w+){0,2},? ?[(\[（［][^()\[\]]{0,20}| ?[/=] ?")
# Whatever their units: "8,5 ha (21 acres)", "10 mm (3/8")".
_NUMBER_BEFORE = re.compile(r"\d ?[^\d\s]{1,3} [(\[]$")
_NUMBER_AFTER = re.compile(
    r"(?:-\w+){0,3} ?[(\[（［](?:[~≈=−]|[^\W\d]{1,8}\.? )? ?(?!\d{4}[)\]])\d"
)
_LOCAL = {"mile", "pound"}
"""Outside English they are other units: a Pfund is 500 g, and a milla is mostly nautical."""
_LONG_MILES = {"sv", "no", "nb", "nn", "da", "fi"}
"""Translators from these languages write "mile" for 10 km."""


class Quantities:
    """A segment's quantities, beside those of its source.

    Without an encoder, only those are settled that cannot be read otherwise.
    """

    def __init__(self, segment: Segment, encoder: Encoder | None = None) -> None:
        self.segment, self.origin = segment, segment.source_locale
        self._encoder = encoder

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
        if (is_aside and text[end : end + 1] in {*")]）］"}) or _NUMBER_AFTER.match(text, end):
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
        if not (unit := self._unit(reading, twin)):
            return None
        quantity = replace(quantity, unit=unit)
        if not is_foreign(quantity, reading.locale.country):
            return None
        verdicts = set(map(judge, readings))
        if Verdict.OTHER in verdicts:
            return None
        if quantity.kind in {"temperature", "length per volume"} or unit == FUEL_USE:
            return self._on_scale(quantity, readings, is_plain=Verdict.MEASURE in verdicts)
        is_measure = Verdict.MEASURE in verdicts or self._odds(readings)[Sense.AMOUNT] >= SURE
        return quantity if is_measure else None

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

    def _unit(self, reading: Reading, twin: Reading | None) -> str | None:
        """Exactly which unit the words name, if they name one."""
        unit, original = reading.quantity.unit, (twin or reading).quantity.unit
        if original == MONEY:
            return None
        if self.origin and self.origin.language != "en" and unit in _LOCAL:
            is_converted = unit == "mile" and not twin and reading.locale.language == "en"
            if not is_converted or self.origin.language in _LONG_MILES:
                return None
        if unit == "degree":
            return temperatures.scale(reading, self.origin) if original == unit else original
        if {unit, original} == {"nautical_mile", "mile"}:
            return "nautical_mile"
        units = [self._regional(each) for each in unit.split(" per ")]
        exact = " per ".join(filter(None, units)).replace("pound per square inch", "psi")
        return exact if all(units) else None

    def _on_scale(
        self, quantity: Quantity, readings: Sequence[Reading], *, is_plain: bool
    ) -> Quantity | None:
        """A temperature or a fuel economy, as a level or as a difference."""
        if not vocabulary(readings[0].locale.language).has_cues:  # We could not read its sign.
            return None
        if any(map(temperatures.is_unreadable, readings)):
            return None
        is_plain |= any(r.quantity.is_from_zero or temperatures.is_weather(r) for r in readings)
        shown = {temperatures.is_difference(each) for each in readings} - {None}
        if not (is_plain and shown):
            is_guess = all(each.quantity.unit == "degree" for each in readings)
            levels = [Sense.WEATHER] if is_guess and quantity.unit == "fahrenheit" else LEVELS
            odds = self._odds(readings)
            if odds[levels].sum() >= SURE:
                shown.add(False)
            elif odds[Sense.DIFFERENCE] >= SURE:
                shown.add(True)
            else:
                return None
        # A difference in miles per gallon is no one difference in litres per 100 km.
        if len(shown) > 1 or (True in shown and quantity.kind != "temperature"):
            return None
        return replace(quantity, is_difference=True in shown)

    def _odds(self, readings: Sequence[Reading]) -> Vectors:
        """Of each sense: all zero without an encoder, or in languages that the head never saw."""
        places = [each.place for each in readings if vocabulary(each.locale.language).has_cues]
        if not self._encoder or not places:
            return np.zeros(len(Sense), np.float32)
        return meaning.probabilities(self._encoder, places)

    def _regional(self, unit: str) -> str | None:
        if unit not in REGIONAL:
            return unit
        if not self.origin or self.origin.language != "en":
            return None
        american, imperial = REGIONAL[unit]
        if self.origin.region:
            return american if self.origin.region in AMERICAN else imperial
        # Without a region: gallons are now mostly American, but tons and pints are anyone's.
        return None if unit in {"ton", "pint"} else american
