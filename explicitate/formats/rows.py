"""Files of rows: read as a stream, and written again with fields added."""

import json
import re
import shlex
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from explicitate.core.encodings import Hint
from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.table import column_key
from explicitate.formats.base import Defaults, Layout, Unreadable
from explicitate.formats.earlier import is_earlier_output

FIELDS = ("translation", "source", "doc", "from", "audience", "context")
RESULT_COLUMNS = {"translation": str, "text": str, "edits": list, "skipped": list, "error": str}

Addition = Mapping[str, Any] | None
"""The fields to add to a row, or `None` to leave the row out."""
Columns = Mapping[str, type]
"""The added fields, and their types."""

_TARGETS = re.compile(r"(?:target|tgt|trg|translated|translation)(?:[ _-]?text)?|mt")
_TAG = re.compile(r"[a-z]{2}|[a-z]{2,3}[_-][A-Z]\w{1,3}")
_SAMPLE_ROWS = 100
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

    def check_untranslated(self, readers: Locale) -> None:
        """Nor must a translation under a name that we do not know."""
        if "translation" in self._mapped:
            return
        sources, others = 0, Counter[str]()
        names = {readers.language_name.lower(), readers.language} - {"id", "no"}
        for _, fields, problem in islice(self, _SAMPLE_ROWS):
            if not problem and _is_text(fields.get("source")) and not _translations(fields):
                sources += len(fields["source"])
                for name, value in fields.items():
                    if name in FIELDS or _TARGETS.fullmatch(name) or not _is_text(value):
                        continue
                    is_named = not names.isdisjoint(re.split(r"[ _-]", name))
                    if is_named or " " in value.strip() or not value.isascii():
                        others[name] += len(value)
        for name, characters in others.most_common():
            if sources / 5 <= characters <= sources * 5:
                raise InputError(
                    f"{self.path} has no translation column, but {name} may be one: pass "
                    f"--translation-column {shlex.quote(name)}, or --translation-column '' "
                    "to have the model translate"
                )

    def _row(self, place: str, record: Mapping[str, Any], problem: str | None = None) -> Row:
        own = _by_key(record)
        fields = {key: value for key, value in own.items() if key not in self._mapped}
        if "translation" in self._mapped:
            fields = {key: value for key, value in fields.items() if not _TARGETS.fullmatch(key)}
        for field, name in self._mapped.items():
            if name and (value := _nested(own, name)) is not None:
                fields[field] = value
        if self._layout.one_document and not str(fields.get("doc", "")).strip():
            fields["doc"] = _ONE_DOCUMENT
        return Row(place, fields, problem)

    def _output_names(
        self, names: Collection[str], columns: Columns, rows: Iterable[Row]
    ) -> list[str]:
        """The file's names in the output. One that is among `columns` is to be filled."""
        keys = [column_key(name) for name in names]
        added = {name: kind for name, kind in columns.items() if name not in FIELDS}
        is_ours = is_earlier_output(keys, (row.fields for row in rows), added)
        output: list[str] = []
        for name, key in zip(names, keys, strict=True):
            if key in columns:
                is_users_own = self._mapped.get(key, key) != key or (
                    key not in FIELDS and (key in self._mapped.values() or not is_ours)
                )
                name = _free_name(key, [*keys, *output]) if is_users_own else key
            output.append(name)
        return output


def own_hint(rows: Rows, hint: Hint) -> Hint:
    """The first row may name its languages, or hold only the source."""
    first = next(iter(rows), None)
    fields = first.fields if first else {}
    with suppress(InputError):
        hint = hint._replace(language=_locale(str(fields.get("audience", ""))))
    with suppress(InputError):
        hint = hint._replace(other=_locale(str(fields.get("from", ""))))
    return hint.of_source() if "source" in fields and not _translations(fields) else hint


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
    if len(found := _translations(fields)) > 1:
        raise InputError(
            f"the translation may be {' or '.join(found)}: name one with --translation-column"
        )
    if found:
        fields["translation"] = fields[found[0]]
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
        rows.check_untranslated(defaults.audience.locale)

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


def _translations(fields: Mapping[str, Any]) -> list[str]:
    """The fields that may hold a row's translation: its own, or else such as `target`."""
    own = fields.get("translation", "")
    if not isinstance(own, str) or own.strip():
        return ["translation"]
    # Under these names, data sets also keep class numbers and the target's language.
    return [
        name
        for name, value in fields.items()
        if _TARGETS.fullmatch(name) and _is_text(value)
        if not (_TAG.fullmatch(value) and " " in str(fields.get("source", "")))
    ]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and any(map(str.isalpha, value))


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
