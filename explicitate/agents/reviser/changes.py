"""What a reviewer can ask for. Each change names its words by their offsets in the translation."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from explicitate.core.errors import InputError
from explicitate.core.segment import Span
from explicitate.core.taxonomy import Placement

MAX_WORDING = 500


class CannotReviseError(InputError):
    """Says, in a sentence for the reviewer, why a change cannot be made."""


class UnsureError(CannotReviseError):
    """The sources have entries for the name, and the reviewer must say which is meant."""


class UnknownMeaningError(CannotReviseError):
    """No source has the meaning that the reviewer gave."""


class _Change(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    start: int = Field(ge=0)
    end: int = Field(ge=0)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Reject(_Change):
    """Take an edit out."""

    action: Literal["reject"] = "reject"


class Reword(_Change):
    """Explain the words as the reviewer puts it. The reviewer is then the source."""

    action: Literal["reword"] = "reword"
    wording: str = Field(min_length=1, max_length=MAX_WORDING)
    """The gloss alone: "a river in Belgium"."""


class Shorten(_Change):
    """Cut the same gloss down."""

    action: Literal["shorten"] = "shorten"


class Lengthen(_Change):
    """Say more, up to a footnote from the article."""

    action: Literal["lengthen"] = "lengthen"


class Move(_Change):
    """Put the same gloss in another place."""

    action: Literal["move"] = "move"
    placement: Placement | None = None
    """`None` is the most natural other place in the running text."""


class Reinterpret(_Change):
    """Explain another thing of the same name."""

    action: Literal["reinterpret"] = "reinterpret"
    meaning: str = Field(default="", max_length=MAX_WORDING)
    """What is meant ("the city"), its name, or an entity's id. Without it, the next likeliest."""


class Explain(_Change):
    """Explain a name that was left alone, or any other words that the sources know."""

    action: Literal["explain"] = "explain"


Change = Annotated[
    Reject | Reword | Shorten | Lengthen | Move | Reinterpret | Explain,
    Field(discriminator="action"),
]
