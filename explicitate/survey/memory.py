"""What a document's readers have met so far."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from explicitate.core.locale import Audience
from explicitate.core.segment import Segment, batches
from explicitate.glosses.context import Context
from explicitate.knowledge.entity import name_key
from explicitate.survey.case import Case

_RECENT_CHARACTERS = 500


@dataclass(slots=True)
class Memory:
    names: set[str] = field(default_factory=set)
    short_forms: set[str] = field(default_factory=set)
    full_names: dict[str, str] = field(default_factory=dict)
    """By their short forms: the names that were passed where no gloss could go."""
    topics: set[str] = field(default_factory=set)
    """What has been explained: entities by their ids, and other offers' topics."""
    owed: dict[str, Case] = field(default_factory=dict)
    """Glosses that found no room, by the names that may yet carry them."""
    recent: str = ""
    footnotes: int = 0
    words: int = 0

    def has_met(self, context: Context, *, exactly: bool) -> bool:
        key = name_key(context.name)
        return key in self.names or (not exactly and key in self.short_forms)

    def meet(self, context: Context) -> None:
        self.names.add(name_key(context.name))
        self.short_forms.update(_short_forms(context))

    def pass_by(self, context: Context) -> None:
        self.full_names |= dict.fromkeys(_short_forms(context), context.name)

    def owe(self, case: Case) -> None:
        self.owed |= dict.fromkeys([name_key(case.name), *_short_forms(case.context)], case)

    def read(self, text: str) -> str:
        """Move past a passage. Returns the text that came just before it."""
        earlier = self.recent
        self.recent = f"{earlier}\n{text}".strip()
        if len(self.recent) > _RECENT_CHARACTERS:
            self.recent = self.recent[-_RECENT_CHARACTERS:].partition(" ")[2]
        return earlier


def with_memories(segments: Iterable[Segment], size: int) -> Iterator[list[tuple[Segment, Memory]]]:
    """Batches of segments, each with its document's memory."""
    documents: dict[tuple[str, Audience], Memory] = defaultdict(Memory)
    for batch in batches(segments, size):
        yield [(s, Memory() if s.doc is None else documents[s.doc, s.audience]) for s in batch]


def _short_forms(context: Context) -> list[str]:
    """Whoever has met "Ada de Vell" has met "Vell", and with "Vell Water Board", "VWB"."""
    if context.is_term:
        return []
    words = context.name.split()
    initials = "".join(word[0] for word in words if word[0].isupper())
    forms = [initials] if len(initials) > 2 else []
    # The University of Vell is not Vell.
    is_institution = context.grammar.genitives.intersection(words) and (
        not context.grammar.is_head_first or context.lang.lemma(words[0]) in context.grammar.kinds
    )
    if not is_institution:
        forms += [" ".join(words[at:]) for at in range(1, len(words))]
    return [name_key(form) for form in forms]
