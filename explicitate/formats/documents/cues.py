"""A subtitle's text, and how much more of it a viewer can read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from explicitate.core.segment import LONG_WORD, Budget, Span
from explicitate.core.settings import Settings
from explicitate.formats.documents.passage import Passage, Piece, Role

DIRECTION_MARK = "[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]|&lrm;|&rlm;"

# A speaker's dash or name, and sounds described for the deaf.
_NOT_SPOKEN = re.compile(
    r"(?P<dash>^[-‐–—] ?)|(?:^|(?<=^[-‐–—] ))[A-Z][A-Z .'\d]{1,30}:|\[[^\[\]]*+\]|\([^()]*+\)",
    re.MULTILINE,
)
# A dash that began a line would be a new speaker's, and French spaces its punctuation.
_GAP = re.compile(r"(?<!«)[ \n](?![-‐–—?!:;»])")


@dataclass(frozen=True, slots=True)
class Cue:
    start: float
    end: float
    """In seconds."""
    span: Span
    """Of its text, in the file."""
    passage: Passage
    has_fixed_lines: bool
    """Whether a line break means something, as between two speakers."""
    voice: str = ""
    """A sentence runs on only in the same style and speaker."""
    is_sign: bool = False
    is_later_line: bool = False
    """Whether it is one line of a cue, and not the first."""

    @property
    def words(self) -> str:
        """The same in each copy, wherever its lines end."""
        return re.sub(r"\s", " ", self.passage.text)

    def lines(self) -> list["Cue"]:
        """Each as a cue of its own."""
        parts = groupby(self.passage.pieces, lambda p: p.role is Role.BREAK and p.text == "\n")
        lines = [Passage(pieces) for is_break, pieces in parts if not is_break]
        return [
            replace(
                self,
                span=Span(line.pieces[0].start, line.pieces[-1].end),
                passage=line,
                has_fixed_lines=True,
                is_later_line=number > 0,
            )
            for number, line in enumerate(line for line in lines if line.has_words)
        ]

    def budgets(self, readable: int, settings: Settings) -> Iterator[Budget]:
        """`readable` is how many more characters there is time for."""
        text = self.passage.text
        lines = [Span(*line.span()) for line in re.finditer(".+", text)]
        rooms = [settings.line_length - (line.end - line.start) for line in lines]
        if self.has_fixed_lines or len(lines) > settings.lines:
            for line, room in zip(lines, rooms, strict=True):
                yield Budget(line, max(min(room, readable // len(lines)), 0))
        else:
            # Lines end between words, so each but the last may fall short by a word.
            slack = (settings.lines - 1) * (max(LONG_WORD, *map(len, _GAP.split(text))) - 1)
            rewrapped = settings.lines * settings.line_length - slack - len(text)
            yield Budget(Span(0, len(text)), max(min(readable, max(min(rooms), rewrapped)), 0))


def read_speech(passage: Passage, *, is_dialogue: bool) -> Passage:
    """Protect what is not said: labels and sounds, or the whole of a song or a sign."""
    if not is_dialogue:
        return Passage(piece._replace(role=Role.CODE) for piece in passage.pieces)
    return passage.reread(
        Piece(*match.span(), " " * len(match[0]), Role.BREAK)
        if match["dash"]
        else Piece(*match.span(), match[0], Role.CODE)
        for match in _NOT_SPOKEN.finditer(passage.text)
    )


def has_turns(text: str) -> bool:
    """Whether a new speaker or a sound begins a line."""
    return any(text[m.start() - 1 : m.start()] == "\n" for m in _NOT_SPOKEN.finditer(text))


def line_breaks(text: str, width: int) -> set[int]:
    """The spaces at which to break: the fewest lines that fit, and those as even as can be."""
    gaps = [-1, *(match.start() for match in _GAP.finditer(text)), len(text)]

    def fill(width: int) -> set[int]:
        breaks = [-1]
        for gap, following in pairwise(gaps):
            if gap > breaks[-1] and following - breaks[-1] - 1 > width:
                breaks.append(gap)
        return set(breaks[1:])

    fewest = len(fill(width))
    narrowest = range(len(text) // (fewest + 1) - 1, width + 1)
    return next((b for b in map(fill, narrowest) if len(b) == fewest), fill(width))
