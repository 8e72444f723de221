"""From settled cases to a segment's result."""

import re
from collections.abc import Iterator
from itertools import chain

from explicitate.core.result import Edit, Result, Skip
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import Length, Placement, SkipReason
from explicitate.glosses.gloss import MAX_WORDS, Gloss
from explicitate.glosses.placement import Fit, as_head_noun, fits
from explicitate.glosses.verbatim import plain_glosses
from explicitate.survey.case import Case
from explicitate.survey.memory import Memory

_MARKER = re.compile(r"\[(\d{1,4})\]")
_INLINE = frozenset(Placement) - {Placement.FOOTNOTE}
# With the look-up incomplete, these are not known to be so.
_NEED_EVERY_ENTRY = {SkipReason.NOT_FOUND, SkipReason.UNSURE, SkipReason.NO_EVIDENCE}


def place(segment: Segment, cases: list[Case], memory: Memory, settings: Settings) -> Result:
    text = segment.translation
    memory.footnotes = max([memory.footnotes, *map(int, _MARKER.findall(text))])
    edits: list[Edit] = []
    room = segment.budget if segment.budget is not None else float("inf")
    for case in cases:
        if case.lookup_failed and case.skip in _NEED_EVERY_ENTRY:
            case.skip = SkipReason.LOOKUP_FAILED
        if case.sense and case.sense.entity.id in memory.entities and case.skip is None:
            case.leave(SkipReason.REPEAT, "place", "this entity has been explained")
        if case.skip is None and (edit := _edit(case, memory, room, settings)):
            edits.append(edit)
            room -= len(edit.text) - (edit.end - edit.start)
            memory.footnotes += edit.note is not None
        if case.sense and case.skip in {None, SkipReason.ALREADY_EXPLAINED}:
            memory.entities.add(case.sense.entity.id)
    skipped = [
        Skip(start=case.context.span.start, end=case.context.span.end, reason=case.skip)
        for case in cases
        if case.skip
    ]
    return Result.of(text, edits, skipped, [step for case in cases for step in case.trace])


def _edit(case: Case, memory: Memory, room: float, settings: Settings) -> Edit | None:
    assert case.sense
    reason = SkipReason.NO_PLACE
    for gloss, fit in _options(case, f"[{memory.footnotes + 1}]", settings):
        if any(fit.span.overlaps(span) for span in case.segment.protected):
            continue
        if len(fit.before) + len(fit.after) > room:
            reason = SkipReason.OVER_BUDGET
            continue
        case.note("place", f"{fit.placement}: {gloss.text!r}")
        return Edit(
            start=fit.span.start,
            end=fit.span.end,
            text=fit.before + fit.span.of(case.segment.translation) + fit.after,
            before=fit.before,
            after=fit.after,
            note=fit.note,
            type=gloss.type,
            placement=fit.placement,
            entity=None if case.rule and case.rule.gloss else case.sense.entity.id,
            reason=_reason(case),
            evidence=list(gloss.evidence),
        )
    case.leave(reason, "place", "no wording fits here")
    return None


def _options(case: Case, marker: str, settings: Settings) -> Iterator[tuple[Gloss, Fit]]:
    """The chosen gloss in the preferred place, then in any; then plainer glosses."""
    assert case.sense
    assert case.gloss
    allowed = case.segment.placements
    wanted = Placement.FOOTNOTE if settings.length is Length.LONG else settings.placement
    # Running text gets no footnote unasked, unless the format allows nothing else.
    tiers = [allowed & {wanted}, (allowed & _INLINE) or allowed]
    plainer = plain_glosses(case.sense, case.context, MAX_WORDS[settings.length])
    briefest = (
        [as_head_noun(case.gloss, case.context)]
        if settings.length is Length.AUTO and wanted in {None, Placement.HEAD_NOUN}
        else []
    )
    for gloss in filter(None, chain(briefest, [case.gloss], plainer)):
        is_article = gloss.is_verbatim and case.rule is None
        for placements in [allowed & {Placement.FOOTNOTE}] if is_article else tiers:
            for fit in fits(gloss, case.sense, case.context, placements, marker):
                yield gloss, fit


def _reason(case: Case) -> str:
    if case.is_required:
        return "The glossary asks for it."
    readers = case.segment.audience.locale
    return f"Unfamiliar to {readers} readers: {case.distance(case.sense)}."
