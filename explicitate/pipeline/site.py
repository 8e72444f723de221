"""A place that might get a gloss."""

from dataclasses import dataclass

from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import SkipReason
from explicitate.knowledge.glossary import Rule
from explicitate.languages import Language, language
from explicitate.pipeline.document import Context
from explicitate.tools.spot import Mention


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """A mention, in its segment and its document."""

    segment: Segment
    mention: Mention
    context: Context
    rule: Rule | None = None
    obstacle: SkipReason | None = None
    """What in the text keeps any gloss from this place."""
    is_repeat: bool = False
    """Whether the same words stood earlier, where they could be explained."""
    full_name: str | None = None
    """An earlier name that this one may be short for."""
    follows_full_name: bool = False
    """Whether that one stood where it could be explained."""
    series: tuple[Span, ...] = ()
    """The members of the list that it is in."""

    @property
    def name(self) -> str:
        return self.mention.text

    @property
    def span(self) -> Span:
        return self.mention.span

    @property
    def lang(self) -> Language:
        return language(self.segment.audience.language)

    @property
    def is_required(self) -> bool:
        return self.rule is not None and self.rule.explain

    @property
    def is_listed(self) -> bool:
        return len(self.series) > 2

    @property
    def is_open(self) -> bool:
        """Whether anything is left to judge."""
        return not (self.obstacle or self.is_repeat or (self.rule and self.rule.gloss))

    def excerpt(self, before: int, after: int) -> str:
        """The name among so many tokens, on one line."""
        left, right = self.mention.left[:before], self.mention.right[:after]
        start, end = left[-1].start if left else self.span.start, (right or [self.span])[-1].end
        return " ".join(self.segment.translation[start:end].split())
