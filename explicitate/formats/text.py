"""Plain text: one document, in paragraphs. Footnotes go at its end."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from explicitate.core.errors import InputError
from explicitate.core.files import read_text, split_lines
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.rows import Defaults

_PIECE_CHARACTERS = 4000


class PlainText:
    def __init__(self, path: Path, defaults: Defaults) -> None:
        text = read_text(path)
        self._newline = (re.findall(r"\r\n?|\n", text) or ["\n"])[0]
        self._ends_line = text.endswith(("\n", "\r"))
        try:
            self.segments = [
                Segment(
                    piece, defaults.audience, source_locale=defaults.source_locale, doc=str(path)
                )
                for piece in _paragraphs(text)
            ]
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def write(self, results: Iterable[Result]) -> Iterator[str]:
        notes = []
        for result in results:
            notes += result.notes
            yield result.text
        if notes:
            yield self._newline * (1 if self._ends_line else 2)
            yield from (note + self._newline for note in notes)


def _paragraphs(text: str) -> Iterator[str]:
    """Pieces that add up to the text. Without blank lines, they end where a sentence does."""
    lines: list[str] = []
    size = 0
    for line in split_lines(text):
        lines.append(line)
        size += len(line)
        is_long = size > _PIECE_CHARACTERS and (
            line.rstrip()[-1:] in ".!?" or size > 10 * _PIECE_CHARACTERS
        )
        if not line.strip() or is_long:
            yield "".join(lines)
            lines, size = [], 0
    if lines:
        yield "".join(lines)
