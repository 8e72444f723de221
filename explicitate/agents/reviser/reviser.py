"""Carrying a reviewer's change out."""

from contextlib import AbstractContextManager

from explicitate.agents.reviser import changes, explaining, reshaping
from explicitate.agents.reviser.research import Research
from explicitate.agents.reviser.subject import Subject
from explicitate.core.result import Edit, Result
from explicitate.core.segment import Segment, Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel
from explicitate.tools.align import Aligner
from explicitate.tools.search import Sense


class Reviser:
    """Keeps nothing between calls. Threads may share it: `lock` guards model and knowledge."""

    def __init__(
        self,
        model: LanguageModel,
        knowledge: KnowledgeBase,
        aligner: Aligner,
        settings: Settings,
        lock: AbstractContextManager[object],
    ) -> None:
        self._research = Research(model, knowledge, aligner, settings)
        self._lock = lock

    def revise(self, segment: Segment, result: Result, change: changes.Change) -> Result:
        """The result with the change made. Otherwise `CannotReviseError` says why not."""
        research = self._research
        with self._lock:
            subject = self._subject(segment, result, change.span)
            match change, subject.edit:
                case changes.Reword(wording=words), _:
                    return reshaping.reword(research, subject, " ".join(words.split()))
                case changes.Reinterpret(meaning=meaning), _:
                    return explaining.reinterpret(research, subject, meaning)
                case changes.Explain(), None:
                    return explaining.explain(research, subject)
                case changes.Explain(), _:
                    raise subject.refusal("it is already explained")
                case changes.Reject(), Edit():
                    return subject.without_edit(SkipReason.REJECTED)
                case changes.Move(placement=placement), Edit() as edit:
                    return reshaping.move(research, subject, edit, placement)
                case changes.Shorten(), Edit() as edit:
                    edits = reshaping.shorter(research, subject, edit)
                    return subject.with_first(edits, "it can get no shorter")
                case changes.Lengthen(), Edit() as edit:
                    edits = reshaping.longer(research, subject, edit)
                    return subject.with_first(edits, "the sources say nothing more that fits here")
            raise subject.refusal("there is no edit to change")

    def senses(self, segment: Segment, result: Result, span: Span) -> list[Sense]:
        """What the words at `span` may mean, the likeliest first."""
        with self._lock:
            return self._research.look_up(self._subject(segment, result, span))

    def _subject(self, segment: Segment, result: Result, span: Span) -> Subject:
        return Subject.at(span, segment, result, self._research.knowledge, self._research.settings)
