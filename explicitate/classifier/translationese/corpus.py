"""Originals and translations, from a folder that is laid out like WMT's test sets."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from explicitate.core.errors import InputError
from explicitate.core.files import read_text, split_lines

ENGLISH = "en"

_NAME = re.compile(r"(?P<set>[^.].*)\.(?P<side>src|ref)(\.\w+)?\.(?P<language>[a-z]{2,3})", re.I)
# The files mark no documents, but keep each one's lines together. So whole blocks are held out,
# and the lines beside them, which may belong to the same documents, are not learnt from.
_BLOCK = 50
_MARGIN = 10
_PERIOD = 4 * _BLOCK


class Sentence(NamedTuple):
    text: str
    language: str
    is_translated: bool
    set: str
    line: int
    """`set` and `line` are where its original first stands, so all its versions share a fate."""

    @property
    def block(self) -> tuple[str, int]:
        return self.set, self.line // _BLOCK

    @property
    def is_held_out(self) -> bool:
        return self.line % _PERIOD >= _PERIOD - _BLOCK

    @property
    def is_for_training(self) -> bool:
        beside = self.line >= _PERIOD and self.line % _PERIOD < _MARGIN
        return not beside and self.line % _PERIOD < _PERIOD - _BLOCK - _MARGIN


class _File(NamedTuple):
    set: str
    is_translated: bool
    language: str
    path: Path


def read_corpus(folder: Path) -> list[Sentence]:
    """Each distinct line of `SET.src.LANGUAGE` (originals) and `SET.ref.A.LANGUAGE`."""
    files = sorted(_files(folder))
    lines = {file: _lines(file.path) for file in files}
    sources = {file.set: file for file in files if not file.is_translated}
    with_english = {file.set for file in files if file.language == ENGLISH}
    places: dict[str, tuple[str, int]] = {}
    sentences: dict[tuple[str, str, bool], Sentence] = {}
    for file in sorted(files, key=lambda file: file.set not in with_english):
        source = sources.get(file.set, file)
        # Blank lines count for nothing, unless they keep the two files in step.
        own, originals = lines[file], lines[source]
        if len(own) != len(originals):
            own, originals = [*filter(None, own)], [*filter(None, originals)]
        if len(own) != len(originals):
            raise InputError(f"{file.path} is not line for line with {source.path.name}")
        pairs = [pair for pair in zip(own, originals, strict=True) if any(pair)]
        for line, (text, original) in enumerate(pairs):
            place = places.setdefault(original or text, (file.set, line))
            key = text, file.language, file.is_translated
            sentences.setdefault(key, Sentence(*key, *place))
    return [sentence for sentence in sentences.values() if sentence.text]


def training_set(corpus: list[Sentence]) -> list[Sentence]:
    english = [s for s in corpus if s.language == ENGLISH and s.is_for_training]
    for is_translated, kind in enumerate(["originals (SET.src.en)", "translations (SET.ref.en)"]):
        if not any(sentence.is_translated == is_translated for sentence in english):
            raise InputError(f"the data has no English {kind}, and a detector needs both classes")
    return english


def _lines(path: Path) -> list[str]:
    lines = [" ".join(line.split()) for line in split_lines(read_text(path))]
    if not any(lines):
        raise InputError(f"{path} is empty")
    return lines


def _files(folder: Path) -> Iterator[_File]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    for path in folder.iterdir():
        if name := _NAME.fullmatch(path.name.lower().removesuffix(".txt")):
            yield _File(name["set"], name["side"] == "ref", name["language"], path)
