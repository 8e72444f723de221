"""What the review page holds and sends back. The server keeps none of it."""

from dataclasses import replace

from pydantic import Field

from explicitate.agents.reviser.subject import matched
from explicitate.api import Explicitator
from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Budget, Segment, Span
from explicitate.core.taxonomy import Amount, Length, Placement
from explicitate.server.routing import Body

# Small batches show a long file's first edits soon, and let a reviewer's requests in between.
_BATCH_SIZE = 8


class Readers(Body):
    source_locale: str | None = Field(None, alias="from", max_length=35, examples=["fr"])
    audience: str | None = Field(None, max_length=35, examples=["en-US"])
    profile: str | None = Field(None, max_length=200)


class Options(Readers):
    """The only settings that a request may choose. The server's own are the defaults."""

    length: Length | None = None
    amount: Amount | None = None

    def applied(self, explicitator: Explicitator) -> Explicitator:
        chosen = {name: value for name, value in self if value}
        batch_size = min(_BATCH_SIZE, explicitator.settings.batch_size)
        return explicitator.with_settings(**chosen, batch_size=batch_size)


class Passage(Readers):
    """A segment, with what its file format allows, and its result once it has one."""

    translation: str = Field(examples=["The army crossed the Sambre at dawn."])
    source: str = ""
    audience: str = Field(max_length=35, examples=["en-US"])
    doc: str | None = None
    context: str = ""
    protected: tuple[Span, ...] = ()
    budget: int | None = None
    part_budgets: tuple[Budget, ...] = ()
    placements: tuple[Placement, ...] = tuple(Placement)
    result: Result | None = None

    @staticmethod
    def of(segment: Segment) -> "Passage":
        return Passage.model_construct(
            translation=segment.translation,
            source=segment.source,
            source_locale=str(segment.source_locale) if segment.source_locale else None,
            audience=str(segment.audience.locale),
            profile=segment.audience.profile,
            doc=segment.doc,
            context=segment.context,
            protected=segment.protected,
            budget=segment.budget,
            part_budgets=segment.part_budgets,
            placements=tuple(sorted(segment.placements)),
        )

    def opened(self) -> tuple[Segment, Result]:
        segment = Segment(
            self.translation,
            Audience.parse(self.audience, self.profile),
            self.source,
            Locale.parse(self.source_locale) if self.source_locale else None,
            doc=self.doc,
            protected=self.protected,
            budget=self.budget,
            placements=frozenset(self.placements),
            part_budgets=self.part_budgets,
            context=self.context,
        )
        result = checked(self.result, segment)
        return replace(segment, translation=result.translation), result


def checked(result: Result | None, segment: Segment) -> Result:
    """A client's result, if it is one for this segment. Its `text` follows from its edits."""
    if result is None:
        return Result.of(segment.translation)
    text = matched(segment, result).translation
    for edit in result.edits:
        around = f"{edit.before or ''}{text[edit.start : edit.end]}{edit.after or ''}"
        if (edit.before or edit.after) and edit.text != around:
            raise InputError(f"the edit at {edit.start}-{edit.end} does not fit its words")
    if any(not 0 <= skip.start <= skip.end <= len(text) for skip in result.skipped):
        raise InputError("a skipped name is out of range")
    return Result.of(text, result.edits, result.skipped).model_copy(update={"error": result.error})
