"""`detect`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from explicitate.cli import options

app = typer.Typer()


class DetectorName(StrEnum):
    AGENT = "agent"
    CLASSIFIER = "classifier"


@app.command()
@options.shared(options.LAYOUT)
def detect(
    context: typer.Context,
    path: Annotated[
        Path, Argument(metavar="IN", help="Rows with source and translation, as mine writes them.")
    ],
    target: Annotated[
        Path, Option("--output", "-o", metavar="OUT", help="The file to write, in IN's format.")
    ],
    translation: Annotated[
        Path | None, Argument(help="IN's translation, line for line, if IN is a text file.")
    ] = None,
    detector: Annotated[
        DetectorName,
        Option(
            "--system",
            help="classifier needs no language model.",
            case_sensitive=False,
        ),
    ] = DetectorName.AGENT,
    classifier: Annotated[
        Path | None,
        Option(help="A model that train wrote, in place of the bundled one.", metavar="DIR"),
    ] = None,
    wanted: Annotated[
        str, Option("--types", help="The kinds to find, as in ENT-DESC,MEAS-CONV.", metavar="LIST")
    ] = "all",
    petra: Annotated[
        bool, Option("--petra", help="Write the positives as a .tsv corpus in PETra's format.")
    ] = False,
    source_locale: options.From = None,
    audience: options.Audience = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    cache: options.Cache = None,
    online: options.Online = None,
    knowledge: options.Knowledge = None,
) -> None:
    """Find what translators made explicit, with its spans and types."""
    from explicitate.cli.detecting import detect_file

    choice = {"system": detector, "classifier": classifier, "types": wanted}
    layout = options.layout(context)
    if translation:
        path, layout = translation, replace(layout, source_file=path)
    detect_file(path, layout, target, options.settings(context), choice, petra)
