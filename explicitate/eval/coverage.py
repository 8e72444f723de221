"""How often a system explains what a translator did, once the translator's words are cut out."""

import random
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from explicitate.core.locale import Audience
from explicitate.core.pair import Mark
from explicitate.core.result import Edit
from explicitate.core.segment import Segment
from explicitate.core.taxonomy import EditType
from explicitate.eval.petra import Row
from explicitate.systems import System

SAMPLE = 300
_REACH = 3
"""An edit counts if it is within so many characters of the cut: a space, a comma, a quote."""


class Covered(NamedTuple):
    """One of the translator's additions."""

    id: str
    language: str
    type: EditType | None
    theirs: str
    edit: Edit | None
    """The system's edit at that place, whatever it says."""

    @property
    def is_explained(self) -> bool:
        return self.edit is not None

    @property
    def has_same_type(self) -> bool:
        return self.edit is not None and self.edit.type is self.type


def cover(rows: Iterable[Row], system: System, size: int = SAMPLE, seed: int = 0) -> list[Covered]:
    """Run a system on a seeded sample of the rows in which the translator only added words."""
    adding = [row for row in rows if row.only_adds]
    sample = random.Random(seed).sample(adding, min(size, len(adding)))
    segments = (
        Segment(pair.translation, Audience(pair.audience), pair.source, pair.source_locale)
        for pair in map(Row.without_additions, sample)
    )
    records = []
    for row, result in zip(sample, system(segments), strict=True):
        for mark in row.marks:
            cut = _place_of(mark, row.pair.translation, result.translation)
            near = (e for e in result.edits if e.start - _REACH <= cut <= e.end + _REACH)
            records.append(Covered(row.id, row.language, mark.type, mark.text, next(near, None)))
    return records


def _place_of(mark: Mark, full: str, shortened: str) -> int:
    """Where the mark stood, as an offset in the text without it."""
    blocks = SequenceMatcher(None, full, shortened, autojunk=False).get_matching_blocks()
    return max(
        (b + min(size, mark.start - a) for a, b, size in blocks if a <= mark.start), default=0
    )
