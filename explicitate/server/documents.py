"""What can be reviewed: an uploaded file, or pasted text."""

import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise, zip_longest
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import HTTPException
from pydantic import Field

from explicitate import formats
from explicitate.core.errors import InputError
from explicitate.core.files import write_text
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.base import Defaults, SourceFile, Unreadable
from explicitate.server.routing import Body

MAX_FILE_BYTES = 10_000_000
MAX_PASSAGES = 20_000
MAX_CHARACTERS = 3_000_000

# Word processors end a paragraph with one line end, and plain text with a blank line.
_BLANK_LINE = r"\n[^\S\n]*\n\s*"
_PARAGRAPH_ENDS = (rf"{_BLANK_LINE}|[.!?…。؟][\"”’»)]?\r?\n\s*", _BLANK_LINE)


class Upload(Body):
    kind: Literal["file"]
    name: str = Field(max_length=255, examples=["article.txt"])
    """Only its extension counts: that chooses the format."""
    content: str = Field(json_schema_extra={"contentEncoding": "base64"}, examples=["U2FtYnJl"])

    @property
    def suffix(self) -> str:
        suffix = PurePath(self.name).suffix.lower()
        if suffix not in formats.SUFFIXES:
            raise InputError(
                f"{self.name} is of no known format: use {', '.join(formats.SUFFIXES)}"
            )
        return suffix

    def read(self, folder: Path, defaults: Defaults) -> SourceFile:
        try:
            data = b64decode(self.content, validate=True)
        except ValueError:
            raise InputError("the file's content is not Base64") from None
        if len(data) > MAX_FILE_BYTES:
            raise _too_large(f"{MAX_FILE_BYTES // 10**6} MB")
        path = folder / f"upload{self.suffix}"
        path.write_bytes(data)
        return formats.read(path, defaults)


class Paste(Body):
    kind: Literal["text"]
    translation: str = Field("", examples=["The army crossed the Sambre at dawn."])
    source: str = ""
    """The original. Alone, it is translated first."""

    @property
    def name(self) -> str:
        return "the text"

    @property
    def suffix(self) -> str:
        return ".txt"

    def read(self, folder: Path, defaults: Defaults) -> SourceFile:
        return _Paragraphs(self.translation, self.source, defaults)


class _Paragraphs:
    """One document. The two sides are paired by paragraph if they have as many, or else whole."""

    def __init__(self, translation: str, source: str, defaults: Defaults) -> None:
        self.segments = [
            Segment(rendering, defaults.audience, original, defaults.source_locale, "text")
            for rendering, original in _paired(translation, source)
        ]

    def write(self, results: Iterable[Result], draft: Path) -> None:
        pieces, notes = [], []
        for segment, result in zip(self.segments, results, strict=True):
            text, source = result.text, segment.source
            gap = source[len(source.rstrip()) :]
            pieces.append(text.rstrip() + gap if segment.needs_translation else text)
            notes += result.notes
        text = "".join(pieces)
        write_text(
            [text.rstrip("\r\n"), "\n\n", "\n".join(notes), "\n"] if notes else [text], draft
        )


def _paired(translation: str, source: str) -> list[tuple[str, str]]:
    for end in _PARAGRAPH_ENDS:
        renderings, originals = _cut(translation, end), _cut(source, end)
        if len(renderings) == len(originals) or not (renderings and originals):
            return list(zip_longest(renderings, originals, fillvalue=""))
    return [(translation, source)]


def _cut(text: str, end: str) -> list[str]:
    """Pieces that add up to the text."""
    start, stop = len(text) - len(text.lstrip()), len(text.rstrip())
    cuts = [match.end() for match in re.compile(end).finditer(text, start, stop)]
    if len(cuts) >= MAX_PASSAGES:
        raise _too_large(f"{MAX_PASSAGES:,} passages")
    return [text[a:b] for a, b in pairwise([0, *cuts, len(text)])] if stop else []


@contextmanager
def opened(
    document: Upload | Paste, defaults: Defaults
) -> Iterator[tuple[SourceFile, list[Segment | Unreadable], Path]]:
    """The file, its segments and a path to write it to, in a private folder that then goes."""
    with TemporaryDirectory(prefix="explicitate-") as temporary:
        folder = Path(temporary)
        try:
            file = document.read(folder, defaults)
            yield file, _within_limits(file.segments), folder / f"draft{document.suffix}"
        except InputError as error:
            path = re.escape(str(folder / "upload")) + r"\.\w+"
            raise InputError(re.sub(path, lambda _: document.name, str(error))) from None


def _within_limits(segments: Iterable[Segment | Unreadable]) -> list[Segment | Unreadable]:
    kept, characters = [], 0
    for segment in segments:
        kept.append(segment)
        characters += len(segment.translation) + len(getattr(segment, "source", ""))
        if len(kept) > MAX_PASSAGES or characters > MAX_CHARACTERS:
            raise _too_large(f"{MAX_PASSAGES:,} passages and {MAX_CHARACTERS:,} characters")
    return kept


def _too_large(limit: str) -> HTTPException:
    return HTTPException(413, f"a review may have {limit} at most: use `explicitate run`")
