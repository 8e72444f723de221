"""Rows as sentence pairs, for `mine` and `train`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from explicitate.app.display import count, notice
from explicitate.core.errors import InputError
from explicitate.core.segment import Segment
from explicitate.formats.base import Defaults
from explicitate.formats.rows import Rows, segment

MAX_PAIR_CHARACTERS = 20_000
_PROBLEMS_SHOWN = 5

Item = TypeVar("Item")


class Bitext(Generic[Item]):
    """Gives what `convert` makes of each row, or `None` if it is bad or has a blank side."""

    def __init__(
        self, rows: Rows, defaults: Defaults, convert: Callable[[Segment, Mapping[str, Any]], Item]
    ) -> None:
        self.rows = rows
        self._defaults = defaults
        self._convert = convert
        self.pairs = self.bad = 0
        problems = []
        for item, problem in self._read():
            self.pairs += item is not None
            self.bad += problem is not None
            if problem and self.bad <= _PROBLEMS_SHOWN:
                problems.append(f"{rows.path}, {problem}")
        if not self.pairs:
            cause = f'{rows.path} has no row with both a "source" and a "translation"'
            raise InputError(problems[0] if problems else cause)
        for problem in problems:
            notice(problem, "yellow")
        if self.bad:
            notice(f"Left out {count(self.bad, 'bad row')}.", "yellow")

    def __iter__(self) -> Iterator[Item | None]:
        return (item for item, _ in self._read())

    def _read(self) -> Iterator[tuple[Item | None, str | None]]:
        for place, fields, problem in self.rows:
            try:
                item = None if problem else self._item(fields)
            except InputError as error:
                item, problem = None, str(error)
            yield item, problem and f"{place}: {problem}"

    def _item(self, fields: Mapping[str, Any]) -> Item | None:
        found = segment(fields, self._defaults)
        if not (found.source.strip() and found.translation.strip()):
            return None
        if len(found.source) + len(found.translation) > MAX_PAIR_CHARACTERS:
            raise InputError(
                f"a pair may have {MAX_PAIR_CHARACTERS:,} characters at most: split it up"
            )
        return self._convert(found, fields)
