"""Questions in SQuAD's format, which XQuAD and TyDiQA-GoldP share, and SQuAD's measures."""

import json
import re
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

from babel import Locale
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from explicitate.classifier.translationese.corpus import ENGLISH
from explicitate.core.errors import InputError, describe
from explicitate.core.files import read_text
from explicitate.core.segment import Span

_CODES: dict[str, str] = {
    name.lower(): code for code, name in Locale("en").languages.items() if len(code) == 2
}
_CODES["bengali"] = "bn"  # Babel calls it Bangla.
_PUNCTUATION = str.maketrans("", "", string.punctuation)

_Text = Annotated[str, Field(pattern=r"\S")]


class _Answer(BaseModel):
    text: str
    answer_start: int


class _Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    question: _Text
    answers: list[_Answer] = Field(min_length=1)


class _Paragraph(BaseModel):
    context: _Text
    qas: list[_Question]


class _Article(BaseModel):
    paragraphs: list[_Paragraph]


class _File(BaseModel):
    data: list[_Article]


class Question(NamedTuple):
    id: str
    text: str
    passage: str
    answers: tuple[str, ...]
    span: Span | None
    """Where the first answer stands in the passage, which a translated one may not."""
    language: str
    is_translated: bool
    article: int


def read_questions(path: Path, is_translated: bool) -> list[Question]:
    text = read_text(path)
    try:
        file = _File.model_validate(json.loads(text))
    except ValidationError as error:
        raise InputError(f"{path} is not in SQuAD's format: {describe(error)}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if not (questions := list(_questions(file, path, is_translated))):
        raise InputError(f"{path} has no questions")
    return questions


def exact_match(guess: str, answers: tuple[str, ...]) -> float:
    return float(any(_words(guess) == _words(answer) for answer in answers))


def f1(guess: str, answers: tuple[str, ...]) -> float:
    guessed = Counter(_words(guess))
    return max(
        2 * (guessed & right).total() / max(guessed.total() + right.total(), 1)
        for right in (Counter(_words(answer)) for answer in answers)
    )


def _words(answer: str) -> list[str]:
    """As SQuAD 1.1's script has them, which XQuAD and TyDiQA-GoldP use for every language."""
    return re.sub(r"\b(a|an|the)\b", " ", answer.lower().translate(_PUNCTUATION)).split()


def _questions(file: _File, path: Path, is_translated: bool) -> Iterator[Question]:
    # XQuAD's language is in the file's name, as in xquad.de.json, and TyDiQA's starts each id.
    parts = reversed(re.split(r"[._-]", path.stem.lower()))
    named = next((part for part in parts if part in _CODES.values()), ENGLISH)
    for number, article in enumerate(file.data):
        for paragraph in article.paragraphs:
            for asked in paragraph.qas:
                yield Question(
                    asked.id,
                    asked.question.strip(),
                    paragraph.context,
                    tuple(answer.text for answer in asked.answers),
                    _locate(asked.answers[0], paragraph.context),
                    _CODES.get(asked.id.partition("-")[0].lower(), named),
                    is_translated,
                    number,
                )


def _locate(answer: _Answer, passage: str) -> Span | None:
    """The nearest occurrence, since published offsets are sometimes a little off."""
    found = re.finditer(f"(?=({re.escape(answer.text.strip())}))", passage)
    spans = (Span(*match.span(1)) for match in found if match[1])
    return min(spans, key=lambda span: abs(span.start - answer.answer_start), default=None)
