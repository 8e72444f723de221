"""TSV and CSV: each row comes back with the columns `text`, `edits` and `skipped` added."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from explicitate.core.errors import InputError
from explicitate.core.result import Result
from explicitate.core.table import FORMULA_STARTS, column_key, read_table
from explicitate.formats.rows import RESULT_FIELDS, Defaults, free_name


class Delimited:
    def __init__(self, path: Path, defaults: Defaults) -> None:
        self._table = read_table(path, ["translation", "source"], prose=True)
        self.segments = []
        for line, cells in self._table.rows:
            try:
                self.segments.append(defaults.segment(self._table.record(cells)))
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from None

    def write(self, results: Iterable[Result]) -> Iterator[str]:
        header = list(self._table.header)
        keys = [column_key(name) for name in header]
        # An earlier run's columns are filled anew; a user's own of the same name is kept.
        if not {"text", "edits"} <= set(keys):
            header = [
                free_name(k, keys) if k in RESULT_FIELDS else n
                for n, k in zip(header, keys, strict=True)
            ]
            keys = [column_key(name) for name in header]
        added = [name for name in ("translation", *RESULT_FIELDS) if name not in keys]
        keys += added
        yield self._table.title + self._line([*header, *added])
        for (_, cells), segment, result in zip(
            self._table.rows, self.segments, results, strict=True
        ):
            row = [*cells, *[""] * len(added)]
            if any(cells):
                for name, cell in _cells(result, translated=segment.needs_translation).items():
                    row[keys.index(name)] = cell
            yield self._line(row)

    def _line(self, cells: list[str]) -> str:
        if not self._table.quoted:
            # Only a model's text can hold these.
            return "\t".join(re.sub(r"[\t\r\n]", " ", cell) for cell in cells) + "\n"
        line = io.StringIO()
        # The writer quotes the characters of its terminator, and cells may hold either.
        csv.writer(line, delimiter=self._table.delimiter, lineterminator="\r\n").writerow(cells)
        return line.getvalue().removesuffix("\r\n") + "\n"


def _cells(result: Result, *, translated: bool) -> dict[str, str]:
    record = result.record()
    cells = {name: json.dumps(record[name], ensure_ascii=False) for name in ("edits", "skipped")}
    cells |= {"text": result.text, "error": result.error or ""}
    if translated:
        cells["translation"] = result.translation
    # What the model began must not run in a spreadsheet; a user's own leading dash stays.
    if translated or result.text[:1] != result.translation[:1]:
        cells = {n: f"'{c}" if c.startswith(FORMULA_STARTS) else c for n, c in cells.items()}
    return cells
