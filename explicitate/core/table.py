"""Delimited text, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from explicitate.core.encodings import Hint
from explicitate.core.errors import InputError
from explicitate.core.files import MAX_LINE_CHARACTERS, TextFile

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet runs a cell that begins with one of these."""

_DELIMITERS = "\t,;|"
_TITLE_LINES = 50
_ESCAPED_QUOTE = re.compile(r'(^|\t)"[^\t]*""')


def column_key(cell: str) -> str:
    return cell.strip().casefold()


class Line(NamedTuple):
    """A row, which may run on over further lines."""

    number: int
    cells: list[str]
    """As many as the header has. Any surplus stays in the last."""
    problem: str | None


@dataclass(frozen=True, slots=True)
class Table:
    """Its rows are read anew on each pass. Empty ones are kept."""

    file: TextFile
    delimiter: str
    quoted: bool
    """Whether quotation marks are syntax."""
    spaced: bool
    """Whether a space follows each delimiter, as when people type a table."""
    title: list[str]
    """The lines above the header, verbatim."""
    header: list[str]

    def __iter__(self) -> Iterator[Line]:
        width, number = len(self.header), len(self.title) + 2
        for cells, lines, problem in self._split(islice(self.file, number - 1, None)):
            if any(cell.strip() for cell in cells[width:]):
                problem = problem or f"{len(cells)} cells under {width} columns"
                cells[width - 1] = self.delimiter.join(cells[width - 1 :])
            yield Line(number, (cells + [""] * width)[:width], problem)
            number += lines

    @property
    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row behind its line number, for a table in which all must be sound."""
        self.file.check()
        for number, cells, problem in self:
            if problem:
                raise InputError(f"{self.file.path}, line {number}: {problem}")
            yield number, cells

    def record(self, cells: list[str]) -> dict[str, str]:
        return {column_key(name): cell for name, cell in zip(self.header, cells, strict=True)}

    def _split(self, lines: Iterator[str]) -> Iterator[tuple[list[str], int, str | None]]:
        """Each row's cells, the number of its lines, and its problem."""
        taken: list[str] = []

        def taking(again: list[str]) -> Iterator[str]:
            for line in chain(again, lines):
                taken.append(line)
                yield line

        reader = partial(
            csv.reader,
            delimiter=self.delimiter,
            quotechar='"' if self.quoted else None,
            skipinitialspace=self.spaced,
            strict=True,
        )
        again: list[str] = []
        while True:
            try:
                for cells in reader(taking(again)):
                    yield cells, len(taken), None
                    taken.clear()
                return
            except csv.Error:
                # A stray quotation mark spoils its own line, and not those that it swallowed.
                first, *swallowed = taken
                taken.clear()
                yield first.rstrip("\r\n").split(self.delimiter), 1, "a quotation mark is astray"
                for line in swallowed[:-1]:
                    yield from self._split(iter([line]))
                again = swallowed[-1:]


def read_table(
    path: Path, columns: Collection[str], hint: Hint | None = None, *, prose: bool = False
) -> Table:
    """The header is the first line that names one of `columns`, and it shows the delimiter.

    Most programs write TSV with no quoting. So with `prose`, its quotation marks count as text
    unless the file shows that they are syntax.
    """
    file = TextFile(path, hint)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    usual = "," if path.suffix.lower() == ".csv" else "\t"
    title: list[str] = []
    for line in islice(file, _TITLE_LINES):
        spaced = {d: d != "\t" and 0 < line.count(d) == line.count(f"{d} ") for d in _DELIMITERS}
        headers = {
            d: next(csv.reader([line], delimiter=d, skipinitialspace=spaced[d])) for d in spaced
        }
        found = [d for d, cells in headers.items() if set(map(column_key, cells)) & set(columns)]
        if found:
            delimiter = max(found, key=lambda d: (len(headers[d]), d == usual))
            header = headers[delimiter]
            keys = [column_key(name) for name in header]
            if twice := [name for name in columns if keys.count(name) > 1]:
                raise InputError(f"{path}, line {len(title) + 1}: two columns are named {twice[0]}")
            quoted = delimiter != "\t" or _is_quoted(islice(file, len(title), None), prose)
            return Table(file, delimiter, quoted, spaced[delimiter], title, header)
        title.append(line)
    raise InputError(f"{path} has no header with a column named {' or '.join(columns)}")


def _is_quoted(lines: Iterable[str], prose: bool) -> bool:
    tab_counts: set[int] = set()
    shows_syntax = not prose

    def watched() -> Iterator[str]:
        nonlocal shows_syntax
        for line in lines:
            is_quoted_header = not tab_counts and line.startswith('"')
            shows_syntax = shows_syntax or is_quoted_header or bool(_ESCAPED_QUOTE.search(line))
            if line.strip():
                tab_counts.add(line.count("\t"))
            yield line

    rows = csv.reader(watched(), delimiter="\t", strict=True)
    try:
        breaks = sum("\t" in cell or "\n" in cell for row in rows for cell in row)
    except csv.Error:
        return False
    return shows_syntax or (breaks > 0 and len(tab_counts) > 1)
