"""What a segment and its document still have room for."""

from bisect import bisect_right

from explicitate.core.result import Edit
from explicitate.core.segment import Budget, Ranges, Segment, Span
from explicitate.core.taxonomy import SkipReason
from explicitate.pipeline.document import Document


class Room:
    """Edits are tried and taken in the order of the text."""

    def __init__(self, segment: Segment, document: Document, max_words: int | None) -> None:
        self._segment = segment
        self._document = document
        self._max_words = max_words
        self._protected = Ranges(segment.protected)
        self._starts = [part.span.start for part in segment.part_budgets]
        self._characters: dict[int | None, int] = {
            index: part.characters for index, part in enumerate(segment.part_budgets)
        }
        """What is left, by part; under `None`, of the whole segment."""
        if segment.budget is not None:
            self._characters[None] = segment.budget
        self._end = 0

    def refusal(self, edit: Edit) -> SkipReason | None:
        if self._protected.overlaps(Span(edit.start, edit.end)):
            return SkipReason.PROTECTED
        if edit.start < self._end:
            return SkipReason.NO_PLACE
        words = self._document.words + self._words(edit)
        is_long = any(n > max(self._characters[part], 0) for part, n in self._costs(edit).items())
        if is_long or (self._max_words is not None and words > self._max_words):
            return SkipReason.OVER_BUDGET
        return None

    def take(self, edit: Edit) -> None:
        for part, characters in self._costs(edit).items():
            self._characters[part] -= characters
        self._document.words += self._words(edit)
        self._document.footnotes += edit.note is not None
        self._end = edit.end

    def _costs(self, edit: Edit) -> dict[int | None, int]:
        added, before = len(edit.text) - (edit.end - edit.start), len(edit.before or "")
        extra = Budget.surcharge(edit.text if edit.after is None else f"{edit.before} {edit.after}")
        costs: dict[int | None, int] = {None: added}
        for position, characters in ((edit.start, before), (edit.end - 1, added - before)):
            part = bisect_right(self._starts, position) - 1
            if part >= 0 and position < self._segment.part_budgets[part].span.end:
                costs[part] = costs.get(part, 0) + characters + extra * (characters > 0)
        return {part: cost for part, cost in costs.items() if part in self._characters}

    def _words(self, edit: Edit) -> int:
        old = self._segment.translation[edit.start : edit.end]
        return max(_count(f"{edit.text} {edit.note or ''}") - _count(old), 0)


def _count(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())
