"""`explicitate eval wikiexpl` and `eval petra`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from explicitate.cli import INCOMPLETE, options
from explicitate.cli.evaluate import given_options, usual_output
from explicitate.cli.grids import show_study
from explicitate.cli.writing import writing
from explicitate.eval.choices import Contestant, PetraTask, WikiExplTask

if TYPE_CHECKING:
    from explicitate.eval.studies.study import Study

app = typer.Typer()

_SYSTEMS = [Contestant.AGENT, Contestant.CLASSIFIER, Contestant.MBERT_FAST]
_OPTIONS = {
    "output": Annotated[
        Path | None,
        Option("--output", "-o", help="Save the study here, for compare.", metavar="RUN"),
    ],
    "as_json": Annotated[bool | None, Option("--json", help="Print an object for each row.")],
    "systems": Annotated[
        list[Contestant] | None,
        Option(
            "--system",
            help="A detector; may be repeated. mbert fine-tunes for minutes on each fold.",
            show_default="all but mbert",
            case_sensitive=False,
        ),
    ],
    "against": Annotated[
        Contestant | None,
        Option(help="Measure gains in F1 over this system.", show_default="mbert or mbert-fast"),
    ],
    "data": Annotated[
        Path | None,
        Option(help="A folder with wikiexpl/ or petra/.", show_default="download", metavar="DIR"),
    ],
    "limit": Annotated[
        int | None, Option(min=1, help="Score a sample of this size. Training uses all the rest.")
    ],
    "seed": Annotated[int | None, Option(help="For the sample.", show_default="0")],
    **{
        name: options.SETTINGS[name]
        for name in ("model", "base_url", "cache", "online", "knowledge")
    },
}


def _tasks(default: str) -> Any:
    return Option(
        "--task",
        help="What to measure; may be repeated.",
        show_default=default,
        case_sensitive=False,
    )


@app.command()
@options.shared(_OPTIONS)
def wikiexpl(
    context: typer.Context,
    tasks: Annotated[list[WikiExplTask] | None, _tasks("all but mining")] = None,
) -> None:
    """Detection, the decision to explain, and learning curves, on WikiExpl."""
    from explicitate.eval.studies.plans import study_wikiexpl

    usual = [task for task in WikiExplTask if task is not WikiExplTask.MINING]
    _conduct(context, "wikiexpl", study_wikiexpl, tasks or usual)


@app.command()
@options.shared(_OPTIONS)
def petra(
    context: typer.Context,
    tasks: Annotated[list[PetraTask] | None, _tasks("detection")] = None,
) -> None:
    """Spans, types and detection on PETra, and how edits compare with its translators'."""
    from explicitate.eval.studies.plans import study_petra

    _conduct(context, "petra", study_petra, tasks or [PetraTask.DETECTION])


def _conduct(
    context: typer.Context, name: str, conduct: "Callable[..., Study]", tasks: list[Any]
) -> None:
    from explicitate.eval.studies.bench import Bench
    from explicitate.eval.studies.plans import Plan

    settings = options.settings(context)
    given = given_options(context)
    systems = list(dict.fromkeys(given.get("systems", _SYSTEMS)))
    plan = Plan[Any].model_validate(given | {"systems": systems, "tasks": tasks})
    output = Path(given.get("output") or usual_output(context, name))
    inputs = [*settings.knowledge, *(plan.data.glob(f"{name}/*") if plan.data else [])]
    with writing(output, inputs) as draft, closing(Bench(settings)) as bench:
        study = conduct(plan, bench)
        draft.write_text(study.model_dump_json(exclude_defaults=True), encoding="utf-8")
    show_study(study, bool(given.get("as_json")))
    if not study.complete:
        raise typer.Exit(INCOMPLETE)
