"""Step 3: the probability that these readers, at this place, want a mention explained."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy.special import softmax

from explicitate.core.taxonomy import SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.languages import language
from explicitate.languages.enclosures import is_in_quotation
from explicitate.languages.phrases import parse
from explicitate.llm.encoder import Vectors
from explicitate.llm.heads import HEADS
from explicitate.pipeline import syntax
from explicitate.pipeline.candidates import Candidates, distances
from explicitate.pipeline.check import is_described
from explicitate.pipeline.link import Link
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import is_headline
from explicitate.tools.distance import Distance
from explicitate.tools.spot import is_acronym

WANTED = 0.25
"""From this probability up, a gloss is made."""
CONCEIVABLE = 0.06
"""Below this on the text alone, a name is not even looked up."""

WHY_NOT = {
    "known": SkipReason.FAMILIAR,
    "explained": SkipReason.ALREADY_EXPLAINED,
    "minor": SkipReason.MINOR,
    "fiction": SkipReason.FICTION,
    "repeat": SkipReason.REPEAT,
}
CLASSES = ("must", "may", *WHY_NOT)
_NOTHING: Mapping[Site, Any] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class Need:
    probability: float
    against: Mapping[SkipReason, float]
    """The probability of each reason to leave it alone."""
    distance: Distance

    @property
    def reason(self) -> SkipReason:
        return max(self.against, key=self.against.__getitem__)


def needs(
    sites: Sequence[Site],
    bias: Callable[[Site], float],
    found: Mapping[Site, Candidates] = _NOTHING,
    links: Mapping[Site, list[Link]] = _NOTHING,
    knowledge: KnowledgeBase | None = None,
) -> dict[Site, Need]:
    """Each by its likeliest link so far. With `knowledge`, hops come from Wikidata's graph."""
    best = {site: next(iter(links.get(site, [])), None) for site in sites}
    senses = {site: link.sense if link else None for site, link in best.items()}
    far = distances(senses, found, knowledge)
    return {site: judge(site, best[site], far[site], bias(site)) for site in sites}


def worth_looking_up(needs: Mapping[Site, Need]) -> list[Site]:
    return [s for s, need in needs.items() if s.is_open and need.probability >= CONCEIVABLE]


def judge(site: Site, link: Link | None, distance: Distance, bias: float = 0) -> Need:
    """`bias` is added to the log-odds of a gloss."""
    logits = HEADS["need"](features(site, link, distance))[0].astype(float)
    logits[:2] += bias
    odds = dict(zip(CLASSES, softmax(logits).tolist(), strict=True))
    against = {reason: odds[label] for label, reason in WHY_NOT.items()}
    if not site.follows_full_name:
        against[SkipReason.REPEAT] = 0
    return Need(1.0 if site.is_required else odds["must"] + odds["may"], against, distance)


def features(site: Site, link: Link | None, distance: Distance) -> Vectors:
    own = [*site.mention.vectors[:-1], site.context.subject]
    named = {**_of_text(site), **_of_words(site, distance), **_of_entity(site, link, distance)}
    return np.concatenate([*own, list(named.values())], dtype=np.float32)


def _of_text(site: Site) -> dict[str, float]:
    mention, segment = site.mention, site.segment
    beside = syntax.neighbours(mention, site.lang.grammar)
    return {
        "spotted": mention.confidence,
        "term": mention.is_term,
        "acronym": is_acronym(site.name),
        "words": math.log(len(site.name.split())),
        "headline": is_headline(site),
        "alone": segment.doc is None,
        "in quotation": is_in_quotation(segment.translation, site.span),
        "paired": len(site.series) == 2,
        "listed": site.is_listed,
        "follows full name": site.follows_full_name,
        "has full name": site.full_name is not None,
        "noun before": mention.token(-1).tag in {"NOUN", "PROPN"},
        "noun after": mention.token(1).tag in {"NOUN", "PROPN"},
        "noun beside": any(token.tag == "NOUN" for token in beside),
        "appositive": bool(syntax.appositive(mention)),
        "country": bool(parse(site.name, site.lang.code).countries),
        "common name": site.lang.is_common_name(site.name),
    }


def _of_words(site: Site, distance: Distance) -> dict[str, float]:
    """Frequencies. Where a language has none, English stands in."""
    english = language("en").zipf(site.name) or 0
    zipf = english if distance.audience.zipf is None else distance.audience.zipf
    return {
        "zipf": zipf,
        "zipf of one word": zipf * distance.is_one_word,
        "household word": max(zipf - 3, 0) * distance.is_one_word,
        "english zipf": english,
        "gap": max(-2, min(distance.gap, 2)) * (distance.source.zipf != 0),
    }


def _of_entity(site: Site, link: Link | None, distance: Distance) -> dict[str, float]:
    """Each counts by how likely the entity is the one meant. What is unknown counts as nothing."""
    names = "found fame famous person class fictional at-home at-source placed described said"
    if link is None:
        return dict.fromkeys(names.split(), 0)
    sense, code = link.sense, site.lang.code
    keys = parse(sense.outline, sense.fullest.language_code).keys
    told = parse(site.context.passage, code).keys | parse(site.context.earlier, code).keys
    values = (
        1,
        sense.entity.fame - 3,
        max(sense.entity.fame - 4, 0),
        sense.is_person,
        sense.entity.is_class,
        sense.is_fictional,
        distance.audience.hops in {0, 1},
        distance.source.hops in {0, 1},
        bool(sense.countries & site.context.countries),
        is_described(site, sense.nouns) or bool(sense.nouns & parse(site.name, code).keys),
        len(keys & told) / max(len(keys), 1),
    )
    return {n: link.probability * v for n, v in zip(names.split(), values, strict=True)}
