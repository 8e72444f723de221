"""What every system returns: the input, plus a list of edits."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from explicitate.core.taxonomy import EditType, Placement, SkipReason, Style

USER = "user"
"""The source of a wording that a reviewer gave."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Evidence(_Record):
    """A fact, and where it stands."""

    source: str
    url: str | None = None
    text: str


class Edit(_Record):
    """Replaces `translation[start:end]` with `text`. Offsets count code points."""

    start: int
    end: int
    text: str
    style: Style = Style.ADD
    before: str | None = None
    after: str | None = None
    """With style `add`, `text` is `before`, the span, then `after`."""
    note: str | None = None
    """A footnote's wording; `after` is its marker."""
    gloss: str | None = None
    """What is said of the words, without the article and marks that join it to the text."""
    confidence: float | None = None
    """The probability that the words mean `entity`."""
    type: EditType | None = None
    placement: Placement | None = None
    entity: str | None = None
    reason: str | None = None
    evidence: list[Evidence] = []

    @property
    def is_given(self) -> bool:
        """Whether its wording is a person's, which must stand as it is."""
        return any(evidence.source in {USER, "glossary"} for evidence in self.evidence)


class Skip(_Record):
    """A name that was left alone."""

    start: int
    end: int
    reason: SkipReason
    need: float | None = None
    """The probability that these readers want it explained, where that was judged."""


class Step(_Record):
    """One thing that the agent did about one name."""

    name: str
    stage: str
    detail: str


class Result(_Record):
    translation: str
    text: str
    """`translation` with the edits applied."""
    edits: list[Edit] = []
    skipped: list[Skip] = []
    error: str | None = None
    """Why the passage as a whole could not be processed."""
    trace: list[Step] = Field(default=[], exclude=True, repr=False)

    @classmethod
    def of(
        cls,
        translation: str,
        edits: Sequence[Edit] = (),
        skipped: Sequence[Skip] = (),
        trace: Sequence[Step] = (),
    ) -> Self:
        return cls(
            translation=translation,
            text=apply_edits(translation, edits),
            edits=list(edits),
            skipped=list(skipped),
            trace=list(trace),
        )

    @classmethod
    def failed(cls, translation: str, error: str) -> Self:
        """A passage that could not be processed, and so stays as it is."""
        return cls(translation=translation, text=translation, error=error)

    @property
    def complete(self) -> bool:
        """False if a look-up or the model failed somewhere."""
        return self.error is None and not any(skip.reason.is_failure for skip in self.skipped)

    def record(self) -> dict[str, Any]:
        """The result as JSON values, without the fields that do not apply."""
        return self.model_dump(mode="json", exclude_none=True)

    @property
    def notes(self) -> list[str]:
        """The footnotes, each behind its marker."""
        return [f"{edit.after} {edit.note}" for edit in self.edits if edit.note]


def apply_edits(translation: str, edits: Iterable[Edit]) -> str:
    """Apply edits, which must be in order and apart."""
    pieces, cursor = [], 0
    for edit in edits:
        if not cursor <= edit.start <= edit.end <= len(translation):
            raise ValueError(f"the edit at {edit.start}-{edit.end} is out of order or range")
        pieces += [translation[cursor : edit.start], edit.text]
        cursor = edit.end
    return "".join([*pieces, translation[cursor:]])
