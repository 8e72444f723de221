"""One self-contained HTML page: no script, style or font comes from anywhere else."""

from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from explicitate.eval import tables as grids
from explicitate.eval.prefixes import pieces
from explicitate.eval.run import Run
from explicitate.eval.scoring import CURVE, Comparison, referee, title
from explicitate.eval.studies.study import Study

_TEMPLATES = Environment(
    loader=PackageLoader("explicitate.eval"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TICK_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
_MOST_TICKS = 7


def render(
    runs: Sequence[Run], tables: Sequence[Sequence[Comparison]], studies: Sequence[Study]
) -> str:
    names = dict.fromkeys(row.name for table in tables for row in table)
    return _TEMPLATES.get_template("report.html").render(
        studies=studies,
        runs=runs,
        tables=tables,
        grids=grids,
        title=title,
        curve=CURVE,
        ticks=_ticks(tables),
        colours={name: index for index, name in enumerate(names)},
        questions=[_questions(run) for run in runs],
    )


def _ticks(tables: Sequence[Sequence[Comparison]]) -> list[float]:
    """One axis for all gains, with zero on it, so that tables can be compared by eye."""
    gains = [row.gain[m] for table in tables for row in table for m in ("ew_averaged", "leak_free")]
    ends = [0.0, *(end for gain in gains if gain for end in (gain.low, gain.high))]
    step = next(s for s in _TICK_STEPS if max(ends) - min(ends) <= s * (_MOST_TICKS - 2))
    return [n * step for n in range(int(min(ends) // step), int(max(ends) // step) + 2)]


def _questions(run: Run) -> dict[str, Any]:
    """What the browser shows. It is drawn by script, as markup for it all would be megabytes."""
    judge = referee(run)
    questions = []
    for index, item in enumerate(run.items):
        versions = [
            {
                "name": trial.name,
                "pieces": list(pieces(item.text, reading.changes, len(item.text))),
                "leaks": any(change.leaks for change in reading.changes),
                "score": round(judge.measure(item, reading.guesses).ew_averaged, 3),
                "buzz": judge.buzz(reading.guesses),
                "guesses": [
                    (guess.text, round(guess.confidence, 2), judge.is_right(item, guess))
                    for guess in reading.guesses
                ],
            }
            for trial in (run.baseline, *run.trials)
            if (reading := trial.readings[index]).changes or trial is run.baseline
        ]
        shares = [round(share * 100) for share in item.shares]
        questions.append(
            {"id": item.id, "answer": item.answer.title, "shares": shares, "versions": versions}
        )
    return {"title": title(run), "questions": questions}
