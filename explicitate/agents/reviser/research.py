"""What the sources say about the words of a change, by the explicitator's own steps."""

from dataclasses import dataclass, replace

from explicitate.agents.explicitator.localising import localise
from explicitate.agents.reviser import wording
from explicitate.agents.reviser.subject import Subject
from explicitate.core.errors import LookupFailedError
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import EditType, Length
from explicitate.glosses.gloss import Gloss
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity
from explicitate.llm.protocol import LanguageModel
from explicitate.survey import aligning, senses
from explicitate.tools.align import Aligner
from explicitate.tools.search import Sense, describe, look_up


@dataclass(frozen=True, slots=True)
class Research:
    model: LanguageModel
    knowledge: KnowledgeBase
    aligner: Aligner
    settings: Settings

    def glosses(self, subject: Subject) -> list[Gloss]:
        """What the evidence can say of the case's sense in the readers' language."""
        case = subject.case
        assert case.sense
        glosses = wording.all_glosses(case.sense, case.context)
        is_described = any(gloss.type is not EditType.SPECIFICATION for gloss in glosses)
        if is_described or not case.sense.original or self.settings.system != "agent":
            return glosses
        drafts = wording.all_glosses(case.sense.original, case.context_of(case.sense))
        cases = [replace(case, gloss=draft, skip=None, trace=[]) for draft in drafts]
        localise(cases, self.model, Length.MID)
        return [case.gloss for case in cases if case.gloss and case.skip is None] + glosses

    def recall(self, subject: Subject) -> Sense:
        """Give the case the sense that its edit has."""
        case, id = subject.case, subject.edit and subject.edit.entity
        case.sense = Sense(Entity(id=wording.USER), case.name, ())
        if id:
            locale = case.segment.audience.locale
            # A look-up by name adds what the gazetteer knows.
            found = look_up(self.knowledge, [case.name], locale, case.segment.source_locale)
            found += describe(self.knowledge, self.knowledge.get([id]).values(), locale.language)
            case.sense = next((sense for sense in found if sense.entity.id == id), case.sense)
        return case.sense

    def look_up(self, subject: Subject) -> list[Sense]:
        """What the words may mean, the likeliest first."""
        case = subject.case
        if self.settings.system == "agent":
            aligning.align([case], self.aligner)
        senses.look_up_all([case], self.knowledge)
        senses.measure([case], self.knowledge)
        if case.lookup_failed and not case.senses:
            raise LookupFailedError(
                f"“{case.name}” could not be looked up: Wikimedia gave no answer."
            )
        return list(case.senses)

    def known(self, subject: Subject) -> list[Sense]:
        """Like `look_up`, but a name without an entry is refused."""
        if found := self.look_up(subject):
            return found
        where = "" if self.knowledge.wikimedia else " on this machine"
        raise subject.refusal(
            f"no source{where} has an entry for it. You can give your own wording"
        )
