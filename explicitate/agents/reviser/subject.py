"""The words that a change is about, and the result with another edit on them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from explicitate.agents.reviser.changes import CannotReviseError
from explicitate.agents.reviser.footnotes import first_number, in_sequence
from explicitate.core.result import Edit, Result, Skip, apply_edits
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import Placement, SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import name_key
from explicitate.knowledge.glossary import Rule
from explicitate.languages.words import split_sentences
from explicitate.llm.encoder import Encoder
from explicitate.pipeline.document import Document
from explicitate.pipeline.findings import Verdict
from explicitate.pipeline.gloss import NAMES, Gloss
from explicitate.pipeline.link import Link
from explicitate.pipeline.place import edits_of
from explicitate.pipeline.room import Room
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import site_at

_MAX_WORDS = 20
_QUOTED = re.compile(r"""["'“‘«„「《]\s*(.+?)\s*["'”’»“」》]""", re.DOTALL)
REFUSALS = {
    SkipReason.ALREADY_EXPLAINED: "the text already says what it is",
    SkipReason.NO_EVIDENCE: "its entry says nothing usable in this language",
    SkipReason.MODEL_FAILED: "the model gave no usable reply",
    SkipReason.PROTECTED: "the file protects those words",
    SkipReason.NO_PLACE: "it would overlap another edit",
    SkipReason.OVER_BUDGET: "there is no room for that many words",
}


def span_of(item: Edit | Skip) -> Span:
    return Span(item.start, item.end)


@dataclass(frozen=True, slots=True)
class Subject:
    result: Result
    site: Site
    edit: Edit | None
    """The one that the words have now."""
    max_words: int | None

    @property
    def others(self) -> list[Edit]:
        return [edit for edit in self.result.edits if edit is not self.edit]

    def refusal(self, why: str) -> CannotReviseError:
        return CannotReviseError(f"“{self.site.name}”: {why}.")

    def placed(
        self, gloss: Gloss, link: Link | None, placements: Iterable[Placement]
    ) -> Iterator[Edit]:
        old = self.edit
        for edit in edits_of(Verdict(self.site, gloss, link=link), gloss, placements):
            if old and old.entity == edit.entity:
                yield edit.model_copy(update={"reason": old.reason, "confidence": old.confidence})
            else:
                yield edit.model_copy(update={"reason": "The reviewer asked for it."})

    def anywhere(
        self, gloss: Gloss, link: Link | None, first: Placement | None = None
    ) -> Iterator[Edit]:
        """In the `first` place, or else where the gloss is now; in the text; as a footnote."""
        order = [*self.inline(gloss), Placement.FOOTNOTE]
        first = first or (self.edit.placement if self.edit else None)
        return self.placed(gloss, link, sorted(order, key=lambda place: place is not first))

    def inline(self, gloss: Gloss) -> list[Placement]:
        """The places in the running text that suit a gloss, the most natural first."""
        site, grammar = self.site, self.site.lang.grammar
        joined = [Placement.HEAD_NOUN, Placement.PREMODIFIER]
        asides = [Placement.PARENTHESIS, Placement.APPOSITIVE]
        if gloss.is_verbatim:
            # It gets no article, so between commas it needs its own.
            is_bare = grammar.indefinite_article and gloss.text.split()[0] not in grammar.articles
            joined *= gloss.text[-1].isalnum()
            if is_bare and Placement.PARENTHESIS in site.segment.placements:
                return [*joined, Placement.PARENTHESIS]
        # As in placing, a document keeps to one kind of aside.
        has_brackets = any(e.entity and e.placement is asides[0] for e in self.others)
        is_plain = grammar.indefinite_article and not (site.mention.is_term or gloss.type in NAMES)
        suits_commas = is_plain and site.segment.doc is None and not has_brackets
        return joined + (asides[::-1] if suits_commas else asides)

    def without(self, edit: Edit) -> Result:
        skip = Skip(start=edit.start, end=edit.end, reason=SkipReason.REJECTED)
        skipped = sorted([*self._skipped_beside(span_of(edit)), skip], key=span_of)
        edits = in_sequence(self.others, first_number(self.result))
        return Result.of(self.result.translation, edits, skipped)

    def with_first(
        self,
        candidates: Iterable[Edit],
        otherwise: str = "no gloss fits this place in the sentence",
    ) -> Result:
        """The result with the first of the candidates that the segment has room for."""
        reason = None
        for candidate in candidates:
            edits = sorted([*self.others, candidate], key=span_of)
            edits = in_sequence(edits, first_number(self.result))
            if (reason := self._refusal(edits)) is None:
                skipped = self._skipped_beside(span_of(candidate))
                return Result.of(self.result.translation, edits, skipped)
        raise self.refusal(REFUSALS[reason] if reason else otherwise)

    def _refusal(self, edits: list[Edit]) -> SkipReason | None:
        room = Room(self.site.segment, Document(), self.max_words)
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


def edit_at(span: Span, result: Result) -> Edit | None:
    if not 0 <= span.start <= span.end <= len(result.translation):
        raise CannotReviseError(f"Characters {span.start}-{span.end} are not in the passage.")
    edits = [e for e in result.edits if span_of(e) == span or span_of(e).overlaps(span)]
    if len(edits) > 1:
        raise CannotReviseError("Those words have several edits: choose one.")
    return next(iter(edits), None)


def required_site(
    span: Span, segment: Segment, result: Result, knowledge: KnowledgeBase, encoder: Encoder
) -> Site:
    """Like a glossary's "always", a request overrides what the readers are taken to know."""
    text = segment.translation
    marks = sorted([*map(span_of, result.edits), *map(span_of, result.skipped)])
    if span not in marks or not span.of(text).strip():
        span = _whole_words(span, text, segment.audience.language)
    # An edit's span takes in the quotation marks around its name, and a footnote's the "'s".
    if span.of(text)[1:].endswith(("'s", "’s")) and not knowledge.knows(span.of(text)):
        span = Span(span.start, span.end - 2)
    if quoted := _QUOTED.fullmatch(text, *span):
        span = Span(*quoted.span(1))
    if (site := site_at(segment, span, encoder)) is None:
        raise CannotReviseError("There are no words there.")
    document = Document()
    for earlier in (mark for mark in marks if mark.end <= span.start):
        document.learn(earlier.of(text))
    rule = knowledge.glossary.rule(site.name, segment.audience.locale)
    required = Rule(site.name, explain=True, gloss=rule.gloss if rule else None)
    return replace(site, rule=required, full_name=document.full_names.get(name_key(site.name)))


def _whole_words(span: Span, text: str, code: str) -> Span:
    for words in split_sentences(text, code):
        chosen = [word for word in words if span.overlaps(Span(word.start, word.end))]
        if any(character.isalnum() for word in chosen for character in word.text):
            if len(chosen) > _MAX_WORDS or text[words[-1].end : span.end].strip():
                raise CannotReviseError("Choose a name or a short phrase, within one sentence.")
            return Span(chosen[0].start, chosen[-1].end)
    raise CannotReviseError("There are no words there.")
