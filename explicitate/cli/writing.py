"""Writing a command's output file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from explicitate.cli.display import notice


@contextmanager
def writing(path: Path, inputs: Sequence[Path | None]) -> Iterator[Path]:
    """A draft of an output, opened first so that a bad path costs no work."""
    from explicitate.core.files import refuse_overwrite, replacing

    refuse_overwrite(path, inputs)
    with replacing(path) as draft:
        yield draft
    notice(f"Wrote {path}.")
