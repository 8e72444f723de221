"""The review page: every edit with its evidence, in one file that loads and runs nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from explicitate.core.result import Edit, Result, Skip
from explicitate.core.segment import Segment
from explicitate.core.unsourced import Unsourced, most_needed

_TEMPLATES = Environment(
    loader=PackageLoader("explicitate.formats"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_UNSOURCED_SHOWN = 100


class _Passage(NamedTuple):
    number: int
    segment: Segment
    result: Result
    pieces: list[tuple[str, Edit | Skip | None]]
    open_names: list[Skip]


@dataclass(slots=True)
class _Tally:
    """Filled in as the passages stream by, so the page has it last and shows it first."""

    passages: int = 0
    errors: int = 0
    types: Counter[str] = field(default_factory=Counter)
    skips: Counter[str] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)
    unsourced: list[Unsourced] = field(default_factory=list)

    def review(self, reviewed: Iterable[tuple[Segment, Result]]) -> Iterator[_Passage]:
        for segment, result in reviewed:
            self.passages += 1
            self.errors += result.error is not None
            self.types.update(_kind(edit) for edit in result.edits)
            self.skips.update(skip.reason for skip in result.skipped)
            self.sources.update(fact.source for edit in result.edits for fact in edit.evidence)
            self.unsourced = most_needed(result, self.unsourced, _UNSOURCED_SHOWN)
            names = [skip for skip in result.skipped if not skip.reason.is_settled]
            if result.edits or result.error or names:
                pieces = list(_pieces(result.translation, [*result.edits, *names]))
                yield _Passage(self.passages, segment, result, pieces, names)


def write_report(reviewed: Iterable[tuple[Segment, Result]], title: str, draft: Path) -> None:
    tally = _Tally()
    page = _TEMPLATES.get_template("report.html").generate(
        title=title, passages=tally.review(reviewed), tally=tally, kind=_kind
    )
    with draft.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(page)


def _kind(edit: Edit) -> str:
    return edit.type.name.lower().replace("_", " ") if edit.type else "rewording"


def _pieces(text: str, marks: list[Edit | Skip]) -> Iterator[tuple[str, Edit | Skip | None]]:
    cursor = 0
    for mark in sorted(marks, key=lambda mark: mark.start):
        if mark.start >= cursor or isinstance(mark, Edit):
            yield text[cursor : mark.start], None
            yield text[max(mark.start, cursor) : mark.end], mark
            cursor = max(cursor, mark.end)
    yield text[cursor:], None
