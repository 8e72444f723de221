"""JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from explicitate.core.encodings import Hint
from explicitate.core.errors import InputError
from explicitate.core.files import TextFile, write_text
from explicitate.core.table import column_key
from explicitate.formats.base import Layout
from explicitate.formats.rows import FIELDS, Addition, Columns, Row, Rows, merged

_ARRAY = re.compile(r"\s*\[\s*(\{|$)")
_KEY = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')
_DECODER = json.JSONDecoder()


class Record(NamedTuple):
    number: int
    values: dict[str, Any]
    written: Mapping[str, str] = {}
    """Each value as the file spells it. Parsing turns 1.10 into 1.1, and rounds long numbers."""
    problem: str | None = None


class JsonLines(Rows):
    def __init__(self, path: Path, layout: Layout, hint: Hint) -> None:
        super().__init__(path, layout)
        self.file = TextFile(path, hint)

    def __iter__(self) -> Iterator[Row]:
        return map(self._read, self._records())

    def write(self, additions: Iterable[Addition], columns: Columns, draft: Path) -> None:
        lines = (
            self._line(record, addition, columns)
            for record, addition in zip(self._records(), additions, strict=True)
            if addition is not None
        )
        write_text(lines, draft)

    def _read(self, record: Record) -> Row:
        return self._row(f"line {record.number}", record.values, record.problem)

    def _records(self) -> Iterator[Record]:
        for number, line in enumerate(self.file, 1):
            if number == 1 and _ARRAY.match(line):
                raise InputError(f"{self.path} is one JSON array: put each row on a line, alone")
            if line.strip():
                try:
                    # Files that were joined end to end keep their byte-order marks.
                    record = Record(number, *_parse(line.removeprefix("\ufeff")))
                except InputError as error:
                    record = Record(number, {"input_line": line.rstrip("\r\n")}, problem=str(error))
                yield record

    def _line(self, record: Record, addition: Mapping[str, Any], columns: Columns) -> str:
        names = self._output_names(record.values, columns, [self._read(record)])
        own, output = {}, {}
        for name, (key, value) in zip(names, record.values.items(), strict=True):
            if name in addition or name not in columns:
                own[name], output[name] = value, record.written.get(key) or _dump(value)
        for name, added in addition.items():
            value = merged(name, own.get(name), added)
            if name not in own or value is not own[name]:
                output[name] = _dump(value)
        members = ", ".join(f"{_dump(name)}: {value}" for name, value in output.items())
        # Half a surrogate pair can only be written escaped.
        return f"{{{members}}}\n".encode(errors="backslashreplace").decode()


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _parse(line: str) -> tuple[dict[str, Any], dict[str, str]]:
    """A row's values, and how each is written."""
    try:
        values, written = json.loads(line), dict[str, str]()
    except json.JSONDecodeError as error:
        cause = error.msg.lower().removesuffix(" at")
        raise InputError(f"not JSON: {cause} at column {error.pos + 1}") from None
    except (RecursionError, ValueError):
        raise InputError("the row is nested too deeply, or holds too long a number") from None
    if not isinstance(values, dict):
        raise InputError("a row must be a JSON object")
    end, seen = 0, set[str]()
    while member := _KEY.match(line, end):
        name, (_, end) = json.loads(member[1]), _DECODER.raw_decode(line, member.end())
        key = column_key(name) if column_key(name) in FIELDS else name
        if key in seen:
            raise InputError(f"two fields are named {_dump(key)}")
        seen.add(key)
        written[name] = line[member.end() : end]
    return values, written
