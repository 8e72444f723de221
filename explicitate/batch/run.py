"""From an input file to an output file."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from explicitate import formats
from explicitate.core.errors import InputError
from explicitate.core.files import replacing, same_file
from explicitate.core.result import Result
from explicitate.core.taxonomy import SkipReason
from explicitate.formats.rows import Defaults, SourceFile
from explicitate.systems import System


@dataclass(slots=True)
class Summary:
    segments: int = 0
    edits: int = 0
    skipped: Counter[SkipReason] = field(default_factory=Counter)
    errors: int = 0
    """Segments that could not be processed at all."""

    def add(self, result: Result) -> None:
        self.segments += 1
        self.edits += len(result.edits)
        self.skipped.update(skip.reason for skip in result.skipped)
        self.errors += result.error is not None

    @property
    def complete(self) -> bool:
        return not self.errors and not any(reason.is_failure for reason in self.skipped)


def read_input(source: Path, target: Path, defaults: Defaults) -> SourceFile:
    if same_file(source, target):
        raise InputError(f"the output {target} is the input: choose another path")
    file = formats.read(source, defaults)
    formats.check_output(source, target)
    return file


def write_output(
    file: SourceFile, target: Path, system: System, on_result: Callable[[Result], None] | None
) -> Summary:
    """The output appears whole or not at all."""
    summary = Summary()

    def results() -> Iterator[Result]:
        for result in system(file.segments):
            summary.add(result)
            if on_result:
                on_result(result)
            yield result

    with replacing(target) as draft, draft.open("w", encoding="utf-8", newline="") as output:
        output.writelines(file.write(results()))
    return summary
