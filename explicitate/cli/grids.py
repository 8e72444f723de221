"""Tables in the terminal. In a pipe they are Markdown, and never wrapped."""

import json
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from explicitate.cli.display import notice, out

if TYPE_CHECKING:
    from explicitate.eval.studies.study import Study
    from explicitate.eval.tables import Grid

_UNWRAPPED = 1000


def show_grid(grid: "Grid", heading: str | None = None) -> None:
    if not grid.rows:
        return
    console = out if out.is_terminal else Console(width=_UNWRAPPED)
    first, *numbers = grid.header
    table = Table(
        Column(first, overflow="fold"),
        *(Column(name, justify="right", overflow="fold") for name in numbers),
        box=box.SIMPLE_HEAD if out.is_terminal else box.MARKDOWN,
    )
    for row in grid.rows:
        table.add_row(*map(Text, row))
    if heading:
        console.print(Text(heading, "bold"))
    console.print(table, soft_wrap=False)


def show_study(study: "Study", as_json: bool) -> None:
    from explicitate.eval.tables import INCOMPLETE_STUDY, of_table

    for table in study.tables:
        if as_json:
            about = {"corpus": study.corpus, "table": table.title}
            for row in table.model_dump()["rows"]:
                print(json.dumps(about | row, ensure_ascii=False))
        else:
            show_grid(of_table(table), f"{study.corpus}: {table.title} [95% interval]")
        if table.note:
            (notice if as_json else out.print)(f"{table.note}\n")
    if not as_json:
        print(study.signature)
    if not study.complete:
        notice(INCOMPLETE_STUDY, "yellow")
