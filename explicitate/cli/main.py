"""The command line. Commands import what they need, so that `--help` answers at once."""

import atexit
import gc
import io
import logging
import sqlite3
import sys
from typing import Annotated

import typer

from explicitate.cli import (
    BAD_INPUT,
    chat,
    classifier,
    detect,
    display,
    evaluate,
    kb,
    rate,
    run,
    serve,
    study,
    translationese,
)
from explicitate.cli.display import notice
from explicitate.core.errors import ExplicitateError, InputError

app = typer.Typer(
    help="Add the background that a translation's new readers lack, with a source for every fact.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(run.app)
app.add_typer(chat.app)
app.add_typer(detect.app)
app.add_typer(classifier.app)
app.add_typer(serve.app)
app.add_typer(kb.app, name="kb")
app.add_typer(translationese.app, name="translationese")
evaluate.app.add_typer(study.app)
evaluate.app.add_typer(rate.app)
app.add_typer(evaluate.app, name="eval")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"explicitate {version('explicitate')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


app.command()(evaluate.compare)


def main() -> None:
    # Libraries and word lists are many objects that stay. By default, a short run would search
    # them for garbage again and again, and once more on its way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Whatever the locale, results hold any letter.
    log = logging.getLogger("explicitate")
    log.handlers = [display.Notices()]
    log.setLevel(logging.INFO)
    try:
        app()
    except (ExplicitateError, OSError, sqlite3.Error) as error:
        hint = " (is the disk full?)" if str(error) == "disk I/O error" else ""
        notice(f"error: {error}{hint}", "red")
        sys.exit(BAD_INPUT if isinstance(error, InputError) else 1)
