"""Reading and writing users' files."""

import hashlib
import io
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from explicitate.core.encodings import BOM, Hint, encoding_of, has_stray_byte
from explicitate.core.errors import InputError

MAX_LINE_CHARACTERS = 20_000_000

_BLOCK_BYTES = 1 << 20


class TextFile:
    """A text file of any size, which can be written again in its own encoding."""

    def __init__(self, path: Path, hint: Hint | None = None) -> None:
        self.path = path
        with opened(path) as file:
            start = file.read(4)
            file.seek(0)
            blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
            sample = next((block for block in blocks if b"\0" in block or not block.isascii()), b"")
            if b"\0" not in sample:
                sample += file.readline(_BLOCK_BYTES)  # The block may end within a character.
        self.encoding = encoding_of(path, start, sample, hint or Hint())
        self.bom = BOM if start.decode(self.encoding, "ignore").startswith(BOM) else ""

    def __iter__(self) -> Iterator[str]:
        """Lines, with their ends as they are. A stray byte comes as a lone surrogate."""
        with io.TextIOWrapper(opened(self.path), self.encoding, "surrogateescape", "") as file:
            try:
                file.read(len(self.bom))
                lines = iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), "")
                for number, line in enumerate(lines, 1):
                    if len(line) > MAX_LINE_CHARACTERS:
                        raise InputError(
                            f"{self.path}, line {number}: "
                            f"a line may have {MAX_LINE_CHARACTERS:,} characters at most"
                        )
                    yield line
            except UnicodeError as error:
                raise InputError(f"{self.path} is damaged: {error}") from None

    def read(self) -> str:
        """The whole text, which must be sound."""
        self.check()
        return "".join(self)

    def check(self) -> None:
        for number, line in enumerate(self, 1):
            if has_stray_byte(line):
                raise InputError(f"{self.path}, line {number} mixes encodings: save it as UTF-8")

    def write(self, pieces: Iterable[str], draft: Path) -> None:
        """Write text as this file is written, or in UTF-8 if its code page lacks a letter."""
        encoding, bom = self.encoding, self.bom
        if not encoding.startswith("utf"):
            pieces = list(pieces)
            if any(piece.encode(encoding, "ignore").decode(encoding) != piece for piece in pieces):
                encoding, bom = "utf_8", BOM
        write_text(pieces, draft, encoding, bom)


def opened(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    """A file's text, with its line ends as they are."""
    return TextFile(path).read()


def write_text(pieces: Iterable[str], draft: Path, encoding: str = "utf_8", bom: str = "") -> None:
    with draft.open("w", encoding=encoding, errors="surrogateescape", newline="") as file:
        file.write(bom)
        file.writelines(pieces)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also cut at separators inside a sentence."""
    return io.StringIO(text, newline="").readlines()


@contextmanager
def creating(path: Path) -> Iterator[None]:
    """Blames the user for a path that cannot be written, but not for a full disk."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    try:
        yield
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def replacing(path: Path, folder: Path | None = None) -> Iterator[Path]:
    """A draft, beside `path` or in `folder`, that takes its place on success or else vanishes."""
    draft = (folder or path.parent) / f".{secrets.token_hex(4)}.{path.name}"
    with creating(path):
        draft.touch(mode=path.stat().st_mode if path.exists() else 0o666)
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())  # Or a power cut could leave the name on an empty file.
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def same_file(a: Path, b: Path) -> bool:
    return a.exists() and b.exists() and a.samefile(b)


def refuse_overwrite(output: Path, inputs: Iterable[Path | None]) -> None:
    if any(path and same_file(output, path) for path in inputs):
        raise InputError(f"the output {output} is an input: choose another path")


def sha256(path: Path) -> str:
    with opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
