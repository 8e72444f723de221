"""File formats: segments in, edits written back. The extension chooses the format."""

from collections.abc import Callable
from pathlib import Path

from explicitate.core.errors import InputError
from explicitate.formats import jsonl, table, text
from explicitate.formats.rows import Defaults, SourceFile

_READERS: dict[str, Callable[[Path, Defaults], SourceFile]] = {
    ".jsonl": jsonl.JsonLines,
    ".ndjson": jsonl.JsonLines,
    ".tsv": table.Delimited,
    ".csv": table.Delimited,
    ".txt": text.PlainText,
}


def read(path: Path, defaults: Defaults) -> SourceFile:
    return _reader(path)(path, defaults)


def check_output(source: Path, target: Path) -> None:
    """The output has the input's format, so another format's extension would mislead."""
    if _READERS.get(target.suffix.lower()) is not _reader(source):
        raise InputError(
            f"the output has the input's format, so {target} must end in {source.suffix}"
        )


def _reader(path: Path) -> Callable[[Path, Defaults], SourceFile]:
    if reader := _READERS.get(path.suffix.lower()):
        return reader
    raise InputError(f"{path} is of no known format: use {', '.join(_READERS)}")
