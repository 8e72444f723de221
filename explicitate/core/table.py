"""Delimited text, as people and spreadsheets save it."""

import csv
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from explicitate.core.errors import InputError
from explicitate.core.files import read_text, split_lines
from explicitate.core.segment import MAX_CHARACTERS

_DELIMITERS = "\t,;|"
_TITLE_LINES = 50


def column_key(cell: str) -> str:
    return cell.strip().casefold()


@dataclass(frozen=True, slots=True)
class Table:
    delimiter: str
    title: str
    """Whatever stands above the header, verbatim."""
    header: list[str]
    rows: list[tuple[int, list[str]]]
    """Each row behind its line number, padded to the header's width. Empty rows are kept."""

    def record(self, cells: list[str]) -> dict[str, str]:
        return {column_key(name): cell for name, cell in zip(self.header, cells, strict=True)}


def read_table(path: Path, columns: Collection[str]) -> Table:
    """The header is the first line that names one of `columns`, and it shows the delimiter."""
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
            rows = _rows(lines, start + 1, delimiter, len(header), path)
            return Table(delimiter, "".join(lines[:start]), header, rows)
    raise InputError(f"{path} has no header with a column named {' or '.join(columns)}")


def _rows(
    lines: list[str], start: int, delimiter: str, width: int, path: Path
) -> list[tuple[int, list[str]]]:
    rows = []
    while start < len(lines):
        following = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(following, delimiter=delimiter, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error as error:
            if delimiter != "\t":
                raise InputError(f"{path}, line {start + 1}: {error}") from None
            # Most programs write TSV with no quoting, so a sentence may open with a quotation.
            cells, length = lines[start].rstrip("\r\n").split("\t"), 1
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(f"{path}, line {start + 1}: {len(cells)} cells under {width} columns")
        rows.append((start + 1, (cells + [""] * width)[:width]))
        start += length
    return rows
