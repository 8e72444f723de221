"""What a conversation knows. All of it is immutable, and is saved as it stands."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from explicitate.agents.assistant.events import Revised
from explicitate.agents.reviser.changes import Change
from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import Placement
from explicitate.knowledge.glossary import Rule

_UNDO_STEPS = 30


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class Passage(_Value):
    segment: Segment
    """Without a translation, if the model made that."""
    result: Result
    changes: tuple[Change, ...] = ()
    """What the user has asked for, which is done again when the readers change."""


class Call(_Value):
    tool: str
    arguments: dict[str, str] = {}
    open_argument: str = "name"
    """The one that a bare answer, or "the same for ...", fills in."""


class Amendment(_Value):
    """A rule that the conversation has put in the glossary."""

    rule: Rule
    earlier: Rule | None = None


class State(_Value):
    """What an undo restores."""

    audience: Audience
    source_locale: Locale | None = None
    passage: Passage | None = None
    explained: dict[str, str] = {}
    """The names that earlier passages explained to these readers, by entity id."""
    rejected: frozenset[str] = frozenset()
    """The entities whose glosses the user took out."""
    amendments: tuple[Amendment, ...] = ()
    own_rules: tuple[Rule, ...] = ()
    """Those that hold in this conversation only."""
    banned: frozenset[Placement] = frozenset()
    """Where the user's house style allows no gloss."""

    def with_rule(self, rule: Rule, *, is_saved: bool) -> Self:
        if not is_saved:
            return self.but(own_rules=(*self.own_rules, rule))
        # A rule of its own would hide the saved one.
        own_rules = tuple(old for old in self.own_rules if old.key != rule.key)
        return self.but(amendments=(*self.amendments, Amendment(rule=rule)), own_rules=own_rules)

    def met(self, name: str) -> list[str]:
        """The explained entities that go by this name, or end in it."""
        return [id for id, known in self.explained.items() if f" {known}".endswith(f" {name}")]

    def shown(self, before: "State | None" = None) -> Revised:
        now, then = self.passage, (before or self).passage
        origin = now.segment.source_locale if now else self.source_locale
        return Revised(
            result=now.result if now else None,
            source=now.segment.source if now else "",
            source_locale=str(origin) if origin else None,
            audience=str(self.audience.locale),
            is_new=(now and now.result.translation) != (then and then.result.translation),
        )


class Turn(_Value):
    message: str
    reply: str


class Record(_Value):
    state: State
    past: tuple[State, ...] = ()
    focus: tuple[Span, ...] = ()
    """What "it" and "that one" mean."""
    last_call: Call | None = None
    turns: tuple[Turn, ...] = ()

    def advanced(self, state: State) -> Self:
        """With one more step to undo, if the state is another."""
        if state == self.state:
            return self
        return self.but(state=state, past=(*self.past, self.state)[-_UNDO_STEPS:])

    def undone(self) -> Self:
        state = self.past[-1]
        focus = () if state.shown(self.state).is_new else self.focus
        return self.but(state=state, past=self.past[:-1], focus=focus, last_call=None)
