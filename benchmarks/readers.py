"""Score the agent on the third of the readers' set that nothing was fitted or tuned on.

    python -m benchmarks.readers DATA [PLOT.png]

DATA holds `readers/` and `data/`. With PLOT, the two thresholds are moved too, which takes longer.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from runpy import run_path
from typing import Any
from unittest.mock import patch

from explicitate import Explicitator
from explicitate.core.settings import Settings
from explicitate.llm.lazy import LazyModel
from explicitate.pipeline import findings
from fitting.corpus import is_held_out

Row = dict[str, Any]

_NEEDS = (0.15, 0.4, 0.6, 0.8)
_LINKS = (0.4, 0.6, 0.85, 0.95)


class Scoreboard:
    def __init__(self, data: Path) -> None:
        self._readers = data / "readers"
        self._scorer = run_path(str(self._readers / "score.py"))
        thin, model = [data / "data" / "knowledge.jsonl.gz"], LazyModel(Settings.load())
        packs = {"full": [*thin, self._readers / "entries.jsonl"], "thin": thin}
        self._agents = {
            name: Explicitator(language_model=model, knowledge=own, online=False)
            for name, own in packs.items()
        }

    def run(self, name: str, knowledge: str) -> list[Row]:
        lines = (self._readers / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        rows = [row for row in map(json.loads, lines) if is_held_out(row["doc"])]
        given = [{k: v for k, v in row.items() if k not in {"marks", "genre"}} for row in rows]
        results = self._agents[knowledge].run(given)
        return [row | result.record() for row, result in zip(rows, results, strict=True)]

    def figures(self, rows: list[Row]) -> dict[str, float]:
        return self._scorer["figures"](list(self._scorer["verdicts"](rows)))

    def table(self, knowledge: str) -> Iterator[str]:
        rows = self.run("documents", knowledge)
        groups = {"all": rows}
        for row in rows:
            is_english = row["audience"].startswith("en")
            for group in (row["genre"], "English readers" if is_english else "other readers"):
                groups.setdefault(group, []).append(row)
        for group, own in groups.items():
            f = self.figures(own)
            yield (
                f"| {knowledge}, {group} | {f['glosses']} | {f['wrong']:.1%} | {f['needless']:.0%} "
                f"| {f['recall']:.0%} of {f['must']} |"
            )

    def links(self) -> str:
        """A gloss on words that the people who linked the set left unmarked cannot be judged."""
        verdicts = [
            any(edit["entity"] in mark["entities"] for mark in under)
            for row in self.run("linking", "thin")
            for edit in row["edits"]
            if "entity" in edit
            and (under := [m for m in row["marks"] if self._scorer["overlaps"](edit, m)])
        ]
        return f"{verdicts.count(False)} of {len(verdicts)} links that became glosses are wrong."

    def plot(self, path: str) -> None:
        from matplotlib import pyplot, ticker

        figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
        sweeps = [("WANTED", "need", "needless", _NEEDS), ("LIKELY", "link", "wrong", _LINKS)]
        for panel, (constant, score, error, values) in zip(panels, sweeps, strict=True):
            default, points = getattr(findings, constant), {}
            for value in sorted({*values, default}):
                with patch.object(findings, constant, value):
                    f = self.figures(self.run("documents", "full"))
                points[value] = f[error], f["recall"]
                panel.annotate(value, points[value], (6, -10), textcoords="offset points")
            panel.plot(*zip(*points.values(), strict=True), marker=".")
            panel.plot(*points[default], "o", label="default")
            panel.set(title=f"As the {score} threshold moves", xlabel=f"Glosses that are {error}")
            for axis in (panel.xaxis, panel.yaxis):
                axis.set_major_formatter(ticker.PercentFormatter(1))
        panels[0].set_ylabel("Needed glosses made")
        panels[0].legend(loc="lower right")
        figure.savefig(path, dpi=110)


def main(data: str, plot: str | None = None) -> None:
    board = Scoreboard(Path(data))
    print("| Knowledge, text | Glosses | Wrong | Needless | `must` made |\n|---|--:|--:|--:|--:|")
    print(*board.table("full"), *board.table("thin"), board.links(), sep="\n", flush=True)
    if plot:
        board.plot(plot)


if __name__ == "__main__":
    main(*sys.argv[1:])
