"""Reading what `eval` saved."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from explicitate.core.errors import InputError, describe
from explicitate.core.files import read_text
from explicitate.eval import run
from explicitate.eval.run import Run
from explicitate.eval.studies import study
from explicitate.eval.studies.study import Study


class _Header(BaseModel):
    format: int
    corpus: str | None = None


def read_saved(path: Path) -> Run | Study:
    text = read_text(path)
    try:
        header = _Header.model_validate_json(text)
        if header.format > (study if header.corpus else run).FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer explicitate: please upgrade")
        return (Study if header.corpus else Run).model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"{path} is not a run of `eval`: {describe(error)}") from None


def read_run(path: Path) -> Run:
    saved = read_saved(path)
    if isinstance(saved, Study):
        raise InputError(f"{path} is a study of {saved.corpus}, not a run of `eval xqb`")
    return saved
