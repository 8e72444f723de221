"""What a document's readers have met so far."""

from dataclasses import dataclass, field

from explicitate.glosses.context import Context
from explicitate.knowledge.entity import name_key


@dataclass(slots=True)
class Memory:
    names: set[str] = field(default_factory=set)
    short_forms: set[str] = field(default_factory=set)
    entities: set[str] = field(default_factory=set)
    footnotes: int = 0

    def has_met(self, context: Context, *, exactly: bool) -> bool:
        key = name_key(context.name)
        return key in self.names or (not exactly and key in self.short_forms)

    def meet(self, context: Context) -> None:
        """Remember a name with its short forms: whoever has met "Ada de Vell" has met "Vell"."""
        words = context.name.split()
        self.names.add(name_key(context.name))
        # The University of Vell is not Vell.
        if not context.grammar.genitives.intersection(words):
            self.short_forms.update(name_key(" ".join(words[at:])) for at in range(1, len(words)))
