"""`explicitate eval xqb` and `explicitate compare`."""

from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from explicitate.classifier.choices import DETECTOR_FILE
from explicitate.cli import INCOMPLETE, options
from explicitate.cli.display import notice
from explicitate.cli.grids import show_grid, show_study
from explicitate.cli.translationese import DetectorFile
from explicitate.cli.writing import writing
from explicitate.cli.xqb_options import XQB, AsJson, Half, RuleSet
from explicitate.core.errors import InputError
from explicitate.eval.choices import Split

if TYPE_CHECKING:
    from explicitate.core.settings import Settings
    from explicitate.eval.run import Run
    from explicitate.eval.scoring import Comparison, Translationese
    from explicitate.eval.xqb import Experiment


app = typer.Typer(help="Measure the systems on public data.", no_args_is_help=True)


@app.command()
@options.shared(XQB)
def xqb(
    context: typer.Context,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Save the run here, for compare.", metavar="RUN"),
    ] = None,
    as_json: AsJson = False,
    split: Half = Split.ALL,
    rules: RuleSet = None,
) -> None:
    """Expected Wins on XQB: does a guesser answer sooner with the glosses?"""
    from explicitate.eval.scoring import score

    experiment = _experiment(context)
    output = output or usual_output(context, f"xqb-{experiment.lang}-{experiment.task}")
    with writing(output, _inputs(context)) as draft:
        run = _evaluate(context)
        draft.write_text(run.model_dump_json(), encoding="utf-8")
    _finish(score([run]), [run], as_json)


@options.shared(XQB)
def compare(
    context: typer.Context,
    saved: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[RUN]...", help="Runs saved by eval xqb, wikiexpl or petra."),
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", help="The report to write.", metavar="HTML")
    ] = Path("report.html"),
    against: Annotated[
        str | None, Option(help="Measure gains in EW over this system.", metavar="NAME")
    ] = None,
    detector: DetectorFile = None,
    as_json: AsJson = False,
    split: Half = Split.ALL,
    rules: RuleSet = None,
) -> None:
    """Tables and an HTML report, from saved runs or from systems to evaluate now."""
    from explicitate.eval.report import render
    from explicitate.eval.run import Run
    from explicitate.eval.saved import read_saved
    from explicitate.eval.scoring import score

    systems = context.params["systems"]
    if not saved and not systems:
        raise InputError("give runs saved by `eval`, or --system")
    if not systems and (context.params["limit"] or context.params["positions"]):
        raise InputError("a saved run keeps its sample and positions: these options need --system")
    read = [read_saved(path) for path in saved or []]
    runs = [one for one in read if isinstance(one, Run)]
    studies = [one for one in read if not isinstance(one, Run)]
    for run in runs:
        run.narrow(split)
        run.signature.rules = rules or run.signature.rules
    with writing(output, [*(saved or []), detector, *_inputs(context)]) as draft:
        translationese = _translationese(context, detector) if runs or systems else None
        runs += [_evaluate(context)] if systems else []
        tables = score(runs, against, translationese) if runs else []
        draft.write_text(render(runs, tables, studies), encoding="utf-8")
    for study in studies:
        show_study(study, as_json)
    if runs:
        _finish(tables, runs, as_json)
    if not all(study.complete for study in studies):
        raise typer.Exit(INCOMPLETE)


def usual_output(context: typer.Context, name: str) -> Path:
    folder = options.settings(context).home / "runs"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{name}.json"


def given_options(context: typer.Context) -> dict[str, Any]:
    return {name: value for name, value in context.params.items() if value not in (None, (), [])}


def _inputs(context: typer.Context) -> list[Path]:
    given = context.params
    paths = [*(given["systems"] or []), *(given["knowledge"] or []), given["glossary"]]
    sets = Path(given["data"]).glob("xqb/*.json") if given["data"] else []
    return [*map(Path, filter(None, paths)), *sets]


def _translationese(context: typer.Context, path: Path | None) -> "Translationese | None":
    """The detector that was named, or else the user's own, if one has been trained."""
    settings = options.settings(context)
    usual = settings.home / DETECTOR_FILE
    if not (path or usual.exists()):
        return None
    from explicitate.classifier.translationese.detector import Detector

    detector = Detector.load(path or usual, settings.device)
    return cache(lambda text, language: detector.predict([(text, language)])[0])


def _settings(context: typer.Context) -> "tuple[Settings, Settings]":
    """The systems' settings and the evaluator's, which differ at most in the model."""
    from explicitate.core.settings import Settings

    evaluator, configured = options.settings(context), Settings.load()
    own = {
        name: context.params[f"system_{name}"] or getattr(configured, name)
        for name in ("model", "base_url")
    }
    return Settings.load(**dict(evaluator) | own), evaluator


def _experiment(context: typer.Context) -> "Experiment":
    from explicitate.eval.xqb import Experiment

    return Experiment.model_validate(given_options(context))


def _evaluate(context: typer.Context) -> "Run":
    from explicitate.core.settings import DEFAULT_MODEL
    from explicitate.eval.xqb import evaluate
    from explicitate.llm.lazy import LazyModel

    settings, evaluator = _settings(context)
    identities = {(s.base_url, s.model or DEFAULT_MODEL) for s in (settings, evaluator)}
    with ExitStack() as stack:
        system = stack.enter_context(closing(LazyModel(settings)))
        is_shared = len(identities) == 1
        guesser = system if is_shared else stack.enter_context(closing(LazyModel(evaluator)))
        return evaluate(
            _experiment(context),
            settings,
            system,
            guesser,
            lambda done, total: notice(f"Guessed {done:,} of {total:,} questions."),
        )


def _finish(tables: "list[list[Comparison]]", runs: "list[Run]", as_json: bool) -> None:
    from explicitate.eval import tables as grids

    for table in tables:
        if as_json:
            print(*(row.model_dump_json() for row in table), sep="\n")
        else:
            heading = f"{table[0].title}, n = {table[0].n}: gains in averaged EW [95% interval]"
            show_grid(grids.scores(table), heading)
            show_grid(grids.glosses(table))
            show_grid(grids.translationese(table))
        for caveat in grids.caveats(table):
            notice(caveat, "yellow")
    if not as_json:
        show_grid(grids.costs(runs), "Cost")
        print(*(run.signature for run in runs), sep="\n")
    if any(row.failed for table in tables for row in table):
        raise typer.Exit(INCOMPLETE)
