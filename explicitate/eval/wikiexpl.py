"""WikiExpl (Han et al. 2023): mined candidates, each labelled by three translators."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from explicitate.core.errors import InputError, describe
from explicitate.core.files import read_text
from explicitate.core.locale import Locale
from explicitate.core.pair import Pair
from explicitate.core.segment import Span
from explicitate.eval.downloads import Pinned
from explicitate.eval.spacing import detokenise

FOLDS = 3

_han = partial(
    Pinned, "h-j-han/automatic_explicitation", "f8296fb527fb84cd105125f46f1bc55cc048bab7"
)
SETS = {
    "fr": _han(
        "wikiexpl/explicitations.france.json",
        "2d7f9ec58deda9f6c63b583a4088e4ee71c7710940b2fb40ea0bf911345fdb02",
    ),
    "pl": _han(
        "wikiexpl/explicitations.poland.json",
        "c2ffdddebd9dc18951f3686ab60600dce9b59a207977303276a4fb3b7789f809",
    ),
    "es": _han(
        "wikiexpl/explicitations.spain.json",
        "0a1d1e54ba4cb5b1ff462c7a00eeda40bb24bfec6e5c80b8991bad86622ee18f",
    ),
}


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    pair: Pair
    label: bool
    target_spans: tuple[Span, ...] = ()
    """Only positives have spans. In WikiExpl, each is a name with the words that explain it."""
    source_spans: tuple[Span, ...] = ()
    fold: int = 0

    @property
    def language(self) -> str:
        """The one that is not English."""
        origin = self.pair.source_locale.language
        return self.pair.audience.language if origin == "en" else origin


class _Candidate(BaseModel):
    is_explicitation: bool
    src_toks: list[str] = Field(min_length=1)
    tgt_toks: list[str] = Field(min_length=1)
    src_toks_span: list[Span] = []
    tgt_toks_span: list[Span] = []

    @model_validator(mode="after")
    def _spans_fit(self) -> Self:
        sides = (self.src_toks, self.src_toks_span), (self.tgt_toks, self.tgt_toks_span)
        if not all(0 <= a <= b < len(tokens) for tokens, spans in sides for a, b in spans):
            raise ValueError("a span lies outside its sentence")
        return self


class _File(BaseModel):
    candidates: dict[str, _Candidate] = Field(min_length=1)


def locate(data: Path | None, home: Path) -> dict[str, Path]:
    return {language: pinned.locate(data, home) for language, pinned in SETS.items()}


def read(data: Path | None, home: Path) -> list[Example]:
    """Every candidate, from the user's folder if there is one, or else from upstream."""
    files = locate(data, home).items()
    return _with_folds([e for language, path in files for e in _examples(path, language)])


def _examples(path: Path, language: str) -> Iterator[Example]:
    try:
        candidates = _File.model_validate_json(read_text(path)).candidates
    except ValidationError as error:
        raise InputError(f"{path} is not a WikiExpl file: {describe(error)}") from None
    for index, row in candidates.items():
        source, source_spans = _text(row.src_toks, row.src_toks_span)
        target, target_spans = _text(row.tgt_toks, row.tgt_toks_span)
        pair = Pair(source, target, Locale(language), Locale("en"))
        yield Example(f"{language}-{index}", pair, row.is_explicitation, target_spans, source_spans)


def _text(tokens: list[str], inclusive: list[Span]) -> tuple[str, tuple[Span, ...]]:
    spans = [Span(len(" ".join(tokens[:a])), len(" ".join(tokens[: b + 1]))) for a, b in inclusive]
    text, moved = detokenise(" ".join(tokens), spans)
    return text, tuple(moved)


def _with_folds(examples: Sequence[Example]) -> list[Example]:
    """Deal English sentences out by label and language. No library's shuffle can move a fold."""

    def order(example: Example) -> tuple[bool, str, bytes]:
        shuffled = hashlib.sha256(example.pair.translation.encode()).digest()
        return example.label, example.language, shuffled

    sentences = dict.fromkeys(e.pair.translation for e in sorted(examples, key=order))
    folds = dict(zip(sentences, cycle(range(FOLDS))))
    return [replace(e, fold=folds[e.pair.translation]) for e in examples]
