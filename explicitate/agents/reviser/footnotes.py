"""Keeping footnotes numbered in order."""

from collections.abc import Iterable, Sequence
from itertools import count

from explicitate.core.result import Edit, Result
from explicitate.pipeline.place import last_marker, numbered


def renumbered(results: Iterable[Result]) -> list[Result]:
    """One document's results, with their footnotes numbered straight through."""
    last, document = 0, []
    for result in results:
        last = max(last, last_marker(result.translation))
        if result.notes:
            edits = in_sequence(result.edits, last + 1)
            last += len(result.notes)
            document.append(Result.of(result.translation, edits, result.skipped, result.trace))
        else:
            document.append(result)
    return document


def first_number(result: Result) -> int:
    """Where a passage's footnotes begin, as far as the passage shows."""
    markers = [last_marker(edit.after or "") for edit in result.edits if edit.note]
    return max(min(markers, default=0), last_marker(result.translation) + 1)


def in_sequence(edits: Sequence[Edit], first: int) -> list[Edit]:
    numbers = count(first)
    return [numbered(edit, next(numbers)) if edit.note else edit for edit in edits]
