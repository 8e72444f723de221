"""Rows as sentence pairs, for `mine`, `train`, `detect` and `translationese score`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from explicitate.cli.display import count, notice
from explicitate.core.errors import InputError
from explicitate.core.locale import Locale
from explicitate.core.pair import Pair
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.formats.base import Defaults
from explicitate.formats.rows import Rows, segment

_PROBLEMS_SHOWN = 5

Item = TypeVar("Item")


class Bitext(Generic[Item]):
    """Gives what `convert` makes of each row, or `None` if it is bad or has a blank side."""

    def __init__(
        self,
        rows: Rows,
        defaults: Defaults,
        convert: Callable[[Segment, Mapping[str, Any]], Item],
        sides: Sequence[str] = ("source", "translation"),
    ) -> None:
        self.rows = rows
        self._defaults = defaults
        self._convert = convert
        self._sides = sides
        self.pairs = self.bad = 0
        problems = []
        for item, problem in self.read():
            self.pairs += item is not None
            self.bad += problem is not None
            if problem and self.bad <= _PROBLEMS_SHOWN:
                problems.append(f"{rows.path}, {problem}")
        if not self.pairs:
            wanted = "both " * (len(sides) > 1) + " and ".join(f'a "{side}"' for side in sides)
            cause = f"{rows.path} has no row with {wanted}"
            raise InputError(problems[0] if problems else cause)
        for problem in problems:
            notice(problem, "yellow")
        if self.bad:
            notice(f"Could not read {count(self.bad, 'row')}.", "yellow")

    def __iter__(self) -> Iterator[Item | None]:
        return (item for item, _ in self.read())

    def read(self) -> Iterator[tuple[Item | None, str | None]]:
        """Each row's item, and what is wrong with it."""
        for place, fields, problem in self.rows:
            try:
                item = None if problem else self._item(fields)
            except InputError as error:
                item, problem = None, str(error)
            yield item, problem and f"{place}: {problem}"

    def _item(self, fields: Mapping[str, Any]) -> Item | None:
        found = segment(fields, self._defaults)
        if not all(getattr(found, side).strip() for side in self._sides):
            return None
        return self._convert(found, fields)


def to_pair(defaults: Defaults, segment: Segment, fields: Mapping[str, Any]) -> Pair:
    pair = Pair.of(segment)
    is_given = defaults.audience_is_given or fields.get("audience")
    if pair.source_locale.language == pair.audience.language and not is_given:
        raise InputError("the language of the translation is unknown: give --audience")
    return pair


def with_languages(settings: Settings, **files: Path) -> Settings:
    """Corpora are named after their language, as in news.fr."""
    for name, path in files.items():
        if name not in settings.model_fields_set and len(code := path.suffix[1:]) == 2:
            with suppress(InputError):
                settings = settings.model_copy(update={name: str(Locale.parse(code))})
    return settings
