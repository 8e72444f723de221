"""Carrying a change out, with the explicitator's own steps."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace

from explicitate.agents.explicitator import choosing, reading
from explicitate.agents.explicitator.localising import localise
from explicitate.agents.reviser import changes, wording
from explicitate.agents.reviser.meanings import listed, meant
from explicitate.agents.reviser.subject import Subject
from explicitate.agents.reviser.wording import anywhere, placed, size
from explicitate.core.errors import LookupFailedError
from explicitate.core.result import Edit, Result
from explicitate.core.segment import Segment, Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import INLINE, EditType, Length, Placement, SkipReason
from explicitate.glosses import described, existing, measurements
from explicitate.glosses.gloss import MAX_WORDS, Gloss
from explicitate.glosses.placement import as_head_noun
from explicitate.glosses.verbatim import lead_gloss
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity
from explicitate.llm.protocol import LanguageModel
from explicitate.survey import aligning, senses
from explicitate.survey.finding import use_wording
from explicitate.tools.alignment import Aligner
from explicitate.tools.lookup import Sense, describe, look_up

_NO_PLACE = "no gloss fits this place in the sentence"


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
        self._model, self._knowledge, self._aligner = model, knowledge, aligner
        self._settings, self._lock = settings, lock

    def revise(self, segment: Segment, result: Result, change: changes.Change) -> Result:
        """The result with the change made. Otherwise `CannotReviseError` says why not."""
        with self._lock:
            subject = Subject.at(change.span, segment, result, self._knowledge, self._settings)
            match change, subject.edit:
                case changes.Reword(wording=words), _:
                    return self._reword(subject, " ".join(words.split()))
                case changes.Reinterpret(meaning=meaning), _:
                    return self._reinterpret(subject, meaning)
                case changes.Explain(), None:
                    return self._explain(subject)
                case changes.Explain(), _:
                    raise subject.refusal("it is already explained")
                case changes.Reject(), Edit():
                    return subject.without_edit(SkipReason.REJECTED)
                case changes.Move(placement=placement), Edit() as edit:
                    return self._move(subject, edit, placement)
                case changes.Shorten(), Edit() as edit:
                    return subject.with_first(self._shorter(subject, edit), "it can get no shorter")
                case changes.Lengthen(), Edit() as edit:
                    otherwise = "the sources say nothing more that fits here"
                    return subject.with_first(self._longer(subject, edit), otherwise)
            raise subject.refusal("there is no edit to change")

    def senses(self, segment: Segment, result: Result, span: Span) -> list[Sense]:
        """What the words at `span` may mean, the likeliest first."""
        with self._lock:
            return self._look_up(Subject.at(span, segment, result, self._knowledge, self._settings))

    def _reword(self, subject: Subject, words: str) -> Result:
        if not any(map(str.isalnum, words)) or not words.isprintable():
            raise subject.refusal("a wording must be plain words")
        self._recall(subject)
        first = subject.placement
        gloss = wording.own_words(words)
        if subject.edit and subject.edit.type in measurements.TYPES:
            gloss = replace(gloss, type=subject.edit.type)
        return subject.with_first(anywhere(subject, gloss, first), _NO_PLACE)

    def _move(self, subject: Subject, edit: Edit, placement: Placement | None) -> Result:
        if placement and placement is edit.placement:
            raise subject.refusal("it is there already")
        if placement and placement not in subject.case.segment.placements:
            raise subject.refusal(f"this format allows no {placement}")
        self._recall(subject)
        wanted = {placement} if placement else INLINE - {edit.placement}
        gloss = wording.current_gloss(edit, subject.case)
        glosses = [gloss]
        # Whole sentences cannot stand inside another, and a bare noun is too little for a note.
        is_bare = placement is Placement.FOOTNOTE and edit.placement is Placement.HEAD_NOUN
        if (is_bare or edit.note == gloss.text) and not wording.is_given(edit):
            glosses = [g for g in self._glosses(subject) if size(g) <= MAX_WORDS[Length.MID]][:1]
            glosses += [gloss] if is_bare else []
        if placement is Placement.HEAD_NOUN:
            glosses = [as_head_noun(gloss, subject.case.context) or gloss for gloss in glosses]
        edits = (moved for gloss in glosses for moved in placed(subject, gloss, wanted))
        return subject.with_first(edits, "the sentence's grammar does not allow that")

    def _shorter(self, subject: Subject, edit: Edit) -> Iterator[Edit]:
        self._recall(subject)
        now = wording.current_gloss(edit, subject.case)
        shorter = [gloss for gloss in self._glosses(subject) if size(gloss) < size(now)]
        # What it is matters more than where it is, and a word less would hardly show.
        shorter.sort(
            key=lambda g: (g.type is EditType.SPECIFICATION, 3 * size(g) > 2 * size(now), -size(g))
        )
        for gloss in shorter:
            first = Placement.HEAD_NOUN if size(gloss) == 1 and not edit.note else edit.placement
            yield from anywhere(subject, gloss, first)

    def _longer(self, subject: Subject, edit: Edit) -> Iterator[Edit]:
        sense = self._recall(subject)
        now = wording.current_gloss(edit, subject.case)
        longer = [gloss for gloss in self._glosses(subject) if size(gloss) > size(now)]
        longer.sort(key=lambda gloss: gloss.type is EditType.SPECIFICATION)
        for gloss in longer:
            yield from anywhere(subject, gloss, edit.placement)
        code = subject.case.context.tongue.code
        if sense.facts and (summary := self._knowledge.article(sense.entity, code)):
            entity = sense.entity.model_copy(update={"summaries": {code: summary}})
            lead = lead_gloss(replace(sense, entity=entity), code)
            if lead and size(lead) > size(now):
                yield from placed(subject, lead, {Placement.FOOTNOTE})

    def _explain(self, subject: Subject) -> Result:
        case, settings = subject.case, self._settings
        for offer in measurements.offers(case.segment, set(EditType), replace=settings.replace):
            if offer.span.overlaps(case.span):
                return subject.with_first(offer.edits, "the text already explains it")
        if existing.has_aside(case.context):
            raise subject.refusal("the text already explains it")
        rule = self._knowledge.glossary.rule(case.name, case.segment.audience.locale)
        if rule and rule.gloss:
            case.rule = rule
            use_wording(case, rule.gloss)
            assert case.gloss
            return subject.with_first(anywhere(subject, case.gloss, settings.placement), _NO_PLACE)
        found = self._known(subject)
        if settings.system == "agent":
            reading.read([case], self._model, settings.length)
            choosing.choose([case], self._model, settings.length)
            choosing.verify([case], self._model, settings.length)
            localise([case], self._model, settings.length)
        elif len(found) == 1:
            case.sense = found[0]
        if case.sense is None:
            options = listed(found, case.name)
            raise changes.UnsureError(f"“{case.name}” may be {options}. Please say what is meant.")
        return self._explained(subject, None if case.skip else case.gloss)

    def _reinterpret(self, subject: Subject, meaning: str) -> Result:
        case, now = subject.case, subject.edit and subject.edit.entity
        found = self._known(subject)
        fitting = meant(meaning, found)
        case.sense = next((sense for sense in fitting if sense.entity.id != now), None)
        if case.sense is None:
            known = f"the sources know it only as {listed(found, case.name)}"
            is_so = fitting and meaning.strip()
            raise subject.refusal("it is already explained as that" if is_so else known)
        case.skip = None
        return self._explained(subject, None)

    def _explained(self, subject: Subject, gloss: Gloss | None) -> Result:
        """With the case's sense newly explained, by `gloss` if that fits."""
        case, settings = subject.case, self._settings
        assert case.sense
        if any(edit.entity == case.sense.entity.id for edit in subject.others):
            raise subject.refusal("the passage explains it at another mention")
        if described.is_described(case.context, case.sense):
            raise subject.refusal("the text already says what it is")

        def edits() -> Iterator[Edit]:
            first = settings.placement or subject.placement
            if gloss:
                is_article = gloss.is_verbatim
                noun = as_head_noun(gloss, case.context) if settings.length is Length.AUTO else None
                yield from anywhere(
                    subject, noun or gloss, Placement.FOOTNOTE if is_article else first
                )
            for plain in self._glosses(subject):
                if size(plain) <= MAX_WORDS[settings.length]:
                    yield from anywhere(subject, plain, first)

        return subject.with_first(edits(), "its entry says nothing usable in this language")

    def _glosses(self, subject: Subject) -> list[Gloss]:
        """What the evidence can say of the case's sense in the readers' language."""
        case = subject.case
        assert case.sense
        glosses = wording.all_glosses(case.sense, case.context)
        is_described = any(gloss.type is not EditType.SPECIFICATION for gloss in glosses)
        if is_described or not case.sense.original or self._settings.system != "agent":
            return glosses
        drafts = wording.all_glosses(case.sense.original, case.context_of(case.sense))
        cases = [replace(case, gloss=draft, skip=None, trace=[]) for draft in drafts]
        localise(cases, self._model, Length.MID)
        return [case.gloss for case in cases if case.gloss and case.skip is None] + glosses

    def _recall(self, subject: Subject) -> Sense:
        """Give the case the sense that its edit has."""
        case, id = subject.case, subject.edit and subject.edit.entity
        case.sense = Sense(Entity(id=wording.USER), case.name, ())
        if id:
            locale = case.segment.audience.locale
            # A look-up by name adds what the gazetteer knows.
            found = look_up(self._knowledge, [case.name], locale, case.segment.source_locale)
            found += describe(self._knowledge, self._knowledge.get([id]).values(), locale.language)
            case.sense = next((sense for sense in found if sense.entity.id == id), case.sense)
        return case.sense

    def _look_up(self, subject: Subject) -> list[Sense]:
        case = subject.case
        if self._settings.system == "agent":
            aligning.align([case], self._aligner)
        senses.look_up_all([case], self._knowledge)
        senses.measure([case], self._knowledge)
        if case.lookup_failed and not case.senses:
            raise LookupFailedError(
                f"“{case.name}” could not be looked up: Wikimedia gave no answer."
            )
        return list(case.senses)

    def _known(self, subject: Subject) -> list[Sense]:
        if found := self._look_up(subject):
            return found
        where = "" if self._knowledge.wikimedia else " on this machine"
        raise subject.refusal(
            f"no source{where} has an entry for it. You can give your own wording"
        )
