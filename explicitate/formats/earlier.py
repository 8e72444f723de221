"""Telling an earlier output, whose added fields may be filled anew, from a user's own fields."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from explicitate.core.result import Edit, apply_edits

_OUR_ERROR = re.compile(r"(?:line|row|segment) \d+: ")


def is_earlier_output(
    names: Collection[str], rows: Iterable[Mapping[str, Any]], added: Mapping[str, type]
) -> bool:
    """Whether it has the fields that every run adds, and all rows hold what a run put there."""
    always = list(added)[:2] + [name for name, kind in added.items() if kind is list]
    return set(always) <= set(names) and all(_is_ours(row, added) for row in rows)


def _is_ours(row: Mapping[str, Any], added: Mapping[str, type]) -> bool:
    if "error" in added and (error := row.get("error")):
        return bool(_OUR_ERROR.match(str(error)))
    try:
        lists = {name: _objects(row.get(name)) for name, kind in added.items() if kind is list}
        if "edits" not in lists:
            return True
        text = apply_edits(
            str(row.get("translation", "")), map(Edit.model_validate, lists["edits"])
        )
    except (ValueError, RecursionError):
        return False
    # A reviewer may have corrected the text since.
    return _words(text) == _words(str(row.get("text", "")))


def _objects(value: Any) -> list[Any]:
    items = json.loads(value) if isinstance(value, str) else value
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise ValueError("not a list of objects")
    return items


def _words(cell: str) -> list[str]:
    """A table may have marked the cell as text, or replaced its tabs."""
    return cell.lstrip("'").split()
