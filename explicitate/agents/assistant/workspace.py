"""One turn's working copy of a conversation. Nothing done here lasts unless the turn ends."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from explicitate.agents.assistant import answers
from explicitate.agents.assistant.pasting import pasted
from explicitate.agents.assistant.referring import name_at
from explicitate.agents.assistant.state import Passage, Record
from explicitate.agents.reviser.changes import CannotReviseError, Change, Reject
from explicitate.agents.reviser.footnotes import renumbered
from explicitate.agents.reviser.reviser import Reviser
from explicitate.agents.reviser.subject import span_of
from explicitate.core.errors import InputError, ModelError
from explicitate.core.result import Result, Skip
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel

_SAME_PASSAGE = 0.75


class Means(NamedTuple):
    """What all conversations share. Whoever uses it holds `lock`."""

    system: Callable[[Iterable[Segment]], Iterator[Result]]
    reviser: Reviser
    model: LanguageModel
    knowledge: KnowledgeBase
    settings: Settings
    lock: AbstractContextManager[object]


class Workspace:
    def __init__(
        self, record: Record, means: Means, report: Callable[[str], None], saves_rules: bool = False
    ) -> None:
        self.means, self.report, self.saves_rules = means, report, saves_rules
        self._record = record
        self.state, self.focus, self.last_call = record.state, record.focus, record.last_call
        self.shows_passage = False
        """Whether the user should see the passage, even if it has not changed."""
        self.request = ""
        """What the message asks, without its passage."""
        self.incoming = ""
        """A pasted passage that is waiting for `settle`."""
        self._is_stale = False

    @property
    def is_unsettled(self) -> bool:
        return bool(self.incoming or (self._is_stale and self.state.passage))

    @property
    def passage(self) -> Passage:
        if self.state.passage is None:
            raise InputError("There is no passage yet: please paste one.")
        return self.state.passage

    def record(self) -> Record:
        """The conversation after the turn, which is one step to undo."""
        return self._record.advanced(self.state).but(focus=self.focus, last_call=self.last_call)

    def undo(self) -> bool:
        record = self.record()
        if record.past:
            self._record = record.undone()
            self.state, self.focus, self.last_call = self._record.state, self._record.focus, None
            self._is_stale = False
        return bool(record.past)

    def tried(self, result: Result, change: Change) -> Result:
        """What a change would make of a result of this passage."""
        return self.means.reviser.revise(self._styled(self.passage.segment), result, change)

    def run(self, segment: Segment) -> Result:
        (result,) = self.means.system([replace(self._styled(segment), doc=None)])
        if result.error:
            raise ModelError(f"I could not do this passage: {result.error}.")
        return result

    def revise(self, change: Change) -> None:
        passage = self.passage
        result = self.tried(passage.result, change)
        before, after = ({e.entity for e in r.edits if e.entity} for r in (passage.result, result))
        taken_out = before - after if isinstance(change, Reject) else set()
        self.state = self.state.but(
            passage=passage.but(result=result, changes=(*passage.changes, change)),
            rejected=(self.state.rejected | taken_out) - after,
        )

    def change_setting(self, **fields: object) -> None:
        """Set the readers or the source's locale. The passage follows at the next `settle`."""
        changed = self.state.but(**fields)
        if changed.audience != self.state.audience:
            changed = changed.but(explained={})
        self._is_stale |= changed != self.state
        self.state = changed

    def settle(self) -> str:
        """Do the incoming passage; or the one on the table again, for its new readers or source."""
        if self.incoming:
            return self._take()
        old, state = self.passage, self.state
        was, origin = old.segment, state.source_locale or old.segment.source_locale
        if was.source and origin and was.source_locale:
            # The source on the table is in the language that it is in.
            origin = origin if origin.language == was.source_locale.language else was.source_locale
        if state.audience.language == was.audience.language:
            segment = replace(was, audience=state.audience, source_locale=origin)
            return self._explicitate(segment, old)
        if not was.source:
            segment = Segment("", state.audience, old.result.translation, was.audience.locale)
        elif origin and origin.language == state.audience.language:
            segment = Segment(was.source, state.audience)
        else:
            segment = Segment("", state.audience, was.source, origin)
        return self._explicitate(segment)

    def _take(self) -> str:
        text, self.incoming = self.incoming, ""
        state, old = self.state, self.state.passage
        segment = pasted(text, state.audience, state.source_locale)
        if old and old.segment.audience == state.audience and not _is_corrected(old, segment):
            names = {
                e.entity: name_at(span_of(e), old.result) for e in old.result.edits if e.entity
            }
            self.state = state.but(explained=state.explained | names)
        self.last_call = None
        return self._explicitate(segment)

    def _explicitate(self, segment: Segment, old: Passage | None = None) -> str:
        """With `old`, its translation stays, and so do the user's changes wherever they can."""
        given = replace(segment, translation=old.result.translation) if old else segment
        verb = f"Translating into {segment.audience.locale.language_name}"
        self.report(verb if given.needs_translation else "Looking for what your readers lack")
        result = self._once(self.run(given))
        self.state = self.state.but(passage=Passage(segment=segment, result=result))
        for change in old.changes if old else ():
            with suppress(CannotReviseError):
                self.revise(change)
        self.focus, self.shows_passage, self._is_stale = (), True, False
        return answers.summary(self.passage)

    def _styled(self, segment: Segment) -> Segment:
        return replace(segment, placements=segment.placements - self.state.banned)

    def _once(self, result: Result) -> Result:
        """Without what earlier passages explained, or the user has taken out."""
        state = self.state
        reasons: dict[str | None, SkipReason] = dict.fromkeys(state.explained, SkipReason.REPEAT)
        reasons |= dict.fromkeys(state.rejected, SkipReason.REJECTED)
        skipped = [
            Skip(start=edit.start, end=edit.end, reason=reasons[edit.entity])
            for edit in result.edits
            if edit.entity in reasons
        ]
        edits = [edit for edit in result.edits if edit.entity not in reasons]
        for skip in result.skipped:
            is_met = state.met(name_at(span_of(skip), result))
            skipped.append(
                skip.model_copy(update={"reason": SkipReason.REPEAT}) if is_met else skip
            )
        return renumbered([Result.of(result.translation, edits, sorted(skipped, key=span_of))])[0]


def _is_corrected(old: Passage, new: Segment) -> bool:
    """Whether it is the same passage again, whose readers have thus met nothing yet."""
    before = old.result.translation if new.translation else old.segment.source
    after = new.translation or new.source
    return SequenceMatcher(None, before.split(), after.split()).ratio() >= _SAME_PASSAGE
