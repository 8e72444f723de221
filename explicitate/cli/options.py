"""Command-line options that several commands share. Each is named after its setting."""

import inspect
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

from explicitate.core.taxonomy import Amount, Length, Placement

if TYPE_CHECKING:
    from explicitate.api import Explicitator
    from explicitate.core.settings import Settings
    from explicitate.formats.base import Layout

Command = Callable[..., None]

_READERS = "Readers"
_EDITS = "Edits"
_MODEL = "Model"
_KNOWLEDGE = "Knowledge"


class SystemName(StrEnum):
    AGENT = "agent"
    RULES = "rules"
    PLAIN = "plain"


def _option(panel: str, help: str, *flags: str, **details: Any) -> Any:
    return Option(*flags, help=help, rich_help_panel=panel, case_sensitive=False, **details)


From = Annotated[
    str | None,
    _option(_READERS, "The source's language or locale: fr, en-US.", "--from", metavar="LOCALE"),
]
Audience = Annotated[
    str | None, _option(_READERS, "The readers' locale.", show_default="en-US", metavar="LOCALE")
]
Profile = Annotated[
    str | None, _option(_READERS, 'Who they are, in words: "schoolchildren".', metavar="TEXT")
]
GlossLength = Annotated[
    Length | None, _option(_EDITS, "How much a gloss says.", show_default="auto")
]
GlossPlacement = Annotated[
    Placement | None, _option(_EDITS, "Where glosses go, if the grammar allows.")
]
System = Annotated[
    SystemName | None,
    _option(
        _MODEL,
        "rules needs no language model. plain is the baseline: it rewrites, without sources.",
        show_default="agent",
    ),
]
Model = Annotated[
    str | None,
    _option(
        _MODEL,
        "A Hugging Face name or folder, or a server's model.",
        show_default="SmolLM3-3B",
        metavar="NAME",
    ),
]
BaseUrl = Annotated[
    str | None, _option(_MODEL, "Send the text to this OpenAI-compatible server.", metavar="URL")
]
Cache = Annotated[
    bool | None,
    _option(
        _MODEL, "Reuse the model's earlier replies.", "--cache/--no-cache", show_default="cache"
    ),
]
Online = Annotated[
    bool | None,
    _option(
        _KNOWLEDGE,
        "Look names up on Wikidata and Wikipedia. Only names are sent.",
        "--online/--offline",
    ),
]
Glossary = Annotated[
    Path | None, _option(_KNOWLEDGE, "Your own rules and wordings, as TSV or CSV.", metavar="FILE")
]
Knowledge = Annotated[
    list[Path] | None,
    _option(_KNOWLEDGE, "A knowledge pack to use; may be repeated.", metavar="PACK"),
]
Trace = Annotated[bool, Option("--trace", help="Show the agent's steps for each name.")]

SETTINGS = {
    "source_locale": From,
    "audience": Audience,
    "profile": Profile,
    # Commands call typer's own object `context`.
    "context_": Annotated[
        str | None,
        _option(_READERS, "The occasion: venue, date, speaker.", "--context", metavar="TEXT"),
    ],
    "amount": Annotated[
        Amount | None, _option(_EDITS, "How readily to explain.", show_default="normal")
    ],
    "max_words": Annotated[
        int | None, _option(_EDITS, "The most words to add to a document.", metavar="N")
    ],
    "types": Annotated[
        str | None,
        _option(_EDITS, "The kinds of edit, as in ENT-DESC,MEAS-CONV, or all.", metavar="LIST"),
    ],
    "replace": Annotated[
        bool | None,
        _option(_EDITS, "Let an edit replace words, not only add.", "--replace/--no-replace"),
    ],
    "length": GlossLength,
    "placement": GlossPlacement,
    "system": System,
    "model": Model,
    "base_url": BaseUrl,
    "cache": Cache,
    "online": Online,
    "glossary": Glossary,
    "knowledge": Knowledge,
}
SUBTITLES = {
    name: Annotated[kind | None, _option("Subtitles", help, show_default=default, metavar="N")]
    for name, kind, help, default in (
        ("characters_per_second", float, "The reading speed not to exceed.", "21"),
        ("line_length", int, "The most characters in a line.", "42"),
        ("lines", int, "The most lines in a cue.", "2"),
    )
}
_COLUMNS = {
    "translation": "The column with the translation; a.b is a nested field.",
    "source": "The column with the original, or '' for none.",
    "doc": "The column that groups rows into documents.",
}
LAYOUT = {
    "encoding": Annotated[
        str | None,
        Option(
            help="The encoding of files that are not Unicode, as in cp1250.",
            show_default="by language",
            metavar="NAME",
        ),
    ],
    "source_file": Annotated[
        Path | None, _option("Rows", "The original, line for line with IN.", metavar="FILE")
    ],
    **{
        f"{field}_column": Annotated[
            str | None, _option("Rows", help, show_default=field, metavar="NAME")
        ]
        for field, help in _COLUMNS.items()
    },
}


def shared(*groups: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Gives a command these groups of options, which `settings` and `layout` then read."""

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
            for group in groups
            for name, option in group.items()
        ]

        @wraps(command)
        def with_options(**given: Any) -> None:
            command(**{name: given[name] for name in own})

        vars(with_options)["__signature__"] = inspect.Signature([*own.values(), *added])
        return with_options

    return decorate


def settings(context: Context) -> "Settings":
    """The settings, with the options that this command was given on top."""
    from explicitate.core.settings import Settings

    given = {name.rstrip("_"): value for name, value in context.params.items() if value != ()}
    return Settings.load(**{name: given[name] for name in given if name in Settings.model_fields})


def explicitator(context: Context) -> "Explicitator":
    """Built from `settings`, after asking for consent if that is still open."""
    from explicitate.cli.consent import with_consent

    agreed = with_consent(settings(context))
    from explicitate.api import Explicitator
    from explicitate.languages.pipelines import keep_torch_out_of_spacy

    keep_torch_out_of_spacy()
    return Explicitator(agreed)


def layout(context: Context) -> "Layout":
    from explicitate.formats.base import Layout

    names = {field: context.params[f"{field}_column"] for field in _COLUMNS}
    source_file = context.params["source_file"]
    return Layout(
        {field: name for field, name in names.items() if name is not None},
        Path(source_file) if source_file else None,
    )
