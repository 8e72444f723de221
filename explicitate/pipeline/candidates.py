"""Step 2: the entities that a mention may mean, by every way in which texts spell a name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from explicitate.core.locale import Locale
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity, Name, name_key
from explicitate.languages import language
from explicitate.languages.words import split_units
from explicitate.pipeline.site import Site
from explicitate.tools.align import Aligner
from explicitate.tools.distance import Distance, measure_distance
from explicitate.tools.search import Sense, describe, prominence
from explicitate.tools.spot import is_acronym

_NAMESAKES = 10
_NEAR_NAMES = 6
_STEM = 4
_ENDING = 3


@dataclass(frozen=True, slots=True)
class Candidates:
    senses: list[Sense]
    named: frozenset[str] = frozenset()
    """The ids of those that go by one of its spellings, and not just by a similar name."""
    source_name: str | None = None
    """The mention as the source spells it."""
    lookup_failed: bool = False


def find_candidates(
    sites: Sequence[Site], knowledge: KnowledgeBase, aligner: Aligner | None
) -> dict[Site, Candidates]:
    """With one round of requests for all the sites."""
    spelt = dict(_source_names(sites, aligner)) if aligner else {}
    names = {site: _spellings(site, spelt.get(site)) for site in sites}
    failed = _fetch(names, knowledge)
    found = {}
    for site, own in names.items():
        named = list(_named(own, knowledge))
        senses = _described([*named, *_nearly_named(site, knowledge)], site, knowledge)
        ids = frozenset(entity.id for entity in named)
        found[site] = Candidates(senses, ids, spelt.get(site), not failed.isdisjoint(own))
    return found


def with_proposals(
    found: Mapping[Site, Candidates], proposals: Mapping[Site, str], knowledge: KnowledgeBase
) -> dict[Site, Candidates]:
    """Widened by the full names that a model has proposed, in English or as the source has them."""
    names = {
        site: [Name(name, "en")]
        for site, name in proposals.items()
        if name_key(name) != name_key(site.name)
    }
    failed = _fetch({s: own for s, own in names.items() if _may_leave(own[0].text, s)}, knowledge)
    widened = {}
    for site, own in names.items():
        old = found[site]
        seen = {sense.entity.id for sense in old.senses}
        new = _described((e for e in _named(own, knowledge) if e.id not in seen), site, knowledge)
        has_failed = old.lookup_failed or not failed.isdisjoint(own)
        widened[site] = replace(old, senses=old.senses + new, lookup_failed=has_failed)
    return {**found, **widened}


def distances(
    senses: Mapping[Site, Sense | None],
    found: Mapping[Site, Candidates],
    knowledge: KnowledgeBase | None = None,
) -> dict[Site, Distance]:
    """Of a sense each, or of the bare name. With `knowledge`, Wikidata's graph is asked too."""
    ids: dict[Locale, set[str]] = defaultdict(set)
    for site, sense in senses.items():
        for readers in filter(None, (site.segment.audience.locale, site.segment.source_locale)):
            ids[readers].update([sense.entity.id] if sense else [])
    hops = knowledge.hops(ids) if knowledge else {}
    return {
        site: measure_distance(
            site.name,
            site.segment.audience.locale,
            site.segment.source_locale,
            sense,
            source_name=found[site].source_name if site in found else None,
            hops=hops,
        )
        for site, sense in senses.items()
    }


def stems(name: str) -> list[str]:
    """Its words without what may be their endings."""
    return [word[: max(len(word) - _ENDING, _STEM)] for word in name_key(name).split()]


def _spellings(site: Site, source_name: str | None) -> list[Name]:
    code, source = site.lang.code, site.segment.source_locale
    lemma = site.lang.lemma(site.name.lower()) if site.name.islower() else None
    names = [Name(text, code) for text in (site.name, site.full_name, lemma) if text]
    # A term that is left untranslated has its entry in the source's language.
    if source and (spelling := source_name or (site.mention.is_term and site.name)):
        names.append(Name(spelling, source.language))
    return list(dict.fromkeys(names))


def _fetch(names: Mapping[Site, list[Name]], knowledge: KnowledgeBase) -> set[Name]:
    wanted = {name for own in names.values() for name in own}
    languages = {site.lang.code for site in names} | {name.language for name in wanted}
    return knowledge.fetch(wanted, languages)


def _may_leave(proposal: str, site: Site) -> bool:
    """Whether it is a name, and not the model's copy of other words of the confidential text."""

    def roots(text: str) -> set[str]:
        words = (name_key(unit.text) for unit in split_units(text) if not unit.is_punctuation)
        return {word[:_STEM] for word in words if word not in language("en").function_words}

    own = roots(f"{site.name} {site.full_name or ''}")
    return roots(proposal).isdisjoint(roots(f"{site.context.earlier} {site.context.passage}") - own)


def _named(names: Iterable[Name], knowledge: KnowledgeBase) -> Iterator[Entity]:
    for name in dict.fromkeys(name.text for name in names):
        found = knowledge.find(name) + knowledge.places(name)
        yield from sorted(found, key=lambda entity: -prominence(entity, name))[:_NAMESAKES]


def _nearly_named(site: Site, knowledge: KnowledgeBase) -> Iterator[Entity]:
    """By a part of a longer name, and by other endings."""
    if is_acronym(site.name):
        return
    yield from knowledge.find_part(site.name, _NEAR_NAMES)
    own = stems(site.name)
    if len(" ".join(own)) >= _STEM:
        slack = len(name_key(site.name)) - len(" ".join(own)) + 1
        yield from knowledge.find_stems(own, slack, _NEAR_NAMES)


def _described(entities: Iterable[Entity], site: Site, knowledge: KnowledgeBase) -> list[Sense]:
    return describe(knowledge, {e.id: e for e in entities}.values(), site.lang.code)


def _source_names(sites: Sequence[Site], aligner: Aligner) -> Iterator[tuple[Site, str]]:
    """For each name that the source spells otherwise: its aligned words, if they stand together."""
    other = [s for s in sites if s.segment.source.strip() and s.name not in s.segment.source]
    groups = [list(group) for _, group in groupby(other, lambda site: id(site.segment))]
    sides = [
        (split_units(first.segment.source), split_units(first.segment.translation))
        for first, *_ in groups
    ]
    pairs = [([w.text for w in source], [w.text for w in target]) for source, target in sides]
    for group, (source, target), links in zip(groups, sides, aligner.align(pairs), strict=True):
        origins = defaultdict(list)
        for i, j in links:
            origins[target[j].start].append(i)
        for site in group:
            own = sorted({i for start in range(*site.span) for i in origins.get(start, [])})
            if own and own[-1] - own[0] <= len(own):
                spelling = site.segment.source[source[own[0]].start : source[own[-1]].end]
                # A name's link to a plain word is astray, and only names may leave the machine.
                if site.mention.is_term or not spelling.islower():
                    yield site, " ".join(spelling.split())
