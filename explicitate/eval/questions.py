"""XQB (Han et al. 2022): quiz bowl questions in Spanish and Polish, with English translations."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from explicitate.core.errors import InputError, describe
from explicitate.core.files import read_text
from explicitate.eval.choices import Split, sample
from explicitate.eval.downloads import Pinned

_simqa = partial(Pinned, "h-j-han/simqa", "36daad363b10bf461dab63cf1d94a17d69744abf")
SETS = {
    "es": _simqa(
        "xqb/xqb_es.json", "ac1aabb279acc9ec7caec55d02b1aae33ac2263c8758a02081ea8c0e7b46000b"
    ),
    "pl": _simqa(
        "xqb/xqb_pl.json", "b0b3e45221185ca10939a8960524089f00d56feda431fa2dadee4f1e9b2edb01"
    ),
}

_Text = Annotated[str, Field(pattern=r"\w")]


class Question(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    xqb_id: str
    source: _Text
    reference: _Text
    target_page: _Text

    def text(self, language: str) -> str:
        return self.reference if language == "en" else self.source


class _File(BaseModel):
    questions: list[Question] = Field(min_length=1)


def locate(lang: str, data: Path | None, home: Path) -> Path:
    return SETS[lang].locate(data, home)


def read_questions(path: Path) -> list[Question]:
    try:
        questions = _File.model_validate_json(read_text(path)).questions
    except ValidationError as error:
        raise InputError(f"{path} is not an XQB set: {describe(error)}") from None
    if len({question.xqb_id for question in questions}) < len(questions):
        raise InputError(f"{path} has two questions with the same xqb_id")
    return questions


def select(
    questions: Sequence[Question], split: Split, limit: int | None, seed: int
) -> list[Question]:
    """One half of the set or all of it, then a sample."""
    part = [question for question in questions if split.holds(question.xqb_id)]
    if not part:
        raise InputError(f"no question falls in the {split} split")
    return sample(part, lambda question: question.xqb_id, limit, seed)
