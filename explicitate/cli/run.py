"""The main job: `text` for one passage, and `run` for a file."""

import json
import sys
from collections import Counter
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from explicitate.cli import INCOMPLETE, display, options
from explicitate.cli.display import count, notice
from explicitate.core.errors import InputError
from explicitate.core.taxonomy import SkipReason

if TYPE_CHECKING:
    from explicitate.batch.summary import Summary
    from explicitate.core.result import Result
    from explicitate.core.settings import Settings

app = typer.Typer()


@app.command()
@options.shared(options.SETTINGS)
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
) -> None:
    """Explicitate one passage."""
    if translation is None and not source:
        raise InputError('give a passage: explicitate text "..."')
    if translation == "-":
        translation = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    with options.explicitator(context) as explicitator:
        from explicitate.batch.summary import Summary

        result = explicitator.text(translation or "", source=source)
        if as_json:
            print(json.dumps(result.record(), ensure_ascii=False), flush=True)
        else:
            display.show_text(result)
            display.show_sources(result)
        if trace:
            display.show_trace(result)
        withheld, failed = explicitator.knowledge.take_unfetched()
        summary = Summary(withheld_names=len(withheld), failed_names=len(failed))
        summary.add(result)
        _finish(summary, explicitator.settings)


@app.command()
@options.shared(options.SETTINGS, options.LAYOUT, options.SUBTITLES)
def run(
    context: typer.Context,
    source: Annotated[
        Path,
        typer.Argument(metavar="IN", help="Text, subtitles, a document, a CAT file or rows."),
    ],
    target: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="The file to write.")
    ],
    report: Annotated[
        Path | None, typer.Option(help="Also write a page for review.", metavar="FILE.html")
    ] = None,
    trace: options.Trace = False,
    ray: Annotated[
        str | None,
        typer.Option(help="Run on Ray: auto, local or HOST:PORT.", metavar="ADDRESS"),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(help="How many workers Ray starts.", min=1, metavar="N")
    ] = None,
    one_document: Annotated[
        bool,
        typer.Option(
            "--one-document", help="Explain a name once in all the rows.", rich_help_panel="Rows"
        ),
    ] = False,
) -> None:
    """Explicitate a file. The format follows the extension, and a stopped run resumes."""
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

    layout = options.layout(context)
    with options.explicitator(context) as explicitator, progress:
        summary = explicitator.run_file(
            source,
            target,
            lambda total: progress.update(task, total=total),
            on_result,
            columns=layout.columns,
            source_file=layout.source_file,
            one_document=one_document,
            report=report,
            ray=ray,
            workers=workers,
        )
    _show(summary, target)
    _finish(summary, explicitator.settings)


def _show(summary: "Summary", target: Path) -> None:
    work = f"{count(summary.edits, 'edit')} in {count(summary.segments, 'segment')}"
    notice(f"{target}: {work}. Time: {timedelta(seconds=round(summary.seconds))}.")
    if summary.types:
        notice(f"Edits: {_listed(summary.types)}.")
    if summary.skipped:
        notice(f"Left alone: {_listed(summary.skipped)}.")
    if (usage := summary.usage).requests:
        tokens = f"{count(usage.tokens_read, 'token')} read, {usage.tokens_written:,} written"
        notice(f"Model: {count(usage.requests, 'request')}, {tokens}.")


def _listed(counts: Counter[Any]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.most_common())


def _finish(summary: "Summary", settings: "Settings") -> None:
    """Say what is missing, was withheld or failed, and exit accordingly."""
    if summary.unsourced:
        names = ", ".join(f"{one.name} ({one.reason})" for one in summary.unsourced)
        notice(f"Needed but without a source, most needed first: {names}.")
    if summary.withheld_names and settings.online is None:
        names = count(summary.withheld_names, "name")
        notice(f"Used local knowledge only; --online would look up {names} on Wikimedia.")
    for number, noun, problem in (
        (summary.failed_names, "name", "could not be looked up on Wikimedia"),
        (summary.skipped[SkipReason.MODEL_FAILED], "name", "got no usable reply from the model"),
        (summary.errors, "segment", "could not be processed"),
    ):
        if number:
            notice(f"{count(number, noun)} {problem}.", "yellow")
    for problem in summary.problems:
        notice(f"  {problem}", "yellow")
    if more := summary.errors - len(summary.problems):
        notice(f"  and {more:,} more", "yellow")
    if not summary.complete:
        raise typer.Exit(INCOMPLETE)
