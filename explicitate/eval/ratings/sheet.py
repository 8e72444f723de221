"""The rating sheet, as CSV. Nothing on it tells which system wrote a gloss."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from explicitate.core.errors import InputError
from explicitate.core.table import column_key, read_table
from explicitate.formats.table import inert

QUESTIONS = ("needed", "right", "fits")
MODEL_LABEL = "model-labelled: "

_COLUMNS = ("item", "readers", "passage", *QUESTIONS, "rater")
_ANSWERS = {
    **dict.fromkeys(["yes", "y", "1", "1.0", "true"], True),
    **dict.fromkeys(["no", "n", "0", "0.0", "false"], False),
}


@dataclass(slots=True)
class Row:
    item: str
    readers: str
    passage: str
    ratings: dict[str, bool] = field(default_factory=dict)
    """By question; one that was left blank is absent."""
    rater: str = ""


def write_sheet(rows: Iterable[Row], path: Path) -> None:
    # Without the byte-order mark, Excel misreads UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        for row in rows:
            answers = [{True: "yes", False: "no", None: ""}[row.ratings.get(q)] for q in QUESTIONS]
            writer.writerow(map(inert, [row.item, row.readers, row.passage, *answers, row.rater]))


def read_sheet(path: Path) -> list[Row]:
    table = read_table(path, ("item", *QUESTIONS))
    if absent := [
        name for name in ("item", *QUESTIONS) if name not in map(column_key, table.header)
    ]:
        raise InputError(f"{path} has no column named {absent[0]}")
    rows = []
    for line, cells in table.rows:
        record = {name: cell.strip() for name, cell in table.record(cells).items()}
        answers = {question: record[question] for question in QUESTIONS if record[question]}
        for question, answer in answers.items():
            if answer.casefold() not in _ANSWERS:
                raise InputError(f"{path}, line {line}: {question} is {answer!r}: write yes or no")
        if answers and not record["item"]:
            raise InputError(f"{path}, line {line}: ratings without an item")
        if record["item"] and (answers or record.get("passage")):
            rows.append(
                Row(
                    item=record["item"].casefold(),
                    readers=record.get("readers", ""),
                    passage=record.get("passage", ""),
                    ratings={q: _ANSWERS[answer.casefold()] for q, answer in answers.items()},
                    rater=record.get("rater", ""),
                )
            )
    return rows
