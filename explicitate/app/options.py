"""Command-line options that several commands share. Each is named after its setting."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from explicitate.core.taxonomy import Length, Placement

if TYPE_CHECKING:
    from explicitate.core.settings import Settings

_READERS = "Readers"
_MODEL = "Model"
_KNOWLEDGE = "Knowledge"


class SystemName(StrEnum):
    AGENT = "agent"
    PLAIN = "plain"


From = Annotated[
    str | None,
    Option(
        "--from",
        help="The source's language or locale: fr, en-US.",
        metavar="LOCALE",
        rich_help_panel=_READERS,
    ),
]
Audience = Annotated[
    str | None,
    Option(
        help="The readers' locale.",
        show_default="en-US",
        metavar="LOCALE",
        rich_help_panel=_READERS,
    ),
]
Profile = Annotated[
    str | None,
    Option(
        help='Who they are, in words: "schoolchildren".', metavar="TEXT", rich_help_panel=_READERS
    ),
]
GlossLength = Annotated[
    Length | None,
    Option(
        help="How much a gloss says.",
        show_default="auto",
        case_sensitive=False,
        rich_help_panel=_READERS,
    ),
]
GlossPlacement = Annotated[
    Placement | None,
    Option(
        help="Where glosses go, if the grammar allows.",
        case_sensitive=False,
        rich_help_panel=_READERS,
    ),
]
System = Annotated[
    SystemName | None,
    Option(
        help="plain is the baseline: it rewrites by prompt, without sources.",
        show_default="agent",
        case_sensitive=False,
        rich_help_panel=_MODEL,
    ),
]
Model = Annotated[
    str | None,
    Option(
        help="A Hugging Face name or folder, or a server's model.",
        show_default="SmolLM3-3B",
        metavar="NAME",
        rich_help_panel=_MODEL,
    ),
]
BaseUrl = Annotated[
    str | None,
    Option(
        help="Send the text to this OpenAI-compatible server.",
        metavar="URL",
        rich_help_panel=_MODEL,
    ),
]
Cache = Annotated[
    bool | None,
    Option(
        "--cache/--no-cache",
        help="Reuse the model's earlier replies.",
        show_default="cache",
        rich_help_panel=_MODEL,
    ),
]
Online = Annotated[
    bool | None,
    Option(
        "--online/--offline",
        help="Look names up on Wikidata and Wikipedia. Only names are sent.",
        rich_help_panel=_KNOWLEDGE,
    ),
]
Glossary = Annotated[
    Path | None,
    Option(
        help="Your own rules and wordings, as TSV or CSV.",
        metavar="FILE",
        rich_help_panel=_KNOWLEDGE,
    ),
]
Knowledge = Annotated[
    list[Path] | None,
    Option(
        help="A knowledge pack to use; may be repeated.", metavar="PACK", rich_help_panel=_KNOWLEDGE
    ),
]
Trace = Annotated[bool, Option("--trace", help="Show the agent's steps for each name.")]


def settings(context: Context) -> "Settings":
    """The settings, with the options that this command was given on top."""
    from explicitate.core.settings import Settings

    given = {name: value for name, value in context.params.items() if value != ()}
    return Settings.load(**{name: given[name] for name in given if name in Settings.model_fields})
