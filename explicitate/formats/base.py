"""What every format is given, and what it offers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a file of rows keeps its fields."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """The file's own names, as in `{"translation": "en"}`. A dot leads into a nested field."""
    source_file: Path | None = None
    """The original, line for line. The input is then its translation, whatever its extension."""
    one_document: bool = False
    """Whether the rows without a `doc` belong together."""


@dataclass(frozen=True, slots=True)
class Defaults:
    """What the user has said, for a file that does not say it itself."""

    settings: Settings
    audience: Audience
    source_locale: Locale | None
    """`None` unless the user gave one."""
    layout: Layout = field(default_factory=Layout)

    @classmethod
    def of(cls, settings: Settings, layout: Layout | None = None) -> Self:
        return cls(
            settings,
            Audience.parse(settings.audience, settings.profile),
            Locale.parse(settings.source_locale) if settings.source_locale else None,
            layout or Layout(),
        )

    @property
    def audience_is_given(self) -> bool:
        return "audience" in self.settings.model_fields_set


class Unreadable(NamedTuple):
    """Stands in for the segment of a bad row, whose result gets the `error` and no edits."""

    error: str
    """The place and the cause: "line 3: not JSON"."""
    translation: str = ""

    @property
    def result(self) -> Result:
        return Result.failed(self.translation, self.error)


class SourceFile(Protocol):
    """Built from `(path, defaults)`. A file that is wrong as a whole raises `InputError`."""

    @property
    def segments(self) -> Iterable[Segment | Unreadable]:
        """The same on every pass. A list will do, unless the file may be huge."""

    def write(self, results: Iterable[Result], draft: Path) -> None:
        """Write the output, given a result for each segment. `draft` has the output's suffix."""
