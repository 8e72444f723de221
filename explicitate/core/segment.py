"""The unit of work."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, islice
from typing import NamedTuple, TypeVar

from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale
from explicitate.core.taxonomy import Placement

MAX_CHARACTERS = 1_000_000
LONG_WORD = 14
"""The longest added word that a part's budget allows for, where lines are wrapped."""

_Item = TypeVar("_Item")


class Span(NamedTuple):
    """A half-open range of code points."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Ranges:
    """Spans in any order, searched in logarithmic time."""

    def __init__(self, spans: Iterable[Span]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._reach = list(accumulate((end for _, end in ordered), max))

    def overlaps(self, span: Span) -> bool:
        earlier = bisect_left(self._starts, span.end)
        return earlier > 0 and self._reach[earlier - 1] > span.start


class Budget(NamedTuple):
    """The most characters that may be added to one part of a segment, such as a subtitle cue.

    What goes before the words explained counts in the part that holds their first character, and
    the rest in the part that holds their last.
    """

    span: Span
    characters: int

    @staticmethod
    def surcharge(added: str) -> int:
        """What a longer word costs besides: the line before it may end that much earlier."""
        return max([LONG_WORD, *map(len, added.split())]) - LONG_WORD


@dataclass(frozen=True, slots=True)
class Segment:
    """A passage, its readers, and what its file format allows."""

    translation: str
    """If this is empty and `source` is not, the model translates first."""
    audience: Audience = field(default=Audience(Locale("en", "US")))
    source: str = ""
    source_locale: Locale | None = None
    doc: str | None = None
    """Segments that share a `doc` are one document; without one, a segment stands alone."""
    protected: tuple[Span, ...] = ()
    """Ranges of `translation` that no edit may touch."""
    budget: int | None = None
    """The most characters that edits may add."""
    placements: frozenset[Placement] = frozenset(Placement)
    part_budgets: tuple[Budget, ...] = ()
    """In order and apart."""
    context: str = ""
    """What the user knows of the occasion: venue, date, speaker."""

    def __post_init__(self) -> None:
        for text in (self.translation, self.source, self.context):
            if len(text) > MAX_CHARACTERS:
                raise InputError(f"a passage may have {MAX_CHARACTERS:,} characters at most")
            try:
                text.encode()
            except UnicodeEncodeError as error:
                raise InputError(f"character {error.start + 1} is not valid Unicode") from None

    @property
    def needs_translation(self) -> bool:
        return not self.translation.strip() and bool(self.source.strip())


def batches(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch
