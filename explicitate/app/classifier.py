"""`mine` and `train`."""

import typer

app = typer.Typer()
