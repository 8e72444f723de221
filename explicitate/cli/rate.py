"""`explicitate eval sheet`, `judge` and `ratings`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from explicitate.cli import INCOMPLETE, options
from explicitate.cli.display import count, notice
from explicitate.cli.grids import show_grid
from explicitate.cli.writing import writing
from explicitate.cli.xqb_options import BaseUrl, Model
from explicitate.core.errors import InputError

app = typer.Typer()

Sheet = Annotated[Path, Option("--output", "-o", help="The sheet to write.", metavar="CSV")]
KeyFile = Annotated[
    Path, Option(help="Which system wrote each gloss. Keep it from the raters.", metavar="JSON")
]


@app.command()
def sheet(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Runs saved by eval xqb.")],
    output: Sheet,
    key: KeyFile,
    limit: Annotated[int | None, Option(min=1, help="The most glosses of each system.")] = None,
    seed: Annotated[int, Option(help="For the sample and its order.")] = 0,
) -> None:
    """Write a blind, shuffled sheet on which to rate glosses: needed, right, fits."""
    from explicitate.eval.ratings.blinding import blind
    from explicitate.eval.ratings.sheet import write_sheet
    from explicitate.eval.saved import read_run

    if output.resolve() == key.resolve():
        raise InputError("the sheet and its key need a file each")
    rows, secret = blind([read_run(path) for path in runs], limit, seed)
    with writing(output, runs) as sheet_draft, writing(key, runs) as key_draft:
        write_sheet(rows, sheet_draft)
        key_draft.write_text(secret.model_dump_json(indent=1), encoding="utf-8")


@app.command()
def judge(
    context: typer.Context,
    blank: Annotated[Path, Argument(metavar="SHEET", help="A sheet from eval sheet.")],
    output: Sheet,
    model: Model = None,
    base_url: BaseUrl = None,
) -> None:
    """Have a model fill in a sheet. Every row is marked as model-labelled."""
    from explicitate.agents.evaluator.judge import judge
    from explicitate.eval.ratings.sheet import MODEL_LABEL, read_sheet, write_sheet
    from explicitate.llm.lazy import LazyModel

    rows = read_sheet(blank)
    if not rows or not all(row.readers and row.passage for row in rows):
        raise InputError(f"{blank} needs rows, each with its readers and passage")
    with writing(output, [blank]) as draft, closing(LazyModel(options.settings(context))) as rater:
        verdicts = judge([(row.readers, row.passage) for row in rows], rater)
        for row, verdict in zip(rows, verdicts, strict=True):
            row.ratings, row.rater = dict(verdict or {}), MODEL_LABEL + rater.name
        write_sheet(rows, draft)
    if unrated := sum(not row.ratings for row in rows):
        notice(f"{count(unrated, 'row')} got no usable reply from the model.", "yellow")
        raise typer.Exit(INCOMPLETE)


@app.command()
def ratings(
    sheets: Annotated[list[Path], Argument(metavar="SHEET...", help="Filled sheets, one a rater.")],
    key: KeyFile,
    as_json: Annotated[bool, Option("--json", help="Print an object for each panel.")] = False,
) -> None:
    """Each system's ratings, and how far the raters agree."""
    from explicitate.eval.ratings.blinding import Key
    from explicitate.eval.ratings.summary import summarise

    for panel in summarise(sheets, Key.read(key)):
        if as_json:
            print(panel.model_dump_json())
        else:
            show_grid(panel.rates_grid(), f"{panel.label} ({count(len(panel.raters), 'rater')})")
            show_grid(panel.agreement_grid())
