"""`explicitate eval xqb` and `explicitate compare`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from explicitate.app import INCOMPLETE, options
from explicitate.app.display import notice
from explicitate.app.grids import show_grid
from explicitate.core.errors import InputError
from explicitate.eval.choices import Rules, SetLanguage, Split, Task

if TYPE_CHECKING:
    from explicitate.core.settings import Settings
    from explicitate.eval.run import Run
    from explicitate.eval.scoring import Comparison


app = typer.Typer(help="Measure whether glosses help.", no_args_is_help=True)

_QUESTIONS, _SYSTEMS, _EVALUATOR = "Questions", "Systems", "Evaluator"

Lang = Annotated[SetLanguage, Option(help="The set.", rich_help_panel=_QUESTIONS)]
TaskLanguage = Annotated[
    Task, Option(help="Play on the translation or on the source.", rich_help_panel=_QUESTIONS)
]
Data = Annotated[
    Path | None,
    Option(
        help="A folder with xqb/xqb_es.json or xqb/xqb_pl.json.",
        show_default="download",
        metavar="DIR",
        rich_help_panel=_QUESTIONS,
    ),
]
Half = Annotated[Split, Option(help="A fixed half of the set.", rich_help_panel=_QUESTIONS)]
Limit = Annotated[
    int | None, Option(min=1, help="A sample of this size.", rich_help_panel=_QUESTIONS)
]
Seed = Annotated[
    int, Option(help="For the sample and the irrelevant control.", rich_help_panel=_QUESTIONS)
]
Systems = Annotated[
    list[str] | None,
    Option(
        "--system",
        help="agent, agent:short|mid|long, plain, none, every-name, irrelevant, or a JSONL file "
        "of outputs; may be repeated.",
        metavar="NAME|FILE",
        rich_help_panel=_SYSTEMS,
    ),
]
SystemModel = Annotated[
    str | None, Option(help="The systems' model.", metavar="NAME", rich_help_panel=_SYSTEMS)
]
SystemBaseUrl = Annotated[
    str | None, Option(help="The systems' server.", metavar="URL", rich_help_panel=_SYSTEMS)
]
SystemCache = Annotated[
    bool | None,
    Option(
        "--system-cache/--no-system-cache",
        help="Reuse the systems' earlier replies, which hides their cost.",
        rich_help_panel=_SYSTEMS,
    ),
]
Model = Annotated[
    str | None, Option(help="The evaluator's model.", metavar="NAME", rich_help_panel=_EVALUATOR)
]
BaseUrl = Annotated[
    str | None, Option(help="The evaluator's server.", metavar="URL", rich_help_panel=_EVALUATOR)
]
RuleSet = Annotated[
    Rules | None,
    Option(
        help="paper: Han et al.'s lenient matching, and guesses at the ends of names.",
        rich_help_panel=_EVALUATOR,
    ),
]
Positions = Annotated[
    int | None,
    Option(min=1, help="Guesses a question.", show_default="8", rich_help_panel=_EVALUATOR),
]
AsJson = Annotated[bool, Option("--json", help="Print an object a line, one for each system.")]


@app.command()
def xqb(
    context: typer.Context,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Save the run here, for compare.", metavar="RUN"),
    ] = None,
    as_json: AsJson = False,
    lang: Lang = SetLanguage.ES,
    task: TaskLanguage = Task.ENGLISH,
    data: Data = None,
    split: Half = Split.ALL,
    limit: Limit = None,
    seed: Seed = 0,
    systems: Systems = None,
    system_model: SystemModel = None,
    system_base_url: SystemBaseUrl = None,
    cache: SystemCache = None,
    length: options.GlossLength = None,
    model: Model = None,
    base_url: BaseUrl = None,
    rules: RuleSet = None,
    positions: Positions = None,
    online: options.Online = None,
    glossary: options.Glossary = None,
    knowledge: options.Knowledge = None,
) -> None:
    """Expected Wins on XQB: does a guesser answer sooner with the glosses?"""
    from explicitate.eval.scoring import score

    if output is None:
        output = options.settings(context).home / "runs" / f"xqb-{lang}-{task}.json"
        output.parent.mkdir(parents=True, exist_ok=True)
    with writing(output, _inputs(context)) as draft:
        run = _evaluate(context)
        draft.write_text(run.model_dump_json(), encoding="utf-8")
    _finish(score([run]), [run], as_json)


def compare(
    context: typer.Context,
    saved: Annotated[
        list[Path] | None, typer.Argument(metavar="[RUN]...", help="Runs saved by eval xqb.")
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", help="The report to write.", metavar="HTML")
    ] = Path("report.html"),
    against: Annotated[
        str | None, Option(help="Measure gains over this system.", metavar="NAME")
    ] = None,
    as_json: AsJson = False,
    lang: Lang = SetLanguage.ES,
    task: TaskLanguage = Task.ENGLISH,
    data: Data = None,
    split: Half = Split.ALL,
    limit: Limit = None,
    seed: Seed = 0,
    systems: Systems = None,
    system_model: SystemModel = None,
    system_base_url: SystemBaseUrl = None,
    cache: SystemCache = None,
    length: options.GlossLength = None,
    model: Model = None,
    base_url: BaseUrl = None,
    rules: RuleSet = None,
    positions: Positions = None,
    online: options.Online = None,
    glossary: options.Glossary = None,
    knowledge: options.Knowledge = None,
) -> None:
    """Tables and an HTML report, from saved runs or from systems to evaluate now."""
    from explicitate.eval.report import render
    from explicitate.eval.run import Run
    from explicitate.eval.scoring import score

    if not saved and not systems:
        raise InputError("give runs saved by `eval xqb -o`, or --system")
    if not systems and (limit or positions):
        raise InputError("a saved run keeps its sample and positions: these options need --system")
    runs = [Run.read(path) for path in saved or []]
    for run in runs:
        run.narrow(split)
        run.signature.rules = rules or run.signature.rules
    with writing(output, [*(saved or []), *_inputs(context)]) as draft:
        runs += [_evaluate(context)] if systems else []
        tables = score(runs, against)
        draft.write_text(render(runs, tables), encoding="utf-8")
    _finish(tables, runs, as_json)


@contextmanager
def writing(path: Path, inputs: Sequence[Path]) -> Iterator[Path]:
    """A draft of an output, opened first so that a bad path costs no work."""
    from explicitate.core.files import refuse_overwrite, replacing

    refuse_overwrite(path, inputs)
    with replacing(path) as draft:
        yield draft
    notice(f"Wrote {path}.")


def _inputs(context: typer.Context) -> list[Path]:
    given = context.params
    paths = [*(given["systems"] or []), *(given["knowledge"] or []), given["glossary"]]
    sets = Path(given["data"]).glob("xqb/*.json") if given["data"] else []
    return [*map(Path, filter(None, paths)), *sets]


def _settings(context: typer.Context) -> "tuple[Settings, Settings]":
    """The systems' settings and the evaluator's, which differ at most in the model."""
    from explicitate.core.settings import Settings

    evaluator, configured = options.settings(context), Settings.load()
    own = {
        name: context.params[f"system_{name}"] or getattr(configured, name)
        for name in ("model", "base_url")
    }
    return Settings.load(**dict(evaluator) | own), evaluator


def _evaluate(context: typer.Context) -> "Run":
    from explicitate.core.settings import DEFAULT_MODEL
    from explicitate.eval.xqb import Experiment, evaluate
    from explicitate.llm.lazy import LazyModel

    given = {name: value for name, value in context.params.items() if value not in (None, (), [])}
    experiment = Experiment.model_validate(given)
    settings, evaluator = _settings(context)
    identities = {(s.base_url, s.model or DEFAULT_MODEL) for s in (settings, evaluator)}
    with ExitStack() as stack:
        system = stack.enter_context(closing(LazyModel(settings)))
        is_shared = len(identities) == 1
        guesser = system if is_shared else stack.enter_context(closing(LazyModel(evaluator)))
        return evaluate(
            experiment,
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
        for caveat in grids.caveats(table):
            notice(caveat, "yellow")
    if not as_json:
        show_grid(grids.costs(runs), "Cost")
        print(*(run.signature for run in runs), sep="\n")
    if any(row.failed for table in tables for row in table):
        raise typer.Exit(INCOMPLETE)
