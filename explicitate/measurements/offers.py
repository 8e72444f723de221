"""Glosses for quantities: a conversion, the dimension measured, or the scale or currency meant."""

import re
from collections.abc import Collection, Iterator

from explicitate.core.offer import Offer
from explicitate.core.result import Edit, Evidence
from explicitate.core.segment import Span
from explicitate.core.taxonomy import MEASUREMENT_TYPES, EditType, Placement, SkipReason
from explicitate.languages.insertions import Inserter, Why, replacement
from explicitate.measurements import Conversion, Quantity, convert
from explicitate.measurements.currencies import Currency, stated_currencies
from explicitate.measurements.grammar import is_modifier, substitute, with_complement
from explicitate.measurements.quantity import MONEY
from explicitate.measurements.reading import Reading, dimension
from explicitate.measurements.settling import Quantities
from explicitate.measurements.vocabulary import vocabulary
from explicitate.measurements.wording import arithmetic, word

# The rest of "30-foot-high", "two miles' walk" and "9 lbs. of".
_TAIL = re.compile(
    r"""(?:[-‐‑][^\W\d]+)+ | (?<=s)['’](?=\s) | ['’]s\b
      | (?:(?<=lb|ft|oz|in|mi|yd)|(?<=lbs))\.(?=[,;:]|\s[a-z])""",
    re.VERBOSE,
)


def offers(
    quantities: Quantities, types: Collection[EditType], *, replace: bool
) -> Iterator[Offer]:
    """What can be said of each quantity, in order. With `replace`, a conversion takes its place."""
    origin, audience = quantities.origin, quantities.segment.audience
    is_at_home = origin and origin.region and origin.region == audience.locale.country
    if not is_at_home and not MEASUREMENT_TYPES.isdisjoint(types):
        glosser = _Glosser(quantities, types, replace)
        yield from sorted([*glosser.currencies(), *glosser.measures()], key=lambda o: o.span)


class _Glosser:
    def __init__(self, quantities: Quantities, types: Collection[EditType], replace: bool) -> None:
        self._quantities, segment = quantities, quantities.segment
        self._types, self._replaces = types, replace
        self._text, self._locale = segment.translation, segment.audience.locale
        self._has_parentheses = Placement.PARENTHESIS in segment.placements
        self._wording = vocabulary(self._locale.language).wording
        self._inserter = Inserter(segment, self._wording.get("aside"))

    def currencies(self) -> Iterator[Offer]:
        sums = [each for each in self._quantities.readings() if each.quantity.unit == MONEY]
        source, origin = self._quantities.segment.source, self._quantities.origin
        if EditType.UNIT not in self._types or not (sums and source and origin):
            return
        codes = stated_currencies(source, origin)
        for reading in sums:
            code = codes.get(reading.quantity.values[-1])
            if not code or not (currency := Currency.of(code, self._locale)):
                continue
            span, topic = reading.quantity.span, f"currency {code}"
            if currency.named_in(self._text):
                yield Offer(span, skip=SkipReason.ALREADY_EXPLAINED, topic=topic)
            elif name := currency.full_name(reading):
                fact = Evidence(source="cldr", text=f"The source gives this sum in {code}.")
                why = Why(EditType.UNIT, "Several currencies go by this name.", fact)
                yield Offer(span, list(self._naming(reading.quantity, *name, why)), topic=topic)

    def measures(self) -> Iterator[Offer]:
        for reading in self._quantities.readings():
            quantity = self._quantities.settle(reading)
            if not quantity or not (conversion := convert(quantity, self._locale.country)):
                continue
            tail = _TAIL.match(self._text, quantity.span.end)
            span = Span(quantity.span.start, tail.end()) if tail else quantity.span
            if self._quantities.is_converted(quantity):
                yield Offer(span, skip=SkipReason.ALREADY_EXPLAINED)
            else:
                yield Offer(span, list(self._edits(reading, conversion, span)))

    def _naming(self, quantity: Quantity, before: str, after: str, why: Why) -> Iterator[Edit]:
        """As in "US$40" and "40 US dollars"; but a German adjective would need its case."""
        span, name = quantity.span, quantity.name
        is_inflected = before.endswith(" ") and self._locale.language != "en"
        if is_inflected or self._inserter.is_in_quotation(span):
            return self._inserter.parenthesis(span, before + name.of(self._text) + after, why)
        span = Span(name.start if before else span.start, name.end if after else span.end)
        return self._inserter.inline(span, before, after, why)

    def _edits(self, reading: Reading, conversion: Conversion, span: Span) -> Iterator[Edit]:
        """The fullest first."""
        quantity, inserter = conversion.quantity, self._inserter
        evidence = Evidence(source="calculation", text=arithmetic(conversion))
        why = Why(EditType.CONVERSION, f"{self._locale} readers use other units.", evidence)
        wording = word(conversion, self._locale, is_modifier=is_modifier(reading))
        amount = wording if why.type in self._types else None
        is_plain = span == quantity.span and not inserter.is_in_quotation(span)
        if amount and self._replaces and is_plain and (new := substitute(reading, conversion)):
            yield replacement(*new, why)
        if EditType.DIMENSION in self._types and (measured := dimension(reading)):
            template = self._wording[measured]
            says = Why(EditType.DIMENSION, f"The verb shows that this is the {measured}.", evidence)
            if amount:
                yield from inserter.aside(span, template.format(amount), says)
            else:
                yield from inserter.inline(span, "", template.format(""), says)
        is_bare = reading.quantity.unit == "degree" and quantity.name.end == span.end
        if EditType.UNIT in self._types and is_bare and is_plain and not quantity.is_attributive:
            scale = quantity.unit[0].upper() if reading.name == "°" else f" {quantity.unit.title()}"
            says = Why(EditType.UNIT, "The source leaves the scale unsaid.", evidence)
            if amount and (self._has_parentheses or with_complement(reading, span) == span):
                yield from inserter.aside(span, amount, says, lead=scale)
            elif not amount:
                yield from inserter.inline(span, "", scale, says)
        if amount and (self._has_parentheses or quantity.is_attributive):
            yield from inserter.parenthesis(span, amount, why)
        elif amount:
            yield from inserter.aside(with_complement(reading, span), amount, why)
