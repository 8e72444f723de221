"""The options of `eval xqb`, which `compare` also takes."""

from pathlib import Path
from typing import Annotated

from typer import Option

from explicitate.cli import options
from explicitate.eval.choices import Rules, SetLanguage, Split, Task

_QUESTIONS, _SYSTEMS, _EVALUATOR = "Questions", "Systems", "Evaluator"

Lang = Annotated[
    SetLanguage | None, Option(help="The set.", show_default="es", rich_help_panel=_QUESTIONS)
]
TaskLanguage = Annotated[
    Task | None,
    Option(
        help="Play on the translation or on the source.",
        show_default="english",
        rich_help_panel=_QUESTIONS,
    ),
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
    int | None,
    Option(
        help="For the sample and the irrelevant control.",
        show_default="0",
        rich_help_panel=_QUESTIONS,
    ),
]
Systems = Annotated[
    list[str] | None,
    Option(
        "--system",
        help="agent or rules (also as agent:short|mid|long), plain, none, every-name, irrelevant, "
        "or a JSONL file of outputs; may be repeated.",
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
XQB = {
    "lang": Lang,
    "task": TaskLanguage,
    "data": Data,
    "limit": Limit,
    "seed": Seed,
    "systems": Systems,
    "system_model": SystemModel,
    "system_base_url": SystemBaseUrl,
    "cache": SystemCache,
    "model": Model,
    "base_url": BaseUrl,
    "positions": Positions,
    **{name: options.SETTINGS[name] for name in ("length", "online", "glossary", "knowledge")},
}
