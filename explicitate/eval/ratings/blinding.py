"""From runs to shuffled rows, and the key that says who wrote each."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from explicitate.core.errors import InputError, describe
from explicitate.core.files import read_text
from explicitate.core.locale import Locale
from explicitate.eval.prefixes import Change, pieces
from explicitate.eval.provenance import digest
from explicitate.eval.ratings.sheet import Row
from explicitate.eval.run import Run, Trial
from explicitate.eval.scoring import title

_CONTEXT_WORDS = 20


class Key(BaseModel):
    format: Literal[1] = 1
    systems: dict[str, list[str]]
    """By item. A gloss that several systems wrote is rated once."""

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(path))
        except ValidationError as error:
            raise InputError(f"{path} is not a key of `eval sheet`: {describe(error)}") from None


def blind(runs: Sequence[Run], limit: int | None, seed: int) -> tuple[list[Row], Key]:
    """At most `limit` glosses of each system."""
    rng = random.Random(seed)
    rows: dict[str, Row] = {}
    systems = defaultdict(list)
    for run in runs:
        readers = Locale(run.signature.task).language_name
        for trial in run.trials:
            passages = list(dict.fromkeys(_passages(run, trial)))
            rng.shuffle(passages)
            for passage in passages[:limit]:
                # The letter keeps a spreadsheet from taking it for a number.
                item = f"g{digest(passage.encode())}"
                rows[item] = Row(item, readers, passage)
                systems[item].append(f"{trial.name} · {title(run)}")
    if not rows:
        raise InputError("these runs have no gloss to rate")
    return rng.sample(list(rows.values()), len(rows)), Key(systems=systems)


def _passages(run: Run, trial: Trial) -> Iterator[str]:
    for item, reading in zip(run.items, trial.readings, strict=True):
        for change in reading.changes:
            if change.added_words(item.text):
                yield _passage(item.text, change)


def _passage(text: str, change: Change) -> str:
    """One gloss, marked, among the words around it. Other glosses would betray the system."""
    (left, _), *middle, (right, _) = pieces(text, [change], len(text))
    marked = "".join(f"⟦{piece}⟧" if added and piece else piece for piece, added in middle)
    before = " ".join(left.split(" ")[-_CONTEXT_WORDS:])
    after = " ".join(right.split(" ")[:_CONTEXT_WORDS])
    return f"{'…' * (before != left)}{before}{marked}{after}{'…' * (after != right)}"
