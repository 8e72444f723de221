"""What every format offers, and the input row that the row formats share."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.table import column_key

FIELDS = ("translation", "source", "doc", "from", "audience")
RESULT_FIELDS = ("text", "edits", "skipped", "error")


class SourceFile(Protocol):
    """A file that has been read and checked whole, so that bad input stops a run at its start."""

    segments: list[Segment]

    def write(self, results: Iterable[Result]) -> Iterator[str]:
        """The output's text, given a result for each segment."""


@dataclass(frozen=True, slots=True)
class Defaults:
    """The readers of segments that do not name their own."""

    audience: Audience
    source_locale: Locale | None

    def segment(self, row: Mapping[str, Any]) -> Segment:
        fields = {column_key(name): value for name, value in row.items() if value is not None}
        if "translation" not in fields and "source" not in fields:
            raise InputError('the row has neither "translation" nor "source"')
        for name in FIELDS:
            if not isinstance(fields.get(name, ""), str | int if name == "doc" else str):
                raise InputError(f'"{name}" must be a string')
        origin, audience = fields.get("from", "").strip(), fields.get("audience", "").strip()
        return Segment(
            translation=fields.get("translation", ""),
            source=fields.get("source", ""),
            source_locale=Locale.parse(origin) if origin else self.source_locale,
            audience=Audience.parse(audience, self.audience.profile) if audience else self.audience,
            doc=str(fields.get("doc", "")).strip() or None,
        )


def free_name(name: str, taken: Container[str]) -> str:
    """Where a user's field goes when the result needs its name."""
    while name in taken:
        name = f"input_{name}"
    return name
