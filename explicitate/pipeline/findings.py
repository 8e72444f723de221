"""What the steps have found out about a batch, and the verdict on each site that follows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from explicitate.core.result import Step
from explicitate.core.taxonomy import SkipReason
from explicitate.pipeline.candidates import Candidates
from explicitate.pipeline.check import is_described, is_said
from explicitate.pipeline.gloss import Gloss
from explicitate.pipeline.link import LIKELY, Link, Reading, is_certain
from explicitate.pipeline.need import WANTED, Need
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import Spotted
from explicitate.pipeline.word import given
from explicitate.tools.search import Sense

_TRACED = 4


@dataclass(frozen=True, slots=True)
class Verdict:
    """A gloss to place, or the reason for none."""

    site: Site
    outcome: Gloss | SkipReason
    need: Need | None = None
    link: Link | None = None


@dataclass(frozen=True)
class Findings:
    """A site is missing from a field where an earlier step has settled it."""

    spotted: list[Spotted] = field(default_factory=list)
    candidates: Mapping[Site, Candidates] = field(default_factory=dict)
    needs: Mapping[Site, Need] = field(default_factory=dict)
    readings: Mapping[Site, Reading | None] = field(default_factory=dict)
    """`None` where the model's reply was unusable."""
    links: Mapping[Site, list[Link]] = field(default_factory=dict)
    wordings: Mapping[Site, str] = field(default_factory=dict)
    """The model's, before any check."""
    glosses: Mapping[Site, Gloss | SkipReason] = field(default_factory=dict)

    @property
    def sites(self) -> list[Site]:
        return [site for spotted in self.spotted for site in spotted.sites]

    def likeliest(self, site: Site) -> Link | None:
        return next(iter(self.links.get(site, [])), None)

    def to_read(self) -> list[Site]:
        """The sites that may well want a gloss, and whose link leaves doubt."""
        wanted = [site for site in self.links if self.needs[site].probability >= WANTED]
        return [site for site in wanted if not is_certain(self.links[site])]

    def to_word(self) -> dict[Site, Sense]:
        """The sites that nothing but a wording is missing for."""
        return {site: own[0].sense for site, own in self.links.items() if not self._objection(site)}

    def verdict(self, site: Site) -> Verdict:
        outcome: Gloss | SkipReason
        if site.rule and site.rule.gloss and not (site.obstacle or site.is_repeat):
            outcome = given(site.rule.gloss, "glossary")
        else:
            outcome = self._objection(site) or self.glosses[site]
            if isinstance(outcome, Gloss) and is_redundant(site, outcome):
                outcome = SkipReason.ALREADY_EXPLAINED
        link = self.likeliest(site)
        is_linked = link and link.probability >= LIKELY
        return Verdict(site, outcome, self.needs.get(site), link if is_linked else None)

    def trace(self, site: Site) -> Iterator[Step]:
        need, found = self.needs.get(site), self.candidates.get(site)
        links = self.links.get(site, [])[:_TRACED]
        details = {
            "spot": "term" if site.mention.is_term else "name",
            "candidates": found and _listed(found),
            "need": need and f"{need.probability:.0%}; {need.distance}",
            "read": ": ".join(self.readings.get(site) or ()),
            "link": "; ".join(f"{one.sense.entity.id} {one.probability:.0%}" for one in links),
            "word": self.wordings.get(site),
        }
        return (Step(name=site.name, stage=s, detail=text) for s, text in details.items() if text)

    def _objection(self, site: Site) -> SkipReason | None:
        if site.obstacle and site.obstacle not in {SkipReason.NO_PLACE, SkipReason.MINOR}:
            return site.obstacle
        if site.is_repeat:
            return SkipReason.REPEAT
        if (need := self.needs.get(site)) and need.probability < WANTED:
            return need.reason
        if site.obstacle:
            return site.obstacle
        if site in self.readings and self.readings[site] is None:
            return SkipReason.MODEL_FAILED
        link, found = self.likeliest(site), self.candidates[site]
        if link and link.probability >= LIKELY:
            return SkipReason.ALREADY_EXPLAINED if is_described(site, link.sense.nouns) else None
        # With the look-up incomplete, none of the other reasons is known to be so.
        if found.lookup_failed:
            return SkipReason.LOOKUP_FAILED
        named = [sense for sense in found.senses if sense.entity.id in found.named]
        if any(sense.outline for sense in named) or (link and link.probability > 1 - LIKELY):
            return SkipReason.UNSURE
        return SkipReason.NO_EVIDENCE if named else SkipReason.NOT_FOUND


def is_redundant(site: Site, gloss: Gloss) -> bool:
    """Whether the text says it already, if only as an address does: "Vell, Poland"."""
    is_address = site.series[:-1] == (site.span,) and site.mention.token(1).text == ","
    is_located = is_address and site.series[-1].of(site.segment.translation) in gloss.text
    return not gloss.is_verbatim and (is_located or is_said(site, gloss))


def _listed(found: Candidates) -> str:
    spelt = f"the source has {found.source_name!r}; " if found.source_name else ""
    return spelt + ("; ".join(f"{s.entity.id} {s.label}" for s in found.senses) or "no entry")
