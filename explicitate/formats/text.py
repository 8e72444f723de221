"""Plain text: one document, in paragraphs. Footnotes go at its end."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from explicitate.core.errors import InputError
from explicitate.core.files import TextFile
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.base import Defaults, Unreadable

_PIECE_CHARACTERS = 4000


class PlainText:
    def __init__(self, path: Path, defaults: Defaults) -> None:
        self._file, self._defaults = TextFile(path, defaults.settings.encoding_hint), defaults

    @property
    def segments(self) -> Iterator[Segment | Unreadable]:
        audience, origin = self._defaults.audience, self._defaults.source_locale
        line = 1
        for lines in _paragraphs(self._file):
            try:
                yield Segment("".join(lines), audience, source_locale=origin, doc="text")
            except InputError as error:
                yield Unreadable(f"the paragraph at line {line}: {error}")
            line += len(lines)

    def write(self, results: Iterable[Result], draft: Path) -> None:
        self._file.write(self._pieces(results), draft)

    def _pieces(self, results: Iterable[Result]) -> Iterator[str]:
        notes, piece = [], ""
        for lines, result in zip(_paragraphs(self._file), results, strict=True):
            notes += result.notes
            piece = result.text if result.edits else "".join(lines)
            yield piece
        if notes:
            first = next(iter(self._file))
            end = first[len(first.rstrip("\r\n")) :] or "\n"
            yield end * (1 if piece.endswith(("\n", "\r")) else 2)
            yield from (note + end for note in notes)


def _paragraphs(file: TextFile) -> Iterator[list[str]]:
    """Pieces that add up to the text. Without blank lines, they end where a sentence does."""
    lines: list[str] = []
    size = 0
    for line in file:
        lines.append(line)
        size += len(line)
        is_long = size > _PIECE_CHARACTERS and (
            line.rstrip()[-1:] in ".!?" or size > 10 * _PIECE_CHARACTERS
        )
        if not line.strip() or is_long:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines
