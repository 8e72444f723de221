"""Reading and writing users' files."""

import hashlib
import io
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from explicitate.core.errors import InputError

# What editors and spreadsheets save. Given a choice of code pages, it reads "Jaurès" as "Jaurčs".
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Polish saved as Windows-1250 reads as "Bia³ystok", which must not be written back.
_SIGN_IN_WORD = re.compile(r"[A-Za-zó][¹³¿Ÿ][a-z]|[£¯][a-zó]{2}")


def read_text(path: Path) -> str:
    """A file's text, with its line ends as they are."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None or (match.encoding == "cp1252" and _SIGN_IN_WORD.search(str(match))):
        raise InputError(f"{path} is not text in a known encoding: save it as UTF-8")
    return str(match)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also cut at separators inside a sentence."""
    return io.StringIO(text, newline="").readlines()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside `path` that takes its place on success, and vanishes otherwise."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    draft = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        draft.touch(mode=path.stat().st_mode if path.exists() else 0o666)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def same_file(a: Path, b: Path) -> bool:
    return a.exists() and b.exists() and a.samefile(b)


def refuse_overwrite(output: Path, inputs: Iterable[Path | None]) -> None:
    if any(path and same_file(output, path) for path in inputs):
        raise InputError(f"the output {output} is an input: choose another path")


def sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
