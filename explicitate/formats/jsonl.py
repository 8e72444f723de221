"""JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from explicitate.core.errors import InputError
from explicitate.core.files import TextFile, write_text
from explicitate.formats.base import Layout
from explicitate.formats.rows import Addition, Columns, Row, Rows, merged

_ARRAY = re.compile(r"\s*\[\s*(\{|$)")


class JsonLines(Rows):
    def __init__(self, path: Path, layout: Layout) -> None:
        super().__init__(path, layout)
        self.file = TextFile(path)

    def __iter__(self) -> Iterator[Row]:
        for number, record, problem in self._records():
            yield self._row(f"line {number}", record, problem)

    def write(self, additions: Iterable[Addition], columns: Columns, draft: Path) -> None:
        lines = (
            self._line(record, addition, columns)
            for (_, record, _), addition in zip(self._records(), additions, strict=True)
            if addition is not None
        )
        write_text(lines, draft)

    def _records(self) -> Iterator[tuple[int, dict[str, Any], str | None]]:
        for number, line in enumerate(self.file, 1):
            if number == 1 and _ARRAY.match(line):
                raise InputError(f"{self.path} is one JSON array: put each row on a line, alone")
            if line.strip():
                # Files that were joined end to end keep their byte-order marks.
                record = _parse(line.removeprefix("\ufeff"))
                if isinstance(record, dict):
                    yield number, record, None
                else:
                    yield number, {"input_line": line.rstrip("\r\n")}, record

    def _line(self, record: dict[str, Any], addition: Any, columns: Columns) -> str:
        own = dict(zip(self._output_names(record, columns), record.values(), strict=True))
        output = {
            name: value for name, value in own.items() if name in addition or name not in columns
        }
        output |= {name: merged(name, own.get(name), value) for name, value in addition.items()}
        # Half a surrogate pair in a field that passes through can only be written escaped.
        line = json.dumps(output, ensure_ascii=False).encode(errors="backslashreplace").decode()
        return line + "\n"


def _parse(line: str) -> dict[str, Any] | str:
    """The row, or what is wrong with it."""
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        return f"not JSON: {error.msg.lower().removesuffix(' at')} at column {error.pos + 1}"
    except (RecursionError, ValueError):
        return "the row is nested too deeply, or holds too long a number"
    return row if isinstance(row, dict) else "a row must be a JSON object"
