"""Reading and writing users' files."""

import codecs
import hashlib
import io
import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from charset_normalizer import from_bytes

from explicitate.core.errors import InputError

MAX_LINE_CHARACTERS = 20_000_000

# What editors and spreadsheets save. Given a choice of code pages, it reads "Jaurès" as "Jaurčs".
_ENCODINGS = ["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be", "cp1252"]
# Polish saved as Windows-1250 reads as "Bia³ystok", which must not be written back.
_SIGN_IN_WORD = re.compile(r"[A-Za-zó][¹³¿Ÿ][a-z]|[£¯][a-zó]{2}")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_BOM = "\ufeff"
_BLOCK_BYTES = 1 << 20


class TextFile:
    """A text file of any size, which can be written again in its own encoding."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with opened(path) as file:
            start = file.read(4)
            file.seek(0)
            blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
            sample = next((block for block in blocks if b"\0" in block or not block.isascii()), b"")
        if (encoding := _encoding(start, sample)) is None:
            raise InputError(f"{path} is not text in a known encoding: save it as UTF-8")
        self.encoding = encoding
        self.bom = _BOM if start.decode(encoding, "ignore").startswith(_BOM) else ""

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
            except UnicodeDecodeError as error:
                raise InputError(f"{self.path} is damaged: {error.reason}") from None

    def read(self) -> str:
        """The whole text, which must be sound."""
        self.check()
        return "".join(self)

    def check(self) -> None:
        for number, line in enumerate(self, 1):
            if _STRAY_BYTE.search(line):
                raise InputError(f"{self.path}, line {number} mixes encodings: save it as UTF-8")

    def write(self, pieces: Iterable[str], draft: Path) -> None:
        """Write text as this file is written, or in UTF-8 if its code page lacks a letter."""
        encoding, bom = self.encoding, self.bom
        if encoding == "cp1252":
            pieces = list(pieces)
            if any(piece.encode(encoding, "ignore").decode(encoding) != piece for piece in pieces):
                encoding, bom = "utf_8", _BOM
        write_text(pieces, draft, encoding, bom)


def _encoding(start: bytes, sample: bytes) -> str | None:
    """`sample` is the first block that is not plain ASCII."""
    for name in ("utf_8", "utf_32_le", "utf_32_be", "utf_16_le", "utf_16_be"):
        if start.startswith(codecs.encode(_BOM, name)):
            return name
    # A stray byte spoils its row, and must not make a code page of all the others.
    wide = re.sub(r"[\x01-\x7f]+", "", sample.decode("utf_8", "surrogateescape"))
    if "\0" not in wide and 2 * len(_STRAY_BYTE.findall(wide)) <= len(wide):
        return "utf_8"
    match = from_bytes(sample, cp_isolation=_ENCODINGS).best()
    if match is None or (match.encoding == "cp1252" and _SIGN_IN_WORD.search(str(match))):
        return None
    return match.encoding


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
