"""Carrying a reviewer's change out."""

from contextlib import AbstractContextManager

from explicitate.agents.reviser import changes, explaining, reshaping
from explicitate.agents.reviser.earlier import upgraded
from explicitate.agents.reviser.research import Research
from explicitate.agents.reviser.subject import Subject, edit_at, matched, required_site, span_of
from explicitate.core.result import Edit, Result
from explicitate.core.segment import Segment, Span
from explicitate.core.settings import Settings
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
                case changes.Reject(), Edit() as edit:
                    return subject.without(edit)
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
            site = self._subject(segment, result, span).site
            return [link.sense for link in self._research.links(site)]

    def _subject(self, segment: Segment, result: Result, span: Span) -> Subject:
        research, segment = self._research, matched(segment, result)
        result = upgraded(result, segment.audience.language)
        edit = edit_at(span, result)
        span = span_of(edit) if edit else span
        site = required_site(span, segment, result, research.knowledge, research.encoder)
        return Subject(result, site, edit, research.settings.max_words)
