"""TSV and CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from explicitate.core.encodings import Hint
from explicitate.core.files import write_text
from explicitate.core.table import FORMULA_STARTS, Line, column_key, read_table
from explicitate.formats.base import Layout
from explicitate.formats.rows import Addition, Columns, Row, Rows, flat, merged

_DIALOGUE = re.compile(r"-\s*[^\W\d]")


class Delimited(Rows):
    def __init__(self, path: Path, layout: Layout, hint: Hint) -> None:
        super().__init__(path, layout)
        names = [self._mapped.get(field, field) for field in ("translation", "source")]
        self._table = read_table(path, list(filter(None, names)), hint, prose=True)

    def __iter__(self) -> Iterator[Row]:
        return (self._read(line) for line in self._table if _is_filled(line))

    def write(self, additions: Iterable[Addition], columns: Columns, draft: Path) -> None:
        # Excel takes a file for UTF-8 only by its mark; scripts that wrote none expect none.
        file = self._table.file
        bom = file.bom if file.encoding == "utf_8" else "\ufeff"
        write_text(self._lines(iter(additions), columns), draft, bom=bom)

    def _read(self, line: Line) -> Row:
        return self._row(f"line {line.number}", self._table.record(line.cells), line.problem)

    def _lines(self, additions: Iterator[Addition], columns: Columns) -> Iterator[str]:
        table = self._table
        end = "\r\n" if next(iter(table.file)).endswith("\r\n") else "\n"
        names = self._output_names(table.header, columns, self)
        added = [name for name in columns if name not in names]
        header = [o if column_key(o) == n else n for o, n in zip(table.header, names, strict=True)]
        places = {name: [*names, *added].index(name) for name in columns}
        yield from table.title
        yield self._joined([*header, *added]) + end
        for line in table:
            cells = [*line.cells, *[""] * len(added)]
            if _is_filled(line):
                if (addition := next(additions)) is None:
                    continue
                translation = self._read(line).fields.get("translation", "")
                for name, place in places.items():
                    cell = _cell(flat(addition.get(name)), translation)
                    cells[place] = merged(name, cells[place], cell)
            yield self._joined(cells) + end

    def _joined(self, cells: list[str]) -> str:
        if not self._table.quoted:
            return "\t".join(re.sub(r"[\t\r\n]", " ", cell) for cell in cells)
        line = io.StringIO()
        # The writer quotes the characters of its terminator, and cells may hold either.
        csv.writer(line, delimiter=self._table.delimiter, lineterminator="\r\n").writerow(cells)
        return line.getvalue().removesuffix("\r\n")


def _is_filled(line: Line) -> bool:
    return any(cell.strip() for cell in line.cells)


def _cell(value: object, translation: str) -> str:
    """An added value as text. The dash that opens the user's line of dialogue stays."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    return value if _DIALOGUE.match(value) and _DIALOGUE.match(translation) else inert(value)


def inert(cell: str) -> str:
    """The cell, marked as text if a spreadsheet would run it."""
    return f"'{cell}" if cell.lstrip(" ").startswith(FORMULA_STARTS) else cell
