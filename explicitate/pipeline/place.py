"""Step 7: from a segment's verdicts and offers to its edits, as far as there is room."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from explicitate.core.offer import Offer
from explicitate.core.result import Edit, Result, Skip, Step
from explicitate.core.segment import Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import INLINE, EditType, Length, Placement, SkipReason, Style
from explicitate.knowledge.entity import name_key
from explicitate.llm.encoder import Encoder
from explicitate.pipeline.findings import Findings, Verdict, is_redundant
from explicitate.pipeline.fits import Fit, fits
from explicitate.pipeline.gloss import NAMES, Gloss
from explicitate.pipeline.reasons import unfamiliar
from explicitate.pipeline.room import Room
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import Spotted
from explicitate.pipeline.word import as_noun, shortened, typed

_MARKER = re.compile(r"\[(\d{1,4})\]")
_INTEGRATED = [Placement.HEAD_NOUN, Placement.PREMODIFIER]
_ASIDES = [Placement.PARENTHESIS, Placement.APPOSITIVE]
# A member that is left alone for one of these leaves no gap in a list's glosses.
_NO_GAP = {
    SkipReason.FAMILIAR,
    SkipReason.ALREADY_EXPLAINED,
    SkipReason.REPEAT,
    SkipReason.GLOSSARY,
    SkipReason.FICTION,
}


def place(findings: Findings, settings: Settings, encoder: Encoder) -> list[Result]:
    return [_Placer(spotted, findings, settings, encoder).result() for spotted in findings.spotted]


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


def edits_of(verdict: Verdict, gloss: Gloss, placements: Iterable[Placement]) -> Iterator[Edit]:
    """The gloss in each of these places that the format and the grammar allow."""
    site, sense = verdict.site, verdict.link.sense if verdict.link else None
    allowed = [placement for placement in placements if placement in site.segment.placements]
    gloss = typed(gloss, sense, site) if sense else gloss
    return (_edit(verdict, gloss, fit) for fit in fits(gloss, sense, site, allowed))


def _edit(verdict: Verdict, gloss: Gloss, fit: Fit | None) -> Edit:
    """Without a fit, the gloss replaces the name."""
    segment, link = verdict.site.segment, verdict.link
    span = fit.span if fit else verdict.site.span
    reason = "The glossary asks for it."
    if verdict.need and not verdict.site.is_required:
        reason = unfamiliar(verdict.need.distance, segment.audience.locale, segment.source_locale)
    return Edit(
        start=span.start,
        end=span.end,
        text=fit.before + span.of(segment.translation) + fit.after if fit else gloss.text,
        style=Style.ADD if fit else Style.REPLACE,
        before=fit and fit.before,
        after=fit and fit.after,
        note=fit and fit.note,
        gloss=gloss.text,
        confidence=link and round(link.probability, 2),
        type=gloss.type,
        placement=fit and fit.placement,
        entity=link and link.sense.entity.id,
        reason=reason,
        evidence=list(gloss.evidence),
    )


def _lists_with_gaps(verdicts: Sequence[Verdict]) -> set[tuple[Span, ...]]:
    """A list is glossed throughout or not at all."""
    return {
        one.site.series
        for one in verdicts
        if one.site.is_listed and isinstance(one.outcome, SkipReason) and one.outcome not in _NO_GAP
    }


def _inheriting(later: Verdict, first: Verdict) -> Verdict:
    """A gloss that found no room passes to a later mention, unless that one is explained."""
    site = replace(later.site, rule=first.site.rule)
    is_told = isinstance(first.outcome, Gloss) and is_redundant(site, first.outcome)
    if later.outcome is SkipReason.ALREADY_EXPLAINED or is_told:
        return replace(first, site=site, outcome=SkipReason.ALREADY_EXPLAINED)
    is_free = later.outcome is SkipReason.REPEAT and not site.obstacle
    return replace(first, site=site) if is_free else later


def _topic(name: str) -> str:
    return f"name {name_key(name)}"


def _other_topics(verdict: Verdict) -> set[str]:
    """What the text explains is never linked, so it is known only by one of its names."""
    if verdict.link is None:
        return set()
    sense = verdict.link.sense
    surnames = verdict.site.name.split()[-1:] if sense.is_person else []
    return set(map(_topic, [*sense.entity.names(), *surnames]))


class _Placer:
    """Goes through a segment in order, and makes each edit that there is still room for."""

    def __init__(
        self, spotted: Spotted, findings: Findings, settings: Settings, encoder: Encoder
    ) -> None:
        self._spotted, self._findings, self._document = spotted, findings, spotted.document
        self._settings, self._encoder = settings, encoder
        self._verdicts = [findings.verdict(site) for site in spotted.sites]
        self._bare_lists = _lists_with_gaps(self._verdicts)
        self._room = Room(spotted.segment, spotted.document, settings.max_words)
        self._edits: list[Edit] = []
        self._order = [*_INTEGRATED, *_ASIDES[:: -1 if self._suits_commas() else 1]]

    def result(self) -> Result:
        document, text = self._document, self._spotted.segment.translation
        document.footnotes = max(document.footnotes, last_marker(text))
        items: list[tuple[Span, Verdict | Offer]] = [(v.site.span, v) for v in self._verdicts]
        items += [(offer.span, offer) for offer in self._spotted.offers]
        skipped, trace = [], list[Step]()
        for (start, end), item in sorted(items, key=lambda item: item[0]):
            need = None
            if isinstance(item, Verdict):
                reason, need = self._gloss(item), item.need and round(item.need.probability, 2)
                done = reason or f"{self._edits[-1].placement}: {self._edits[-1].text!r}"
                trace += self._findings.trace(item.site)
                trace.append(Step(name=item.site.name, stage="place", detail=done))
            else:
                reason = self._take(item)
            if reason:
                skipped.append(Skip(start=start, end=end, reason=reason, need=need))
        return Result.of(text, self._edits, skipped, trace)

    def _suits_commas(self) -> bool:
        """A document keeps to one kind of aside. Only a parenthesis is sure to fit all to come."""
        if self._spotted.segment.doc is not None:
            return False
        return all(
            one.site.lang.grammar.indefinite_article
            and not (
                one.site.mention.is_term or one.outcome.is_verbatim or one.outcome.type in NAMES
            )
            and any(edits_of(one, one.outcome, [*_INTEGRATED, Placement.APPOSITIVE]))
            for one in self._verdicts
            if isinstance(one.outcome, Gloss) and not self._stays_bare(one.site)
        )

    def _stays_bare(self, site: Site) -> bool:
        return site.series in self._bare_lists and not site.is_required

    def _take(self, offer: Offer, *, is_required: bool = False) -> SkipReason | None:
        """Make the first of the edits that fits, or say why none does."""
        topics = self._document.topics
        if offer.topic in topics:
            return SkipReason.REPEAT
        if offer.skip is SkipReason.ALREADY_EXPLAINED and offer.topic:
            topics.add(offer.topic)
        reasons = set()
        for edit in (numbered(edit, self._document.footnotes + 1) for edit in offer.edits):
            is_wanted = is_required or edit.type in self._settings.types
            if reason := self._room.refusal(edit) if is_wanted else SkipReason.TYPE_OFF:
                reasons.add(reason)
                continue
            self._room.take(edit)
            self._edits.append(edit)
            topics.update(filter(None, [offer.topic]))
            return None
        return min(reasons, key=list(SkipReason).index, default=offer.skip)

    def _gloss(self, verdict: Verdict) -> SkipReason | None:
        site, owed = verdict.site, self._document.owed
        first = owed.get(name_key(site.name)) or owed.get(name_key(site.full_name or ""))
        verdict = _inheriting(verdict, first) if first else verdict
        topic = verdict.link.sense.entity.id if verdict.link else _topic(site.name)
        if isinstance(verdict.outcome, SkipReason):
            if verdict.outcome is SkipReason.ALREADY_EXPLAINED:
                self._document.topics.add(topic)
            return verdict.outcome
        if not site.is_required and not self._document.topics.isdisjoint(_other_topics(verdict)):
            return SkipReason.REPEAT
        offer = Offer(site.span, self._alternatives(verdict, verdict.outcome), topic=topic)
        if self._stays_bare(verdict.site):
            offer = Offer(site.span, skip=SkipReason.IN_LIST, topic=topic)
        if reason := self._take(offer, is_required=verdict.site.is_required):
            owed[name_key(site.name)] = verdict
        elif first:
            owed.pop(name_key(first.site.name), None)
        return reason

    def _alternatives(self, verdict: Verdict, gloss: Gloss) -> Iterator[Edit]:
        """The gloss in the preferred place, then in any; then ever shorter cuts of it."""
        settings, site = self._settings, verdict.site
        if gloss.is_verbatim and verdict.link:  # Whole sentences cannot stand inside another.
            yield from edits_of(verdict, gloss, [Placement.FOOTNOTE])
            return
        wanted = Placement.FOOTNOTE if settings.length is Length.LONG else settings.placement
        # Running text gets no footnote unasked, unless the format allows nothing else.
        order = self._order if site.segment.placements & INLINE else [Placement.FOOTNOTE]
        if gloss.is_verbatim:
            order = [placement for placement in order if placement not in _INTEGRATED]
        if settings.replace and gloss.type is EditType.OTHER_NAME:
            yield _edit(verdict, gloss, None)
        if settings.length is Length.AUTO and wanted in {None, Placement.HEAD_NOUN}:
            yield from edits_of(verdict, as_noun(gloss, site.lang.code), [Placement.HEAD_NOUN])
        for cut in chain([gloss], shortened(gloss, site.lang.code, self._encoder)):
            yield from edits_of(verdict, cut, filter(None, [wanted, *order]))
