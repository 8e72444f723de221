"""Delimited text, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from explicitate.core.errors import InputError
from explicitate.core.files import read_text, split_lines
from explicitate.core.segment import MAX_CHARACTERS

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet runs a cell that begins with one of these."""

_DELIMITERS = "\t,;|"
_TITLE_LINES = 50
_ESCAPED_QUOTE = re.compile(r'(^|\t)"[^\t]*""')


def column_key(cell: str) -> str:
    return cell.strip().casefold()


@dataclass(frozen=True, slots=True)
class Table:
    delimiter: str
    quoted: bool
    """Whether quotation marks are syntax."""
    title: str
    """Whatever stands above the header, verbatim."""
    header: list[str]
    rows: list[tuple[int, list[str]]]
    """Each row behind its line number, padded to the header's width. Empty rows are kept."""

    def record(self, cells: list[str]) -> dict[str, str]:
        return {column_key(name): cell for name, cell in zip(self.header, cells, strict=True)}


def read_table(path: Path, columns: Collection[str], *, prose: bool = False) -> Table:
    """The header is the first line that names one of `columns`, and it shows the delimiter.

    Most programs write TSV with no quoting. So with `prose`, its quotation marks count as text
    unless the file shows that they are syntax.
    """
    lines = split_lines(read_text(path))
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    usual = "," if path.suffix.lower() == ".csv" else "\t"
    for start, line in enumerate(lines[:_TITLE_LINES]):
        headers = {d: next(csv.reader([line], delimiter=d)) for d in _DELIMITERS}
        found = [d for d, cells in headers.items() if set(map(column_key, cells)) & set(columns)]
        if found:
            delimiter = max(found, key=lambda d: (len(headers[d]), d == usual))
            header = headers[delimiter]
            keys = [column_key(name) for name in header]
            if twice := [name for name in columns if keys.count(name) > 1]:
                raise InputError(f"{path}, line {start + 1}: two columns are named {twice[0]}")
            quoted = delimiter != "\t" or _is_quoted(lines[start:], prose)
            rows = _rows(lines, start + 1, delimiter, quoted, len(header), path)
            return Table(delimiter, quoted, "".join(lines[:start]), header, list(rows))
    raise InputError(f"{path} has no header with a column named {' or '.join(columns)}")


def _is_quoted(lines: list[str], prose: bool) -> bool:
    try:
        rows = list(csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error:
        return False
    is_ragged = len({line.count("\t") for line in lines if line.strip()}) > 1
    spans_breaks = any("\t" in cell or "\n" in cell for row in rows for cell in row)
    has_escapes = any(map(_ESCAPED_QUOTE.search, lines))
    return not prose or lines[0].startswith('"') or has_escapes or (spans_breaks and is_ragged)


def _rows(
    lines: list[str], start: int, delimiter: str, quoted: bool, width: int, path: Path
) -> Iterator[tuple[int, list[str]]]:
    quote = '"' if quoted else None
    reader = csv.reader(lines[start:], delimiter=delimiter, quotechar=quote, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[width:]):
                raise csv.Error(f"{len(cells)} cells under {width} columns")
            yield line, (cells + [""] * width)[:width]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}") from None
