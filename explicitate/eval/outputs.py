"""Anyone's explicitations, as JSON Lines."""

import logging
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from explicitate.agents.plain import diff
from explicitate.core.errors import InputError, describe
from explicitate.core.files import read_text, split_lines
from explicitate.core.result import Edit, apply_edits

log = logging.getLogger(__name__)


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    translation: str
    text: str | None = None
    edits: list[Edit] | None = None


def read_outputs(path: Path, texts: Mapping[str, str]) -> dict[str, list[Edit]]:
    """The edits to each question that the file covers. `texts` are the questions, by id."""
    outputs: dict[str, list[Edit]] = {}
    strangers = 0
    for where, row in _rows(path):
        if row.id in outputs:
            raise InputError(f"{where}: a second row for question {row.id}")
        if row.id not in texts:
            strangers += 1
        elif row.translation != texts[row.id]:
            pairs = enumerate(zip_longest(row.translation, texts[row.id]), 1)
            at = next(place for place, (theirs, ours) in pairs if theirs != ours)
            raise InputError(
                f"{where}: translation is not the text of question {row.id} from character {at}; "
                "are --lang and --task those of the file?"
            )
        else:
            outputs[row.id] = _edits(row, where)
    if not outputs:
        raise InputError(f"{path} has no row whose id is a question of this set")
    if strangers:
        log.warning("%s: left out the rows that are not in this set (%d).", path, strangers)
    return outputs


def _rows(path: Path) -> Iterator[tuple[str, _Row]]:
    for number, line in enumerate(split_lines(read_text(path)), 1):
        where = f"{path}, line {number}"
        if line.strip():
            try:
                yield where, _Row.model_validate_json(line)
            except ValidationError as error:
                raise InputError(f"{where}: {describe(error)}") from None


def _edits(row: _Row, where: str) -> list[Edit]:
    if row.edits is None:
        if row.text is None:
            raise InputError(f"{where}: a row needs edits or text")
        return diff(row.translation, row.text)
    try:
        text = apply_edits(row.translation, row.edits)
    except ValueError as error:
        raise InputError(f"{where}: {error}") from None
    if row.text not in {None, text}:
        raise InputError(f"{where}: applying the edits to translation does not give text")
    return row.edits
