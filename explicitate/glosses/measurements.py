"""Glosses for quantities: a conversion, the dimension measured, or the scale or currency meant."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from explicitate.core.result import Edit, Evidence
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import EditType, Placement, SkipReason, Style
from explicitate.glosses.offer import Offer
from explicitate.tools.measurements import Conversion, Quantity, convert
from explicitate.tools.measurements.currencies import Currency
from explicitate.tools.measurements.quantity import MONEY
from explicitate.tools.measurements.senses import Reading, dimension
from explicitate.tools.measurements.settling import Passage
from explicitate.tools.measurements.vocabulary import vocabulary
from explicitate.tools.measurements.wording import arithmetic, as_modifier, word

TYPES = frozenset({EditType.CONVERSION, EditType.DIMENSION, EditType.UNIT})

_QUOTATION = re.compile(
    r"""„[^„“”"\n]* | (?<!\S)»\w[^«»\n]* | (?<![\w.,!?])(?:“[^“”\n]* | «[^«»\n]* | "(?=\S)[^"\n]*"?)
      | ‘(?:[^‘’\n]|’(?=\w))*""",
    re.VERBOSE,
)
_BRACKETS = re.compile(r"\([^()\n]*")
# The rest of "30-foot-high", "two miles' walk" and "9 lbs. of".
_TAIL = re.compile(
    r"(?:[-‐‑][^\W\d]+)+|(?<=s)['’](?=\s)|['’]s\b|(?<=\b(?:lb|ft|oz|in))\.(?=,| [a-z])|(?<=lbs)\.(?=,| [a-z])|"
)
_ARTICLE = re.compile(r"\b(an?) $", re.IGNORECASE)
_STARTS_WITH_VOWEL = re.compile(r"8|1[18](?!\d)")


def offers(segment: Segment, types: Collection[EditType], *, replace: bool) -> Iterator[Offer]:
    """What can be said of each quantity, in order. With `replace`, a conversion takes its place."""
    if not TYPES.isdisjoint(types):
        yield from sorted(_Glosser(segment, types, replace).offers(), key=lambda offer: offer.span)


class _Why(NamedTuple):
    type: EditType
    reason: str
    evidence: Evidence


class _Enclosures:
    """The stretches of a text that quotation marks or brackets enclose."""

    def __init__(self, pattern: re.Pattern[str], text: str) -> None:
        self._edges = [edge for match in pattern.finditer(text) for edge in match.span()]

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


class _Glosser:
    def __init__(self, segment: Segment, types: Collection[EditType], replace: bool) -> None:
        self.segment, self.types, self.replace = segment, types, replace
        self.text, self.locale = segment.translation, segment.audience.locale
        self.passage = Passage(segment)
        self.wording = vocabulary(self.locale.language).wording

    @cached_property
    def _quotations(self) -> _Enclosures:
        return _Enclosures(_QUOTATION, self.text)

    @cached_property
    def _brackets(self) -> _Enclosures:
        return _Enclosures(_BRACKETS, self.text)

    def offers(self) -> Iterator[Offer]:
        origin = self.segment.source_locale
        if origin and origin.region and origin.region == self.locale.country:
            return
        if EditType.UNIT in self.types and (currency := Currency.of(origin, self.locale)):
            yield from self._currency(currency)
        for reading in self.passage.readings():
            quantity = reading.quantity.unit != MONEY and self.passage.settle(reading)
            if not quantity or not (conversion := convert(quantity, self.locale.country)):
                continue
            tail = _TAIL.match(self.text, quantity.span.end)
            span = Span(quantity.span.start, tail.end() if tail else quantity.span.end)
            if self.passage.is_converted(quantity):
                yield Offer(span, skip=SkipReason.ALREADY_EXPLAINED)
            else:
                yield Offer(span, list(self._edits(reading, conversion, span)))

    def _currency(self, currency: Currency) -> Iterator[Offer]:
        topic = f"currency {currency.code}"
        if named := currency.named_in(self.text):
            yield Offer(Span(*named.span()), skip=SkipReason.ALREADY_EXPLAINED, topic=topic)
            return
        for reading in self.passage.readings():
            if reading.quantity.unit == MONEY and (name := currency.full_name(reading)):
                region = self.segment.source_locale
                fact = f"The source is {region}, whose currency is {currency.code}."
                edits = self._naming(reading.quantity, *name, Evidence(source="CLDR", text=fact))
                yield Offer(reading.quantity.name, list(edits), topic=topic)

    def _naming(
        self, quantity: Quantity, before: str, after: str, evidence: Evidence
    ) -> Iterator[Edit]:
        span, why = (
            quantity.name,
            _Why(EditType.UNIT, "Several currencies have this name.", evidence),
        )
        is_inflected = before.endswith(" ") and self.locale.language != "en"
        if is_inflected or span.start in self._quotations:
            name = before + span.of(self.text) + after
            yield from self._asides(quantity.span, name, why, may_use_commas=False)
        else:
            placement = Placement.PREMODIFIER if before else Placement.HEAD_NOUN
            yield from self._added(span, before, after, placement, why)

    def _edits(self, reading: Reading, conversion: Conversion, span: Span) -> Iterator[Edit]:
        quantity, amount = conversion.quantity, word(conversion, self.locale)
        evidence = Evidence(source="calculation", text=arithmetic(conversion))
        reason = f"Readers in {self.locale} use other units."
        why = _Why(EditType.CONVERSION, reason, evidence)
        converts = EditType.CONVERSION in self.types
        if (
            converts
            and self.replace
            and span == quantity.span
            and span.start not in self._quotations
        ):
            yield from self._replacement(reading, conversion, why)
        if EditType.DIMENSION in self.types and (measured := dimension(reading)):
            says = _Why(
                EditType.DIMENSION, f"The verb shows that this is the {measured}.", evidence
            )
            template = self.wording[measured]
            if converts:
                yield from self._asides(span, template.format(amount), says)
            elif span.start not in self._quotations:
                yield from self._added(span, "", template.format(""), Placement.HEAD_NOUN, says)
        if EditType.UNIT in self.types and reading.quantity.unit == "degree":
            scale = why._replace(type=EditType.UNIT, reason="The source leaves the scale unsaid.")
            yield from self._scale(reading, conversion, amount if converts else None, scale)
        if converts:
            yield from self._asides(span, amount, why, may_use_commas=not quantity.is_attributive)

    def _scale(
        self, reading: Reading, conversion: Conversion, amount: str | None, why: _Why
    ) -> Iterator[Edit]:
        """As in "95 degrees Fahrenheit (35°C)"."""
        quantity, span = conversion.quantity, reading.quantity.span
        if quantity.name.end != span.end or span.start in self._quotations:
            return
        if amount and quantity.is_attributive:
            return
        is_symbol = len(reading.name) == 1
        name = quantity.unit[0].upper() if is_symbol else f" {quantity.unit.title()}"
        if not amount:
            yield from self._added(span, "", name, Placement.HEAD_NOUN, why)
            return
        for edit in self._asides(span, amount, why):
            yield from self._added(span, "", f"{name}{edit.after}", edit.placement, why)

    def _replacement(self, reading: Reading, conversion: Conversion, why: _Why) -> Iterator[Edit]:
        """None where other words agree with the unit: "unas 120 millas"."""
        if reading.cue("agreeing").closes(reading.before):
            return
        (start, end), is_attributive = reading.quantity.span, reading.quantity.is_attributive
        if is_attributive:
            text = as_modifier(conversion, self.locale)
        else:
            text = word(conversion, self.locale, in_sentence=True)
        if not text:
            return
        article = _ARTICLE.search(self.text, max(start - 3, 0), start)
        if article and self.locale.language == "en":
            start = article.start()
            text = f"{article[1][0]}{'n' if _STARTS_WITH_VOWEL.match(text) else ''} {text}"
        yield Edit(
            start=start,
            end=end,
            text=text,
            style=Style.REPLACE,
            type=why.type,
            reason=why.reason,
            evidence=[why.evidence],
        )

    def _asides(
        self, span: Span, text: str, why: _Why, *, may_use_commas: bool = True
    ) -> Iterator[Edit]:
        is_quoted, following = span.start in self._quotations, self.text[span.end : span.end + 2]
        if Placement.PARENTHESIS in self.segment.placements:
            # Words added to a quotation must show as added.
            is_square = is_quoted or span.start in self._brackets or following == " ("
            aside = f" [{text}]" if is_square else f" ({text})"
            yield from self._added(span, "", aside, Placement.PARENTHESIS, why)
        elif may_use_commas and not is_quoted and (template := self.wording.get("aside")):
            comma = "," if following.strip()[:1].isalnum() else ""
            yield from self._added(
                span, "", template.format(text) + comma, Placement.APPOSITIVE, why
            )

    def _added(
        self, span: Span, before: str, after: str, placement: Placement | None, why: _Why
    ) -> Iterator[Edit]:
        if placement in self.segment.placements:
            yield Edit(
                start=span.start,
                end=span.end,
                text=before + span.of(self.text) + after,
                before=before,
                after=after,
                type=why.type,
                placement=placement,
                reason=why.reason,
                evidence=[why.evidence],
            )
