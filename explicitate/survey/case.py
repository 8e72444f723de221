"""The agent's working record of one name."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from explicitate.core.locale import Locale
from explicitate.core.result import Step
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import SkipReason
from explicitate.glosses.checks import check
from explicitate.glosses.context import Context
from explicitate.glosses.described import is_described, is_located
from explicitate.glosses.gloss import Gloss
from explicitate.knowledge.glossary import Rule
from explicitate.languages import language
from explicitate.llm.protocol import Message
from explicitate.tools.distance import Distance, Familiarity, measure_distance
from explicitate.tools.search import Sense


@dataclass(slots=True, eq=False)
class Case:
    segment: Segment
    context: Context
    rule: Rule | None = None
    leaning: float = 0
    obstacle: SkipReason | None = None
    """What in the sentence would keep a gloss from this mention."""
    full_name: str | None = None
    """The earlier name that this one is short for."""
    source_name: str | None = None
    """The name as the source spells it."""
    senses: list[Sense] = field(default_factory=list)
    lookup_failed: bool = False
    was_investigated: bool = False
    distances: dict[str, Distance] = field(default_factory=dict)
    """By entity id."""
    reading: str | None = None
    """What the model took the name for, before it saw any entry."""
    sense: Sense | None = None
    wording: str = ""
    exchange: tuple[Message, ...] = ()
    """The chat in which the model gave its wording."""
    gloss: Gloss | None = None
    skip: SkipReason | None = None
    trace: list[Step] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.context.name

    @property
    def span(self) -> Span:
        return self.context.span

    @property
    def is_required(self) -> bool:
        return self.rule is not None and self.rule.explain

    @property
    def has_many_senses(self) -> bool:
        """Whether the look-up found more than two, however many are left."""
        return len(self.distances) > 2

    @property
    def source_language(self) -> str | None:
        return self.segment.source_locale.language_name if self.segment.source_locale else None

    def excerpt(self, before: int, after: int) -> str:
        """The name among so many words, on one line."""
        return " ".join(self.context.window(before, after).of(self.segment.translation).split())

    def distance(self, sense: Sense | None = None) -> Distance:
        """Of one sense, or of the bare name."""
        if sense and sense.entity.id in self.distances:
            return self.distances[sense.entity.id]
        return self.measure(sense)

    def measure(
        self, sense: Sense | None, hops: Mapping[Locale, Mapping[str, int]] | None = None
    ) -> Distance:
        segment = self.segment
        distance = measure_distance(
            self.name,
            segment.audience.locale,
            segment.source_locale,
            sense,
            source_name=self.source_name,
            hops=hops,
            leaning=self.leaning,
        )
        source = segment.source_locale
        if self.context.is_term and source and source.language == segment.audience.language:
            # A language's frequencies do not tell one of its regions from another.
            return replace(distance, audience=replace(distance.audience, zipf=None))
        return distance

    def is_near(self, sense: Sense) -> bool:
        """Whether a sense belongs to the source's countries, as far as those are known."""
        source = self.segment.source_locale
        return source is None or bool(sense.countries & source.countries)

    def choose(self, sense: Sense, stage: str) -> None:
        """Settle on a sense, which may turn out to need no gloss."""
        self.sense = sense
        is_said = is_described(self.context, sense) or is_located(
            self.context, sense, self.segment.translation
        )
        if is_said and not self.is_required:
            self.leave(SkipReason.ALREADY_EXPLAINED, stage, "the text says what or where it is")
        elif self.distance(sense).familiarity is Familiarity.FAMILIAR and not self.is_required:
            self.leave(SkipReason.FAMILIAR, stage, str(self.distance(sense)))

    def check(self, wording: str, sense: Sense, max_words: int) -> Gloss:
        """Check a wording in the language of the evidence, which may not be the readers'."""
        return check(wording, sense.fullest, self.context_of(sense), max_words)

    def context_of(self, sense: Sense) -> Context:
        code = sense.fullest.language_code
        return replace(self.context, lang=language(code)) if code else self.context

    def take_over(self, first: "Case") -> None:
        """Carry the gloss that an earlier mention had no room for."""
        self.sense, self.gloss, self.distances = first.sense, first.gloss, first.distances
        self.skip = self.obstacle

    def note(self, stage: str, detail: str) -> None:
        self.trace.append(Step(name=self.name, stage=stage, detail=detail))

    def leave(self, reason: SkipReason, stage: str, detail: str) -> None:
        self.skip = reason
        self.note(stage, f"{reason}: {detail}")


def pending(cases: list[Case]) -> list[Case]:
    """The cases that are neither left alone nor worded yet."""
    return [case for case in cases if case.skip is None and case.gloss is None]
