"""`mine` and `train`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from explicitate.classifier.choices import LABEL_COLUMN, PAPER_SCHEDULE, PAPERS, Filter, Schedule
from explicitate.classifier.recipes import Recipe
from explicitate.cli import INCOMPLETE, options
from explicitate.core.errors import InputError

app = typer.Typer()

_ROUNDS = "Active learning"

Filters = Annotated[
    list[Filter] | None,
    Option(
        "--filter",
        help="Keep the pairs that pass this filter; may be repeated.",
        show_default="pragextra or han",
        case_sensitive=False,
    ),
]
Eflomal = Annotated[
    bool, Option("--eflomal", help="A word is unaligned only if eflomal agrees (an extra).")
]


def _count(help: str, least: int = 0) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(
        min=least, help=help, metavar="N", rich_help_panel=_ROUNDS
    )
    return option


@app.command()
@options.shared(options.LAYOUT)
def mine(
    context: typer.Context,
    files: Annotated[
        list[Path],
        Argument(
            metavar="IN | SOURCE TRANSLATION",
            help="A .jsonl, .tsv, .csv or .parquet file, or two text files, line for line.",
        ),
    ],
    target: Annotated[
        Path, Option("--output", "-o", metavar="OUT", help="The .jsonl file to write.")
    ],
    filters: Filters = None,
    eflomal: Eflomal = False,
    keep_all: Annotated[
        bool, Option("--all", help="Also write the pairs that have no candidate.")
    ] = False,
    spacy_pipeline: Annotated[
        str | None,
        Option(help="The trained spaCy pipeline.", show_default="one installed", metavar="NAME"),
    ] = None,
    source_locale: options.From = None,
    audience: options.Audience = None,
    online: options.Online = None,
    knowledge: options.Knowledge = None,
) -> None:
    """Find the pairs of a bitext in which the translator may have explained something."""
    from explicitate.cli.consent import with_consent
    from explicitate.cli.mining import mine_file

    layout = options.layout(context)
    if len(files) + bool(layout.source_file) > 2:
        raise InputError("give one file of rows, or a source and its translation")
    if len(files) == 2:
        layout = replace(layout, source_file=files[0])
    chosen, settings = filters or PAPERS, options.settings(context)
    if Filter.HAN in chosen:
        settings = with_consent(settings)
    mine_file(files[-1], layout, target, chosen, settings, eflomal=eflomal, keep_all=keep_all)


@app.command()
@options.shared(options.LAYOUT)
def train(
    context: typer.Context,
    path: Annotated[
        Path,
        Argument(metavar="IN", help="Rows with source, translation and, where known, label."),
    ],
    folder: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="Where the model and your labels go.")
    ],
    recipe: Annotated[
        Recipe,
        Option(
            help="fast: a head on frozen mBERT. paper: fine-tune mBERT for 10 epochs.",
            case_sensitive=False,
        ),
    ] = Recipe.FAST,
    test: Annotated[
        Path | None, Option(help="Labelled rows on which to score each round.", metavar="FILE")
    ] = None,
    ask: Annotated[
        bool, Option(help="Ask for labels, or just learn from those that there are.")
    ] = True,
    simulate: Annotated[
        bool, Option("--simulate", help="Hide IN's labels, and let them answer instead of you.")
    ] = False,
    label_column: Annotated[
        str,
        Option(
            help="The column with TRUE, FALSE or DISCARD.", metavar="NAME", rich_help_panel="Rows"
        ),
    ] = LABEL_COLUMN,
    seed: Annotated[
        int, Option(min=0, max=2**32 - 1, help="For all that is random.", metavar="N")
    ] = 0,
    pool_size: Annotated[int, _count("The most unlabelled rows to choose from.", 1)] = 5000,
    seed_size: Annotated[
        int, _count("Labels to start from, if IN has none.", 2)
    ] = PAPER_SCHEDULE.seed_size,
    rounds: Annotated[int, _count("Rounds that mix five strategies.")] = PAPER_SCHEDULE.rounds,
    queries: Annotated[int, _count("Labels in each of those.", 1)] = PAPER_SCHEDULE.queries,
    uncertainty_rounds: Annotated[
        int, _count("Rounds on the most doubtful pairs.")
    ] = PAPER_SCHEDULE.uncertainty_rounds,
    uncertainty_queries: Annotated[
        int, _count("Labels in each of those.", 1)
    ] = PAPER_SCHEDULE.uncertainty_queries,
) -> None:
    """Train the pair classifier by active learning. Run it again to resume."""
    from explicitate.cli.training import Training, read_pool
    from explicitate.formats.base import Defaults

    defaults = Defaults.of(options.settings(context), options.layout(context))
    pool = read_pool(path, defaults, label_column, pool_size if ask else 0)
    held_out = read_pool(test, defaults, label_column) if test else None
    schedule = Schedule(seed_size, rounds, queries, uncertainty_rounds, uncertainty_queries)
    training = Training(
        folder, recipe, defaults.settings, schedule, seed, held_out.labels if held_out else None
    )
    if simulate:
        training.simulate(pool.labels)
    else:
        training.interact(pool.labels, pool.unlabelled)
    if pool.has_bad_rows or (held_out and held_out.has_bad_rows):
        raise typer.Exit(INCOMPLETE)
