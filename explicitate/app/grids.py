"""Tables in the terminal. In a pipe they are Markdown, and never wrapped."""

from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from explicitate.app.display import out

if TYPE_CHECKING:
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
