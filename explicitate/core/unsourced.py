"""What the readers need explained, and no source could explain."""

from collections.abc import Iterable
from typing import NamedTuple

from explicitate.core.result import Result
from explicitate.core.taxonomy import SkipReason


class Unsourced(NamedTuple):
    name: str
    need: float
    reason: SkipReason


def most_needed(result: Result, earlier: Iterable[Unsourced], limit: int) -> list[Unsourced]:
    """The earlier names and this result's, each once and the most needed first."""
    new = [
        Unsourced(" ".join(result.translation[s.start : s.end].split()), s.need, s.reason)
        for s in result.skipped
        if s.reason.lacks_source and s.need is not None
    ]
    names: dict[str, Unsourced] = {}
    for one in sorted([*earlier, *new], key=lambda one: -one.need):
        names.setdefault(one.name.casefold(), one)
    return list(names.values())[:limit]
