"""The command line. Commands import what they need, so that `--help` answers at once."""

import io
import json
import logging
import sqlite3
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from explicitate.app import BAD_INPUT, INCOMPLETE, classifier, detect, display, evaluate, kb, options, rate
from explicitate.app.display import count, notice
from explicitate.core.errors import ExplicitateError, InputError
from explicitate.core.taxonomy import SkipReason

if TYPE_CHECKING:
    from explicitate.api import Explicitator
    from explicitate.batch.run import Summary
    from explicitate.core.result import Result


app = typer.Typer(
    help="Add the background that a translation's new readers lack, with a source for every fact.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(detect.app)
app.add_typer(classifier.app)
app.add_typer(kb.app, name="kb")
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


@app.command()
def text(
    context: typer.Context,
    translation: Annotated[
        str | None, typer.Argument(help="The translated passage, or - for standard input.")
    ] = None,
    source: Annotated[
        str,
        typer.Option(help="The original passage. Alone, it is translated first.", metavar="TEXT"),
    ] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result.")] = False,
    trace: options.Trace = False,
    source_locale: options.From = None,
    audience: options.Audience = None,
    profile: options.Profile = None,
    length: options.GlossLength = None,
    placement: options.GlossPlacement = None,
    system: options.System = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    cache: options.Cache = None,
    online: options.Online = None,
    glossary: options.Glossary = None,
    knowledge: options.Knowledge = None,
) -> None:
    """Explicitate one passage."""
    if translation is None and not source:
        raise InputError('give a passage: explicitate text "..."')
    if translation == "-":
        translation = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    with _explicitator(context) as explicitator:
        from explicitate.batch.run import Summary

        result = explicitator.text(translation or "", source=source)
        if as_json:
            print(json.dumps(result.record(), ensure_ascii=False), flush=True)
        else:
            display.show_text(result)
            display.show_sources(result)
        if trace:
            display.show_trace(result)
        summary = Summary()
        summary.add(result)
        _finish(summary, explicitator)


@app.command()
def run(
    context: typer.Context,
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A .jsonl, .tsv, .csv or .txt file.")
    ],
    target: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="The file to write.")
    ],
    trace: options.Trace = False,
    source_locale: options.From = None,
    audience: options.Audience = None,
    profile: options.Profile = None,
    length: options.GlossLength = None,
    placement: options.GlossPlacement = None,
    system: options.System = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    cache: options.Cache = None,
    online: options.Online = None,
    glossary: options.Glossary = None,
    knowledge: options.Knowledge = None,
) -> None:
    """Explicitate a file. The format follows the extension."""
    from rich.progress import MofNCompleteColumn, Progress

    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=display.err,
        transient=True,
        disable=not display.err.is_terminal,
    )
    task = progress.add_task(source.name.replace("[", "("), total=None)

    def on_result(result: "Result") -> None:
        progress.advance(task)
        if trace:
            display.show_trace(result)

    with _explicitator(context) as explicitator:
        with progress:
            summary = explicitator.run_file(
                source, target, lambda total: progress.update(task, total=total), on_result
            )
        skips = ", ".join(f"{n:,} {reason}" for reason, n in summary.skipped.most_common())
        notice(f"{target}: {count(summary.edits, 'edit')} in {count(summary.segments, 'segment')}.")
        if skips:
            notice(f"Names left alone: {skips}.")
        _finish(summary, explicitator)


app.command()(evaluate.compare)


def _explicitator(context: typer.Context) -> "Explicitator":
    from explicitate.app.consent import with_consent

    settings = with_consent(options.settings(context))
    from explicitate.api import Explicitator

    return Explicitator(settings)


def _finish(summary: "Summary", explicitator: "Explicitator") -> None:
    """Say what was withheld or failed, and exit accordingly."""
    knowledge = explicitator.knowledge
    if knowledge.withheld and explicitator.settings.online is None:
        names = count(len(knowledge.withheld), "name")
        notice(f"Used local knowledge only; --online would look up {names} on Wikimedia.")
    for number, noun, problem in (
        (len(knowledge.failed), "name", "could not be looked up on Wikimedia"),
        (summary.skipped[SkipReason.MODEL_FAILED], "name", "got no usable reply from the model"),
        (summary.errors, "segment", "could not be processed"),
    ):
        if number:
            notice(f"{count(number, noun)} {problem}.", "yellow")
    if knowledge.failed or not summary.complete:
        raise typer.Exit(INCOMPLETE)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Whatever the locale, results hold any letter.
    log = logging.getLogger("explicitate")
    log.handlers = [display.Notices()]
    log.setLevel(logging.INFO)
    try:
        app()
    except (ExplicitateError, OSError, sqlite3.Error) as error:
        notice(f"error: {error}", "red")
        sys.exit(BAD_INPUT if isinstance(error, InputError) else 1)
