"""JSON Lines: each row comes back with its result's fields added."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from explicitate.core.errors import InputError
from explicitate.core.files import read_text, split_lines
from explicitate.core.result import Result
from explicitate.core.table import column_key
from explicitate.formats.rows import RESULT_FIELDS, Defaults, free_name


class JsonLines:
    def __init__(self, path: Path, defaults: Defaults) -> None:
        self._rows: list[dict[str, Any]] = []
        self.segments = []
        for number, line in enumerate(split_lines(read_text(path)), 1):
            if not line.strip():
                continue
            try:
                self._rows.append(_parse(line))
                self.segments.append(defaults.segment(self._rows[-1]))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None

    def write(self, results: Iterable[Result]) -> Iterator[str]:
        for row, result in zip(self._rows, results, strict=True):
            is_earlier_output = "edits" in row and "text" in row
            output = {
                "translation" if column_key(name) == "translation" else name: value
                for name, value in row.items()
                if not (is_earlier_output and name in RESULT_FIELDS)
            }
            for name, value in result.record().items():
                if name in output and name != "translation":
                    output[free_name(name, output)] = output[name]
                output[name] = value
            # Half a surrogate pair in a field that passes through can only be written escaped.
            yield (
                json.dumps(output, ensure_ascii=False).encode(errors="backslashreplace").decode()
                + "\n"
            )


def _parse(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg.lower()} at column {error.colno}") from None
    except (RecursionError, ValueError):
        raise InputError("the row is nested too deeply, or holds too long a number") from None
    if not isinstance(row, dict):
        raise InputError("a row must be a JSON object")
    return row
