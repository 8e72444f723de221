"""A quantity in its sentence, and the cues that stand around it."""

import re
from dataclasses import dataclass
from functools import cached_property

from explicitate.core.locale import Locale
from explicitate.core.segment import Span
from explicitate.measurements.quantity import Quantity
from explicitate.measurements.vocabulary import Cue, fold, vocabulary

_REACH = 160
"""Cues count this many characters to each side, within the sentence."""
_SENTENCE_END = re.compile(r"(?<=[\w°]\w[.!?])[\"”»]?\s+(?=[\"“«¿¡]?[A-ZÀ-Þ])|\n\s*\n|。")
_GLOSS = re.compile(r" [(\[][−\d][^()\[\]]{1,40}[)\]]")
"""Conversions are left out, so that a second run sees the same words."""
_IDIOM_REACH = 30


@dataclass(frozen=True)
class Reading:
    quantity: Quantity
    text: str
    locale: Locale

    @cached_property
    def _sides(self) -> tuple[str, str]:
        """The rest of its sentence, as written."""
        start, end = self.quantity.span
        before = _GLOSS.sub("", self.text[max(start - 2 * _REACH, 0) : start + 1])[-_REACH:]
        last = self.text[max(end - 2, 0) : end]
        after = (last + _GLOSS.sub("", self.text[end : end + 2 * _REACH]))[:_REACH]
        return _SENTENCE_END.split(before)[-1][:-1], _SENTENCE_END.split(after)[0][len(last) :]

    @cached_property
    def before(self) -> str:
        return _plain(self._sides[0])

    @cached_property
    def after(self) -> str:
        return _plain(self._sides[1])

    @property
    def place(self) -> tuple[str, Span]:
        """Its sentence, and where it stands in that."""
        (before, after), words = self._sides, self.quantity.span.of(self.text)
        return before + words + after, Span(len(before), len(before + words))

    @cached_property
    def lead(self) -> str:
        """What comes before it, but for words like "about"."""
        return self.cue("hedge").stripped_from(self.before)

    @property
    def is_hedged(self) -> bool:
        return self.lead != self.before

    @property
    def around(self) -> str:
        """Its sentence, with an ellipsis in its place."""
        return f"{self.before.rstrip()} … {self.after.lstrip()}"

    @property
    def name(self) -> str:
        return self.quantity.name.of(self.text)

    def cue(self, name: str, table: str = "cues") -> Cue:
        return vocabulary(self.locale.language).cue(name, table)

    def mentions(self, cue: str) -> bool:
        return self.cue(cue).within(self.around)

    @property
    def is_measured(self) -> bool:
        """As in "two feet deep" and "a depth of about two feet"."""
        return self.cue("extent").opens(self.after) or self.cue("measuring").closes(self.lead)

    @property
    def precedes_noun(self) -> bool:
        """Or any other word with content."""
        after = self.after.lstrip(" -")
        is_other = self.cue("function").opens(after) or self.cue("complement").opens(after)
        return after[:1].isalpha() and not is_other

    @property
    def is_idiom(self) -> bool:
        words = _plain(self.quantity.span.of(self.text))
        before = self.before[-_IDIOM_REACH:]
        start, end = len(before), len(before) + len(words)
        idioms = self.cue("idiom").pattern.finditer(before + words + self.after[:_IDIOM_REACH])
        return any(idiom.start() < end and start < idiom.end() for idiom in idioms)


def dimension(reading: Reading) -> str | None:
    """What was measured, where only the verb says so: the depth in "dived to 500 feet"."""
    quantity = reading.quantity
    is_stated = reading.cue("extent").opens(reading.after) or reading.mentions("dimension")
    is_stated |= reading.cue("direction").opens(reading.after)
    if is_stated or quantity.is_attributive or quantity.unit not in {"foot", "meter"}:
        return None
    diving = reading.cue("diving")
    if diving.closes(reading.lead):  # Planes and hawks dive too.
        return "depth" if reading.cue("diver").closes(diving.stripped_from(reading.lead)) else None
    return "altitude" if reading.cue("flying").closes(reading.lead) else None


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", fold(text))
