"""What a run did."""

from collections import Counter
from dataclasses import dataclass, field

from explicitate.core.result import Result
from explicitate.core.taxonomy import EditType, SkipReason
from explicitate.core.unsourced import Unsourced, most_needed
from explicitate.llm.protocol import Usage

_PROBLEMS_KEPT = 20
_UNSOURCED_KEPT = 20


@dataclass(slots=True)
class Summary:
    """Counts cover the whole file; `usage` and `seconds` only the call that finished it."""

    segments: int = 0
    edits: int = 0
    types: Counter[EditType] = field(default_factory=Counter)
    skipped: Counter[SkipReason] = field(default_factory=Counter)
    errors: int = 0
    """Segments that could not be read or processed at all."""
    problems: list[str] = field(default_factory=list)
    """The first few of those errors."""
    withheld_names: int = 0
    """Names that would have been looked up online."""
    failed_names: int = 0
    """Names for which Wikimedia gave no answer."""
    resumed: int = 0
    """Segments that an earlier call had finished."""
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    unsourced: list[Unsourced] = field(default_factory=list)
    """The most needed of the names that need a gloss and have no source, in that order."""

    def add(self, result: Result) -> None:
        self.segments += 1
        self.edits += len(result.edits)
        self.types.update(edit.type for edit in result.edits if edit.type)
        self.skipped.update(skip.reason for skip in result.skipped)
        self.unsourced = most_needed(result, self.unsourced, _UNSOURCED_KEPT)
        self.errors += result.error is not None
        if result.error and len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(result.error)

    @property
    def complete(self) -> bool:
        failed = any(reason.is_failure for reason in self.skipped)
        return not (failed or self.errors or self.failed_names)
