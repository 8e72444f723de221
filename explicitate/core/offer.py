"""What a system would add at one place, before the segment's limits have their say."""

from collections.abc import Iterable
from dataclasses import dataclass

from explicitate.core.result import Edit
from explicitate.core.segment import Span
from explicitate.core.taxonomy import SkipReason


@dataclass(frozen=True, slots=True)
class Offer:
    span: Span
    edits: Iterable[Edit] = ()
    """Alternatives, the best first. The first that fits is made."""
    skip: SkipReason = SkipReason.NO_PLACE
    """Why the words are left alone, if there are no edits."""
    topic: str | None = None
    """Of the offers that share a topic, a document takes one."""
