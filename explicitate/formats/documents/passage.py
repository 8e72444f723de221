"""A passage as its readers see it, with a map back to the file's own text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from explicitate.core.result import Edit
from explicitate.core.segment import Span
from explicitate.formats.documents.wording import is_writable, one_line


class Role(Enum):
    TEXT = auto()
    BREAK = auto()
    """White space that an edit may reach across, but not remove."""
    CODE = auto()
    """Seen, but protected."""
    MARKUP = auto()
    """Unseen, as are the roles below."""
    OPEN = auto()
    LINK = auto()
    """Opens a link."""
    CLOSE = auto()


class Piece(NamedTuple):
    """A range of the file, and what it reads as."""

    start: int
    end: int
    text: str = ""
    role: Role = Role.TEXT


class Splice(NamedTuple):
    """New text for a range of the file."""

    start: int
    end: int
    text: str


def scan(
    raw: str, span: Span, syntax: re.Pattern[str], read: Callable[[re.Match[str]], Piece]
) -> Iterator[Piece]:
    """Pieces that cover a range: `read` gives those that match `syntax`, and the rest is text."""
    cursor = span.start
    for match in syntax.finditer(raw, *span):
        if cursor < match.start():
            yield Piece(cursor, match.start(), raw[cursor : match.start()])
        yield read(match)
        cursor = match.end()
    if cursor < span.end:
        yield Piece(cursor, span.end, raw[cursor : span.end])


def spliced(raw: str, splices: Iterable[Splice]) -> str:
    pieces, cursor = [], 0
    for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        pieces += [raw[cursor : splice.start], splice.text]
        cursor = max(cursor, splice.end)
    return "".join([*pieces, raw[cursor:]])


class Passage:
    __slots__ = ("_offsets", "_partners", "pieces", "protected", "text")

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = list(pieces)
        self.text = "".join(piece.text for piece in self.pieces)
        self._offsets = list(accumulate((len(piece.text) for piece in self.pieces), initial=0))
        self.protected = tuple(
            Span(*self._offsets[index : index + 2])
            for index, piece in enumerate(self.pieces)
            if piece.role is Role.CODE and piece.text
        )
        self._partners: dict[int, int] = {}
        unclosed = []
        for index, piece in enumerate(self.pieces):
            if piece.role in {Role.OPEN, Role.LINK}:
                unclosed.append(index)
            elif piece.role is Role.CLOSE and unclosed:
                opener = unclosed.pop()
                self._partners |= {opener: index, index: opener}

    @property
    def has_words(self) -> bool:
        return any(character.isalnum() for character in self.text)

    def is_protected(self, start: int, end: int) -> bool:
        return any(piece.role is Role.CODE and piece.text for piece in self._between(start, end))

    def tagged(self, role: Role) -> list[Span]:
        """What each pair of tags encloses, in order."""
        pairs = (pair for pair in self._partners.items() if self.pieces[pair[0]].role is role)
        return sorted(
            Span(self._offsets[opener], self._offsets[closer]) for opener, closer in pairs
        )

    def doubled_spaces(self) -> Iterator[Span]:
        """Each space that follows another with only something unseen between them."""
        for piece, at in zip(self.pieces, self._offsets, strict=False):
            if piece.role is Role.MARKUP and self.text[at - 1 : at + 1] == "  ":
                yield Span(at, at + 1)

    def reread(self, marks: Iterable[Piece]) -> "Passage":
        """Read a second syntax, such as HTML in a PO string. `marks` are ranges of `text`."""
        pieces: list[Piece] = []
        cursor = 0
        for mark in marks:
            pieces += self._between(cursor, mark.start)
            pieces.append(mark._replace(start=self._start(mark.start), end=self._end(mark.end)))
            cursor = mark.end
        return Passage([*pieces, *self._between(cursor, len(self.text))]) if pieces else self

    def splices(self, edit: Edit) -> Iterator[Splice]:
        """How the file changes. The new text has yet to be escaped."""
        span = Span(edit.start, edit.end)
        if not is_writable(edit, self.protected):
            return
        if not (edit.before or edit.after):
            yield from self._replace(span, one_line(edit.text))
        if edit.before:
            yield Splice(at := self._before(span), at, one_line(edit.before))
        if edit.after:
            yield Splice(at := self._after(span), at, one_line(edit.after))

    def marker_position(self, edit: Edit) -> int:
        """Where a footnote's marker goes. Being a link, it cannot stand in one."""
        ends = [
            self.pieces[closer].end
            for opener, closer in self._partners.items()
            if self.pieces[opener].role is Role.LINK
            and self._offsets[opener] < edit.end <= self._offsets[closer]
        ]
        return max([self._after(Span(edit.start, edit.end)), *ends])

    def _before(self, span: Span) -> int:
        """Outside a link, or italics that hold only the name; inside italics that go on."""
        starts = [
            self.pieces[index].start
            for index, closer in self._tags_at(span.start)
            if span.start < self._offsets[closer]
            and (self._offsets[closer] <= span.end or self.pieces[index].role is Role.LINK)
        ]
        return min([self._start(span.start), *starts])

    def _after(self, span: Span) -> int:
        ends = [
            self.pieces[index].end
            for index, opener in self._tags_at(span.end)
            if self._offsets[opener] < span.end
            and (self._offsets[opener] >= span.start or self.pieces[opener].role is Role.LINK)
        ]
        return max([self._end(span.end), *ends])

    def _tags_at(self, offset: int) -> Iterator[tuple[int, int]]:
        """The paired tags between two characters, each with its partner."""
        first, last = bisect_left(self._offsets, offset), bisect_right(self._offsets, offset) - 1
        return ((at, self._partners[at]) for at in range(first, last) if at in self._partners)

    def _replace(self, span: Span, text: str) -> Iterator[Splice]:
        """Word by word, so that tags and breaks within the span keep words on both sides."""
        old, new = (re.findall(r"\s|\S+", words) for words in (span.of(self.text), text))
        offsets = list(accumulate(map(len, old), initial=span.start))
        for change, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes():
            if change == "equal":
                continue
            added = "".join(new[start:end])
            pieces = [p for p in self._between(offsets[first], offsets[last]) if p.text]
            words = [piece for piece in pieces if piece.role is Role.TEXT]
            if not words:
                yield Splice(at := self._end(offsets[first]), at, added)
            for index, piece in enumerate(words):
                yield Splice(piece.start, piece.end, "" if index else added)

    def _between(self, start: int, end: int) -> Iterator[Piece]:
        """The pieces cut to a range of `text`, with the unseen ones at its ends."""
        first = max(bisect_left(self._offsets, start) - 1, 0)
        for index in range(first, min(bisect_right(self._offsets, end), len(self.pieces))):
            piece, offset = self.pieces[index], self._offsets[index]
            low, high = max(start, offset), min(end, offset + len(piece.text))
            if low < high:
                yield Piece(self._start(low), self._end(high), self.text[low:high], piece.role)
            elif not piece.text and offset >= start:
                yield piece

    def _start(self, offset: int) -> int:
        """Where the character at `offset` begins in the file."""
        return self.locate(offset).start

    def _end(self, offset: int) -> int:
        """Where the character before `offset` ends in the file."""
        return self.locate(offset - 1).end if offset else self._start(0)

    def locate(self, offset: int) -> Span:
        """Where a character of `text` stands in the file."""
        index = bisect_right(self._offsets, offset) - 1
        piece = self.pieces[index]
        if len(piece.text) != piece.end - piece.start:
            return Span(piece.start, piece.end)
        start = piece.start + offset - self._offsets[index]
        return Span(start, start + 1)
