"""What a reply streams."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from explicitate.core.result import Result


class _Event(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Progress(_Event):
    """What is being done. It replaces the last such line, and is no part of the reply."""

    event: Literal["progress"] = "progress"
    text: str


class Draft(_Event):
    """The next piece of a translation that is being written. A `Revised` replaces them all."""

    event: Literal["draft"] = "draft"
    text: str


class Revised(_Event):
    """The passage as it now stands."""

    event: Literal["revised"] = "revised"
    result: Result | None
    """`None` once the first passage has been undone."""
    source: str = ""
    source_locale: str | None = None
    audience: str
    is_new: bool = False
    """Whether it is another passage than the one that was on the table."""


class Text(_Event):
    """The next piece of the reply, in plain text."""

    event: Literal["text"] = "text"
    text: str


Event = Annotated[Progress | Draft | Revised | Text, Field(discriminator="event")]
