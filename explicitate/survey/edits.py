"""From a settled sheet to its segment's result."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from explicitate.core.offer import Offer
from explicitate.core.result import Edit, Result, Skip
from explicitate.core.segment import Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import INLINE, EditType, Length, Placement, SkipReason, Style
from explicitate.glosses.gloss import MAX_WORDS, Gloss
from explicitate.glosses.other_names import other_name
from explicitate.glosses.placement import Fit, as_head_noun, fits
from explicitate.glosses.terms import typed
from explicitate.glosses.verbatim import plain_glosses
from explicitate.knowledge.entity import name_key
from explicitate.survey.case import Case
from explicitate.survey.reasons import unfamiliar
from explicitate.survey.room import Room
from explicitate.survey.sheet import Sheet

_MARKER = re.compile(r"\[(\d{1,4})\]")
# With the look-up incomplete, these are not known to be so.
_NEED_EVERY_ENTRY = {SkipReason.NOT_FOUND, SkipReason.UNSURE, SkipReason.NO_EVIDENCE}


def place(sheet: Sheet, settings: Settings) -> Result:
    return _Placer(sheet, settings).result()


def last_marker(text: str) -> int:
    """The highest number among the footnotes that a text already has."""
    return max(map(int, _MARKER.findall(text)), default=0)


def numbered(edit: Edit, number: int) -> Edit:
    """The edit with this marker, if it is a footnote."""
    if edit.note is None:
        return edit
    marker = f"[{number}]"
    text = edit.text.removesuffix(edit.after or "") + marker
    return edit.model_copy(update={"after": marker, "text": text})


class _Placer:
    """Goes through a segment in order, and makes each edit that there is still room for."""

    def __init__(self, sheet: Sheet, settings: Settings) -> None:
        self._sheet, self._memory, self._settings = sheet, sheet.memory, settings
        self._room = Room(sheet.segment, sheet.memory, settings.max_words)
        self._edits: list[Edit] = []

    def result(self) -> Result:
        sheet, memory, text = self._sheet, self._memory, self._sheet.segment.translation
        memory.footnotes = max(memory.footnotes, last_marker(text))
        items: list[Case | Offer] = [*sheet.cases, *sheet.offers]
        skipped = [
            Skip(start=item.span.start, end=item.span.end, reason=reason)
            for item in sorted(items, key=lambda item: item.span)
            if (reason := self._gloss(item) if isinstance(item, Case) else self._take(item))
        ]
        trace = [step for case in sheet.cases for step in case.trace]
        return Result.of(text, self._edits, skipped, trace)

    def _take(self, offer: Offer, *, is_required: bool = False) -> SkipReason | None:
        """Make the first of the edits that fits, or say why none does."""
        if offer.topic in self._memory.topics:
            return SkipReason.REPEAT
        if offer.skip is SkipReason.ALREADY_EXPLAINED and offer.topic:
            self._memory.topics.add(offer.topic)
        reasons = set()
        for edit in (numbered(edit, self._memory.footnotes + 1) for edit in offer.edits):
            is_wanted = is_required or edit.type in self._settings.types
            if reason := self._room.refusal(edit) if is_wanted else SkipReason.TYPE_OFF:
                reasons.add(reason)
                continue
            self._room.take(edit)
            self._edits.append(edit)
            self._memory.topics.update(filter(None, [offer.topic]))
            return None
        return min(reasons, key=list(SkipReason).index, default=offer.skip)

    def _gloss(self, case: Case) -> SkipReason | None:
        memory = self._memory
        if case.lookup_failed and case.skip in _NEED_EVERY_ENTRY:
            case.skip = SkipReason.LOOKUP_FAILED
        if case.skip is SkipReason.REPEAT and (first := memory.owed.get(name_key(case.name))):
            case.take_over(first)
        if case.sense is None:
            return case.skip
        if case.skip is SkipReason.ALREADY_EXPLAINED:
            memory.topics.add(case.sense.entity.id)
        elif case.skip is None:
            offer = Offer(case.span, self._wordings(case), topic=case.sense.entity.id)
            if reason := self._take(offer, is_required=case.is_required):
                case.leave(reason, "place", "no wording fits here")
                memory.owe(case)
            else:
                case.note("place", f"{self._edits[-1].placement}: {self._edits[-1].text!r}")
        return case.skip

    def _wordings(self, case: Case) -> Iterator[Edit]:
        """The chosen gloss in the preferred place, then in any; then plainer glosses."""
        assert case.sense
        settings, allowed = self._settings, case.segment.placements
        wanted = Placement.FOOTNOTE if settings.length is Length.LONG else settings.placement
        # Running text gets no footnote unasked, unless the format allows nothing else.
        tiers = [allowed & {wanted}, (allowed & INLINE) or allowed]
        for gloss in filter(None, self._glosses(case, wanted)):
            gloss = typed(gloss, case.sense, case.context)
            if settings.replace and gloss.type is EditType.OTHER_NAME:
                yield edit_of(case, gloss, None)
            is_article = gloss.is_verbatim and case.rule is None
            for placements in [allowed & {Placement.FOOTNOTE}] if is_article else tiers:
                for fit in fits(gloss, case.sense, case.context, placements):
                    yield edit_of(case, gloss, fit)

    def _glosses(self, case: Case, wanted: Placement | None) -> Iterable[Gloss | None]:
        assert case.sense
        assert case.gloss
        length, briefest = self._settings.length, []
        if length is Length.AUTO and not case.gloss.is_verbatim:
            briefest.append(other_name(case.sense, case.context))
            if wanted in {None, Placement.HEAD_NOUN}:
                briefest.append(as_head_noun(case.gloss, case.context))
        plainer = plain_glosses(case.sense, case.context, MAX_WORDS[length])
        return chain(briefest, [case.gloss], plainer)


def edit_of(case: Case, gloss: Gloss, fit: Fit | None) -> Edit:
    """Without a fit, the gloss replaces the name."""
    assert case.sense
    span: Span = fit.span if fit else case.span
    segment = case.segment
    reason = unfamiliar(case.distance(case.sense), segment.audience.locale, segment.source_locale)
    return Edit(
        start=span.start,
        end=span.end,
        text=fit.before + span.of(segment.translation) + fit.after if fit else gloss.text,
        style=Style.ADD if fit else Style.REPLACE,
        before=fit and fit.before,
        after=fit and fit.after,
        note=fit and fit.note,
        type=gloss.type,
        placement=fit and fit.placement,
        entity=None if case.rule and case.rule.gloss else case.sense.entity.id,
        reason="The glossary asks for it." if case.is_required else reason,
        evidence=list(gloss.evidence),
    )
