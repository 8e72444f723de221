"""Explaining words anew: a name that was left alone, or another of its senses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from explicitate.agents.reviser.changes import UnknownMeaningError, UnsureError
from explicitate.agents.reviser.meanings import listed, meant, searched
from explicitate.agents.reviser.research import Research
from explicitate.agents.reviser.subject import REFUSALS, Subject
from explicitate.core.result import Edit, Result
from explicitate.core.taxonomy import EditType, Length, Placement, SkipReason
from explicitate.measurements.offers import offers
from explicitate.measurements.settling import Quantities
from explicitate.pipeline import word
from explicitate.pipeline.check import is_described
from explicitate.pipeline.gloss import Gloss
from explicitate.pipeline.link import Link
from explicitate.pipeline.spot import obstacle


def explain(research: Research, subject: Subject) -> Result:
    site = subject.site
    if any(map(site.span.overlaps, site.segment.protected)):
        raise subject.refusal(REFUSALS[SkipReason.PROTECTED])
    quantities = Quantities(site.segment, research.encoder if research.is_agent else None)
    for offer in offers(quantities, set(EditType), replace=research.settings.replace):
        if offer.span.overlaps(site.span):
            return subject.with_first(offer.edits, "the text already explains it")
    if obstacle(site) is SkipReason.ALREADY_EXPLAINED:
        raise subject.refusal("the text already explains it")
    verdict = research.judge(site)
    if verdict.link or isinstance(verdict.outcome, Gloss):
        return _explained(research, subject, verdict.link, verdict.outcome)
    if not (links := research.links(site)):
        raise subject.refusal(_no_source(research))
    raise UnsureError(f"“{site.name}” may be {listed(links, site.name)}. Please say what is meant.")


def reinterpret(research: Research, subject: Subject, meaning: str) -> Result:
    site, now = subject.site, subject.edit and subject.edit.entity
    links = research.links(site)
    fitting = meant(meaning, links, site.name) or searched(meaning, site, research)
    link = next((link for link in fitting if link.sense.entity.id != now), None)
    if link is None:
        if fitting and meaning.strip():
            raise subject.refusal("it is already explained as that")
        known = f"the sources know it only as {listed(links, site.name)}"
        raise UnknownMeaningError(str(subject.refusal(known if links else _no_source(research))))
    if is_described(site, link.sense.nouns):
        raise subject.refusal(REFUSALS[SkipReason.ALREADY_EXPLAINED])
    # What the reviewer has named is no guess.
    link = replace(link, probability=1) if meaning.strip() else link
    return _explained(research, subject, link, research.gloss(site, link.sense))


def _explained(
    research: Research, subject: Subject, link: Link | None, outcome: Gloss | SkipReason
) -> Result:
    if link and any(edit.entity == link.sense.entity.id for edit in subject.others):
        raise subject.refusal("the passage explains it at another mention")
    if isinstance(outcome, SkipReason):
        raise subject.refusal(REFUSALS.get(outcome, REFUSALS[SkipReason.NO_EVIDENCE]))
    return subject.with_first(_edits(research, subject, link, outcome))


def _edits(research: Research, subject: Subject, link: Link | None, gloss: Gloss) -> Iterator[Edit]:
    settings, code = research.settings, subject.site.lang.code
    if gloss.is_verbatim and link:  # Whole sentences cannot stand inside another.
        yield from subject.placed(gloss, link, [Placement.FOOTNOTE])
        for phrase in research.phrases(subject.site, link.sense):
            yield from subject.anywhere(phrase, link)
        return
    wanted = Placement.FOOTNOTE if settings.length is Length.LONG else settings.placement
    if settings.length is Length.AUTO and wanted in {None, Placement.HEAD_NOUN}:
        yield from subject.placed(word.as_noun(gloss, code), link, [Placement.HEAD_NOUN])
    for cut in chain([gloss], word.shortened(gloss, code, research.encoder)):
        yield from subject.anywhere(cut, link, wanted)


def _no_source(research: Research) -> str:
    where = "" if research.knowledge.wikimedia else " on this machine"
    return f"no source{where} has an entry for it. You can give your own wording"
