"""Labels, and the file that keeps each one from the moment that it is given."""

import math
import os
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from explicitate.core.errors import InputError, describe
from explicitate.core.files import TextFile, replacing, write_text
from explicitate.core.locale import Locale
from explicitate.core.pair import Pair

LABELS_FILE = "labels.jsonl"
FORMAT_VERSION = 1
ANY_LANGUAGE = Locale("xx")


class Label(StrEnum):
    TRUE = "TRUE"
    FALSE = "FALSE"
    DISCARD = "DISCARD"
    """Misaligned, or impossible to judge. It is not asked about again, and not learnt from."""

    @classmethod
    def parse(cls, value: object) -> Self:
        """As people type it and as programs save it, spreadsheets in other languages included."""
        text = str(value).strip().casefold()
        for label, spellings in _SPELLINGS.items():
            if text in spellings.split():
                return cls(label)
        raise InputError(f"the label {value!r} is not TRUE, FALSE or DISCARD")


_SPELLINGS = {
    Label.TRUE: "true t yes y 1 1.0 wahr vrai verdadero verdadeiro vero waar prawda",
    Label.FALSE: "false f no n 0 0.0 falsch faux falso onwaar fałsz",
    Label.DISCARD: "discard d",
}


class Answer(BaseModel):
    model_config = ConfigDict(extra="allow")

    source: str
    translation: str
    label: Annotated[Label, BeforeValidator(Label.parse)]
    round: int = 0
    """The seed is round 0."""
    strategy: str | None = None
    version: int = FORMAT_VERSION

    @property
    def pair(self) -> Pair:
        return text_pair(self.source, self.translation)


def text_pair(source: str, translation: str) -> Pair:
    """The pair as the classifier knows it: by its words, whatever the languages."""
    return Pair(source.strip(), translation.strip(), ANY_LANGUAGE, ANY_LANGUAGE)


class Journal:
    """Answers, in a JSONL file if there is a path. Of two on one pair, the later counts."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self.answers: dict[Pair, Answer] = {}
        if path and path.exists():
            self.answers = {answer.pair: answer for answer in _read(path)}
            # What is appended next must find UTF-8 and a whole line, whatever saved it last.
            with replacing(path) as draft:
                write_text(map(_line, self.answers.values()), draft)

    def labels(self, before: float = math.inf) -> dict[Pair, Label]:
        """Those that were given before a round."""
        return {pair: a.label for pair, a in self.answers.items() if a.round < before}

    def add(self, pair: Pair, label: Label, round: int = 0, strategy: str | None = None) -> None:
        answer = Answer(
            source=pair.source,
            translation=pair.translation,
            label=label,
            round=round,
            strategy=strategy,
        )
        if self._path:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(_line(answer))
                file.flush()
                os.fsync(file.fileno())
        self.answers[pair] = answer


def _read(path: Path) -> Iterator[Answer]:
    for number, line in enumerate(TextFile(path), 1):
        if not line.strip():
            continue
        try:
            answer = Answer.model_validate_json(line.encode(errors="surrogateescape"))
        except ValidationError as error:
            if not line.endswith(("\n", "\r", "}")):  # The power went while it was written.
                return
            raise InputError(f"{path}, line {number}: {describe(error)}") from None
        if answer.version > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer explicitate: please upgrade")
        yield answer


def _line(answer: Answer) -> str:
    return answer.model_dump_json() + "\n"
