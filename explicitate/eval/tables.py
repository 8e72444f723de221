"""Comparisons as rows of text, for the terminal and the report alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicitate.eval.run import Cost, Run
from explicitate.eval.scoring import Comparison, Contrast, Gain, title
from explicitate.eval.studies.study import Cell, Estimate, Table

LABELS = {
    "ew": "EW",
    "ew_averaged": "Averaged EW",
    "ewo": "EWO",
    "accuracy": "Accuracy",
    "logprob": "Log-prob.",
}
BLANK = "–"
INCOMPLETE_STUDY = "A look-up or the model failed on some pairs; the scores still cover them all."


class Grid(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def number(value: float | None, style: str = ".3f") -> str:
    return BLANK if value is None else format(value, style)


def gain(value: Gain | None) -> str:
    return f"{value.value:+z.3f} [{value.low:+z.3f}, {value.high:+z.3f}]" if value else BLANK


def of_table(table: Table) -> Grid:
    def text(cell: Cell) -> str:
        if isinstance(cell, Estimate):
            return f"{cell.value:z.3f} [{cell.low:z.2f}, {cell.high:z.2f}]"
        return cell if isinstance(cell, str) else number(cell, ",")

    header = [name for name in table.rows[0] if any(row[name] is not None for row in table.rows)]
    return Grid(header, [[text(row[name]) for name in header] for row in table.rows])


def scores(table: Sequence[Comparison]) -> Grid:
    """The rates, under the baseline's, and the gain in averaged EW."""
    header = ["System", *LABELS.values(), "Gain", "Leak-free gain"]
    rows = [
        [f"baseline ({table[0].against})", *map(number, table[0].baseline.values()), BLANK, BLANK]
    ]
    for row in table:
        gains = gain(row.gain["ew_averaged"]), gain(row.gain["leak_free"])
        rows.append([row.name, *map(number, row.system.values()), *gains])
    return Grid(header, rows)


def glosses(table: Sequence[Comparison]) -> Grid:
    header = ["System", "Glosses", "Words added", "Words a gloss", "Leaking", "Edited questions"]
    rows = [
        [
            row.name,
            f"{row.glosses.count:,}",
            f"{row.glosses.added_words:,}",
            number(row.glosses.words_per_gloss, ".1f"),
            number(row.glosses.leak_share, ".0%"),
            str(row.edited.n if row.edited else 0),
            gain(row.edited.gain["leak_free"] if row.edited else None),
        ]
        for row in table
    ]
    return Grid([*header, "Leak-free gain on them"], rows)


def translationese(table: Sequence[Comparison]) -> Grid:
    header = ["System", "Edited questions", "Translationese before", "After", "Shift"]
    rows = [
        [row.name, str(own.n), number(own.baseline), number(own.system), gain(own.shift)]
        for row in table
        if (own := row.translationese)
    ]
    return Grid(header, rows)


def gains(table: Sequence[Comparison], leak_free: bool) -> Grid:
    """The gain in every measure."""
    views: list[Contrast] = [row.leak_free if leak_free else row for row in table]
    rows = [
        [row.name, *(gain(view.gain[measure]) for measure in LABELS)]
        for row, view in zip(table, views, strict=True)
    ]
    return Grid(["System", *LABELS.values()], rows)


def costs(runs: Sequence[Run]) -> Grid:
    def cells(cost: Cost, n: int) -> list[str]:
        counts = cost.requests, cost.cached, cost.tokens_read, cost.tokens_written
        return [f"{cost.seconds:,.1f}", f"{cost.seconds / n:.2f}", *(f"{c:,}" for c in counts)]

    header = ["Work", "Seconds", "Per question", "Requests", "From cache", "Tokens read", "Written"]
    rows = [
        [f"{name} · {title(run)}", *cells(cost, len(run.items))]
        for run in runs
        for name, cost in [*((t.name, t.cost) for t in run.trials), ("guesser", run.guessing)]
        if cost
    ]
    return Grid(header, rows)


def caveats(table: Sequence[Comparison]) -> Iterator[str]:
    for row in table:
        if row.missing:
            yield f"{row.name} lacks {row.missing} of {row.n} questions, which count as unedited."
        if row.failed:
            yield f"{row.name}: a look-up or the model failed on {row.failed} of {row.n} questions."
        if row.cost and row.cost.cached:
            yield f"{row.name} had replies from the cache, so its cost is understated."
