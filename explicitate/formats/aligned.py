"""A translation and its source as two files, line for line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path

from explicitate.core.encodings import Hint
from explicitate.core.errors import InputError
from explicitate.core.files import TextFile
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.taxonomy import INLINE
from explicitate.formats.base import Defaults, Layout, Unreadable
from explicitate.formats.jsonl import JsonLines, Record
from explicitate.formats.rows import Row, RowFile

JSON_SUFFIXES = (".jsonl", ".ndjson")


class LinePairs(JsonLines):
    """Rows with the fields `line`, `source` and `translation`."""

    def __init__(self, path: Path, source: Path, layout: Layout, hint: Hint) -> None:
        super().__init__(path, layout, hint)
        self._source = TextFile(source, hint.of_source())
        (lines, filled), (source_lines, source_filled) = map(_count, (self.file, self._source))
        if max(filled, source_filled) > min(lines, source_lines):
            raise InputError(
                f"{path} has {lines:,} lines and {source} has {source_lines:,}: "
                "they must match line for line"
            )

    def _records(self) -> Iterator[Record]:
        pairs = zip(chain(self._source, repeat("")), self.file, strict=False)
        for number, pair in enumerate(pairs, 1):
            source, translation = (line.rstrip("\r\n") for line in pair)
            yield Record(number, {"line": number, "source": source, "translation": translation})


class AlignedFile(RowFile):
    """The output is the translation's lines with their edits or, as JSON Lines, the rows."""

    def __init__(self, pairs: LinePairs, defaults: Defaults) -> None:
        super().__init__(pairs, defaults)
        self._file = pairs.file

    def write(self, results: Iterable[Result], draft: Path) -> None:
        if draft.suffix.lower() in JSON_SUFFIXES:
            super().write(results, draft)
        else:
            lines = (_edited(*pair) for pair in zip(self._file, results, strict=True))
            self._file.write(lines, draft)

    def _segment(self, row: Row) -> Segment | Unreadable:
        segment = super()._segment(row)
        if isinstance(segment, Unreadable):
            return segment
        # A blank line marks a gap in the alignment, and a footnote would need a line of its own.
        source = "" if segment.needs_translation else segment.source
        return replace(segment, source=source, placements=INLINE)


def _count(file: TextFile) -> tuple[int, int]:
    """The number of lines, with and without the blank ones at the end."""
    lines = filled = 0
    for lines, line in enumerate(file, 1):
        filled = lines if line.strip() else filled
    return lines, filled


def _edited(line: str, result: Result) -> str:
    if not result.edits:
        return line
    return re.sub(r"[\r\n]+", " ", result.text) + line[len(result.translation) :]
