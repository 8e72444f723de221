"""What the guesser reads: a question up to a position in its original text, with its glosses."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from pydantic import BaseModel

from explicitate.core.result import Edit

_WORD = re.compile(r"\w+(?:['’.,-]\w+)*")


class Change(BaseModel):
    """Any system's edit as it is read, with a footnote in place of its marker."""

    start: int
    end: int
    before: str = ""
    after: str = ""
    rewrites: bool = False
    """Whether `after` takes the place of the span, which may be empty, instead of following it."""
    leaks: bool = False
    """Whether it brings in the answer."""

    @classmethod
    def of(cls, edit: Edit, text: str) -> Self:
        span = text[edit.start : edit.end]
        if edit.note:
            before = edit.before or ""
            return cls(start=edit.start, end=edit.end, before=before, after=f" ({edit.note})")
        as_words = re.compile(rf"(?<!\w){re.escape(span)}(?!\w)")
        kept = as_words.search(edit.text, len(edit.before or ""))
        if not span.strip() or kept is None:
            return cls(start=edit.start, end=edit.end, after=edit.text, rewrites=True)
        before, after = edit.text[: kept.start()], edit.text[kept.end() :]
        return cls(start=edit.start, end=edit.end, before=before, after=after)

    @property
    def wording(self) -> str:
        return f"{self.before} {self.after}"

    def removed(self, text: str) -> str:
        return text[self.start : self.end] if self.rewrites else ""

    def added_words(self, text: str) -> list[str]:
        old = set(_WORD.findall(self.removed(text)))
        return [word for word in _WORD.findall(self.wording) if word not in old]


def read_edits(edits: Iterable[Edit], text: str) -> list[Change]:
    """Rewrites that only spaces part are joined: a diff cuts phrases, and answers, at spaces."""
    changes: list[Change] = []
    for change in (Change.of(edit, text) for edit in edits):
        last = changes[-1] if changes and changes[-1].rewrites and change.rewrites else None
        if last and not (gap := text[last.end : change.start]).strip():
            last.end, last.after = change.end, last.after + gap + change.after
        else:
            changes.append(change)
    return changes


def even_positions(text: str, count: int) -> list[int]:
    """The last word end within each of `count` equal parts. The last is the question's end."""
    ends = [word.end() for word in re.finditer(r"\S+", text)]
    marks = (ends[-1] * part / count for part in range(1, count + 1))
    return sorted({ends[max(bisect_right(ends, mark) - 1, 0)] for mark in marks})


def pieces(text: str, changes: Sequence[Change], position: int) -> Iterator[tuple[str, bool]]:
    """The text as read up to a position, each piece with whether a system wrote it.

    Words before a name are read once the name has begun. Words after it, or in its place, are read
    once it has ended. So no original text beyond the position is ever shown.
    """
    cursor = 0
    for change in changes:
        if change.start >= position and change.end > position:
            break
        yield text[cursor : change.start], False
        yield change.before, True
        cursor = change.start
        if change.end > position:
            break
        if not change.rewrites:
            yield text[change.start : change.end], False
        yield change.after, True
        cursor = change.end
    yield text[cursor:position], False


def prefix(text: str, changes: Sequence[Change], position: int) -> str:
    return "".join(piece for piece, _ in pieces(text, changes, position))
