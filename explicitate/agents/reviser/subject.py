"""The words that a change is about, and the result with another edit on them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from explicitate.agents.reviser.changes import CannotReviseError
from explicitate.agents.reviser.footnotes import first_number, in_sequence
from explicitate.core.result import Edit, Result, Skip, apply_edits
from explicitate.core.segment import Segment, Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import Placement, SkipReason
from explicitate.glosses.context import Context
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.glossary import Rule
from explicitate.languages import language
from explicitate.languages.words import split_sentences
from explicitate.survey.case import Case
from explicitate.survey.finding import mentions_in
from explicitate.survey.memory import Memory
from explicitate.survey.room import Room
from explicitate.tools.spot import Mention

_MAX_WORDS = 20
_REFUSALS = {
    SkipReason.PROTECTED: "the file protects those words",
    SkipReason.NO_PLACE: "it would overlap another edit",
    SkipReason.OVER_BUDGET: "there is no room for that many words",
}


def span_of(item: Edit | Skip) -> Span:
    return Span(item.start, item.end)


@dataclass(frozen=True, slots=True)
class Subject:
    result: Result
    case: Case
    edit: Edit | None
    """The one that the words have now."""
    max_words: int | None

    @classmethod
    def at(
        cls,
        span: Span,
        segment: Segment,
        result: Result,
        knowledge: KnowledgeBase,
        settings: Settings,
    ) -> Self:
        segment = matched(segment, result)
        if not span.start <= span.end <= len(result.translation):
            raise CannotReviseError(f"Characters {span.start}-{span.end} are not in the passage.")
        edits = [e for e in result.edits if span_of(e) == span or span_of(e).overlaps(span)]
        if len(edits) > 1:
            raise CannotReviseError("Those words have several edits: choose one.")
        edit = next(iter(edits), None)
        context = _context(span_of(edit) if edit else span, segment, knowledge, settings, edit)
        # Like a glossary's "always", a request overrides what the readers are taken to know.
        case = Case(segment, context, Rule(context.name, explain=True))
        return cls(result, case, edit, settings.max_words)

    @property
    def name(self) -> str:
        return self.case.name

    @property
    def placement(self) -> Placement | None:
        return self.edit.placement if self.edit else None

    @property
    def others(self) -> list[Edit]:
        return [edit for edit in self.result.edits if edit is not self.edit]

    def refusal(self, why: str) -> CannotReviseError:
        return CannotReviseError(f"“{self.name}”: {why}.")

    def without_edit(self, reason: SkipReason) -> Result:
        start, end = span = span_of(self.edit) if self.edit else self.case.span
        skipped = [*self._skipped_beside(span), Skip(start=start, end=end, reason=reason)]
        edits = in_sequence(self.others, first_number(self.result))
        return Result.of(self.result.translation, edits, sorted(skipped, key=span_of))

    def with_first(self, candidates: Iterable[Edit], otherwise: str) -> Result:
        """The result with the first of the candidates that the segment has room for."""
        reason = None
        for candidate in candidates:
            edits = sorted([*self.others, candidate], key=span_of)
            edits = in_sequence(edits, first_number(self.result))
            if (reason := self._refusal(edits)) is None:
                skipped = self._skipped_beside(span_of(candidate))
                return Result.of(self.result.translation, edits, skipped)
        raise self.refusal(_REFUSALS[reason] if reason else otherwise)

    def _refusal(self, edits: list[Edit]) -> SkipReason | None:
        room = Room(self.case.segment, Memory(), self.max_words)
        for edit in edits:
            if reason := room.refusal(edit):
                return reason
            room.take(edit)
        return None

    def _skipped_beside(self, span: Span) -> list[Skip]:
        return [skip for skip in self.result.skipped if not span_of(skip).overlaps(span)]


def matched(segment: Segment, result: Result) -> Segment:
    """The segment with its result's translation, which the model may have made."""
    if segment.translation != result.translation and not segment.needs_translation:
        raise CannotReviseError("The result is not this passage's.")
    try:
        apply_edits(result.translation, result.edits)
    except ValueError as error:
        raise CannotReviseError(f"The result is damaged: {error}.") from None
    return replace(segment, translation=result.translation)


def _context(
    span: Span, segment: Segment, knowledge: KnowledgeBase, settings: Settings, edit: Edit | None
) -> Context:
    """The name that was found there, or else the words just as they were chosen."""
    lang = language(segment.audience.language)
    for mention in mentions_in(segment, knowledge, settings):
        context = Context.of(mention, lang, segment.translation)
        # A footnote's span takes in the "'s" after its name.
        is_noted = edit and edit.note and span.of(segment.translation)[:-2] == mention.text
        if span in {mention.span, context.span} or (is_noted and span.start == mention.span.start):
            return context
    return Context.of(_mention(span, segment.translation, lang.code), lang, segment.translation)


def _mention(span: Span, text: str, code: str) -> Mention:
    for words in split_sentences(text, code):
        chosen = [at for at, word in enumerate(words) if span.overlaps(Span(word.start, word.end))]
        if not any(character.isalnum() for at in chosen for character in words[at].text):
            continue
        first, last = chosen[0], chosen[-1]
        if len(chosen) > _MAX_WORDS or text[words[-1].end : span.end].strip():
            raise CannotReviseError("Choose a name or a short phrase, within one sentence.")
        whole = Span(words[first].start, words[last].end)
        name = " ".join(whole.of(text).split())
        return Mention(name, whole, tuple(words[:first]), tuple(words[last + 1 :]), name.islower())
    raise CannotReviseError("There are no words there.")
