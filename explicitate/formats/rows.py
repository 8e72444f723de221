"""Files of rows: read as a stream, and written again with fields added."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.table import column_key
from explicitate.formats.base import Defaults, Layout, Unreadable

FIELDS = ("translation", "source", "doc", "from", "audience", "context")
RESULT_COLUMNS = {"translation": str, "text": str, "edits": list, "skipped": list, "error": str}

Addition = Mapping[str, Any] | None
"""The fields to add to a row, or `None` to leave the row out."""
Columns = Mapping[str, type]
"""The added fields, and their types. A file with the first two new ones is an earlier output."""

_ONE_DOCUMENT = "(the whole file)"
_SURROGATE = re.compile("[\ud800-\udfff]")
_locale = lru_cache(maxsize=1024)(Locale.parse)


class Row(NamedTuple):
    place: str
    fields: dict[str, Any]
    """By lower-case name, and without the nulls."""
    problem: str | None = None


class Rows(ABC):
    """Each pass reads the file anew, so that memory stays flat."""

    def __init__(self, path: Path, layout: Layout) -> None:
        self.path = path
        self._layout = layout
        mapped = {field: column_key(name) for field, name in layout.columns.items()}
        # A column that the user has named plays that part alone.
        self._mapped = {name: "" for name in mapped.values() if name in FIELDS} | mapped
        if unknown := self._mapped.keys() - set(FIELDS):
            raise InputError(f"a row has no field {min(unknown)!r}: use {', '.join(FIELDS)}")

    @abstractmethod
    def __iter__(self) -> Iterator[Row]: ...

    @abstractmethod
    def write(self, additions: Iterable[Addition], columns: Columns, draft: Path) -> None:
        """Write every row again, with its addition."""

    def check_columns(self) -> None:
        """A mistyped name must not leave the model to translate the whole file."""
        for field, name in self._layout.columns.items():
            if name and next(iter(self), None) and all(field not in row.fields for row in self):
                raise InputError(f"{self.path} has no column named {name}")

    def _row(self, place: str, record: Mapping[str, Any], problem: str | None = None) -> Row:
        own = _by_key(record)
        fields = {key: value for key, value in own.items() if key not in self._mapped}
        for field, name in self._mapped.items():
            if name and (value := _nested(own, name)) is not None:
                fields[field] = value
        if self._layout.one_document and not str(fields.get("doc", "")).strip():
            fields["doc"] = _ONE_DOCUMENT
        return Row(place, fields, problem)

    def _output_names(self, names: Collection[str], columns: Columns) -> list[str]:
        """The file's names in the output. One that is among `columns` is to be filled."""
        keys = [column_key(name) for name in names]
        is_earlier_output = set([name for name in columns if name not in FIELDS][:2]) <= set(keys)
        output: list[str] = []
        for name, key in zip(names, keys, strict=True):
            if key in columns:
                is_users_own = self._mapped.get(key, key) != key or (
                    key not in FIELDS and (key in self._mapped.values() or not is_earlier_output)
                )
                name = _free_name(key, [*keys, *output]) if is_users_own else key
            output.append(name)
        return output


def merged(name: str, own: Any, added: Any) -> Any:
    """An added field's value. What the user wrote in an input field stays."""
    is_blank = own is None or (isinstance(own, str) and not own.strip())
    return own if name in FIELDS and not (is_blank and (added or own is None)) else added


def flat(value: Any) -> Any:
    """A value for one cell."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def segment(row: Mapping[str, Any], defaults: Defaults) -> Segment:
    fields = _by_key(row)
    if "translation" not in fields and "source" not in fields:
        raise InputError('the row has neither "translation" nor "source"')
    if "doc" in fields and not isinstance(fields["doc"], list | dict):
        fields["doc"] = str(fields["doc"])  # A number, a date or a UUID.
    if not isinstance(fields.get("context"), str):
        fields["context"] = ""  # Data sets keep all sorts of things under this name.
    values = [fields.get(name, "") for name in FIELDS]
    for name, value in zip(FIELDS, values, strict=True):
        if not isinstance(value, str):
            inner = next(iter(value), None) if isinstance(value, dict) else None
            hint = f": name the column to use, as in {name}.{inner}" if inner else ""
            raise InputError(f'"{name}" must be a string{hint}')
        if stray := _SURROGATE.search(value):
            raise InputError(f'character {stray.end()} of "{name}" is not valid Unicode')
    translation, source, doc, origin, readers, context = values
    audience = defaults.audience
    return Segment(
        translation,
        Audience(_locale(readers), audience.profile) if readers.strip() else audience,
        source,
        _locale(origin) if origin.strip() else defaults.source_locale,
        doc.strip() or None,
        context=context,
    )


class RowFile:
    """Rows as a `SourceFile`: each comes back with its result's fields added."""

    def __init__(self, rows: Rows, defaults: Defaults) -> None:
        self._rows, self._defaults = rows, defaults

    @property
    def segments(self) -> Iterator[Segment | Unreadable]:
        return map(self._segment, self._rows)

    def write(self, results: Iterable[Result], draft: Path) -> None:
        self._rows.write((result.record() for result in results), RESULT_COLUMNS, draft)

    def _segment(self, row: Row) -> Segment | Unreadable:
        problem = row.problem
        if problem is None:
            try:
                return segment(row.fields, self._defaults)
            except InputError as error:
                problem = str(error)
        text = row.fields.get("translation")
        text = _SURROGATE.sub("\ufffd", text) if isinstance(text, str) else ""
        return Unreadable(f"{row.place}: {problem}", text)


def _by_key(record: Mapping[str, Any]) -> dict[str, Any]:
    # NaN, which equals nothing, is how pandas writes a null.
    return {column_key(str(k)): v for k, v in record.items() if v is not None and v == v}


def _nested(fields: Mapping[str, Any], name: str) -> Any:
    outer, _, inner = name.partition(".")
    if name not in fields and isinstance(fields.get(outer), dict):
        return _nested(_by_key(fields[outer]), inner)
    return fields.get(name)


def _free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name = f"input_{name}"
    return name
