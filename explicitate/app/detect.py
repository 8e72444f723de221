"""`detect`."""

import typer

app = typer.Typer()
