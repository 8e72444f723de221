"""From a name to the entities that it may mean."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from explicitate.core.locale import Locale
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import HUMAN, INSTANCE_OF, Entity, name_key
from explicitate.languages import language
from explicitate.tools.facts import Fact, Kind, claimed_countries, gather_facts

MAX_SENSES = 5
_MAX_NAMESAKES = 40
_TYPICAL_EDITIONS = 30


@dataclass(frozen=True, slots=True)
class Sense:
    """An entity, as described for readers of one language."""

    entity: Entity
    label: str
    facts: tuple[Fact, ...]
    countries: frozenset[str]

    @property
    def is_person(self) -> bool:
        return HUMAN in self.entity.claims.get(INSTANCE_OF, [])

    @property
    def descriptions(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.describes]

    @property
    def nouns(self) -> set[str]:
        """The keys of the nouns that say what it is."""
        return {head.key for fact in self.descriptions for head in fact.phrase.heads}

    def of_kind(self, kind: Kind) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind is kind]


def describe(knowledge: KnowledgeBase, entities: Collection[Entity], code: str) -> list[Sense]:
    linked = knowledge.get(id for entity in entities for id in entity.links())
    senses = []
    for entity in entities:
        facts = tuple(gather_facts(entity, linked, code))
        # "French painter" is surer than claims, which list every country that there has been.
        worded = next((f.phrase.countries for f in facts if f.describes and f.phrase.countries), None)
        countries = frozenset(worded or claimed_countries(entity, linked))
        if worded:
            facts = tuple(f for f in facts if f.kind is not Kind.PLACE or f.phrase.countries <= worded)
        label = entity.label(code) or entity.titles.get(code) or next(entity.names(), entity.id)
        senses.append(Sense(entity, label, facts, countries))
    return senses


def look_up(
    knowledge: KnowledgeBase,
    spellings: Iterable[str],
    audience: Locale,
    source: Locale | None = None,
) -> list[Sense]:
    """The likeliest senses of a name, from local knowledge; `KnowledgeBase.fetch` widens that.

    The first spelling that is known at all decides which entities are meant.
    """
    for name in spellings:
        entities = [entity for entity in knowledge.find(name) if _is_spelt(entity, name)]
        entities.sort(key=lambda entity: -_prior(entity, name))
        senses = describe(knowledge, entities[:_MAX_NAMESAKES], audience.language)
        senses += _further_places(knowledge, name, senses, audience.language)
        if senses:
            senses.sort(key=lambda sense: -_prior(sense.entity, name) - _nearness(sense, source))
            return senses[:MAX_SENSES]
    return []


def _further_places(
    knowledge: KnowledgeBase, name: str, senses: list[Sense], code: str
) -> list[Sense]:
    """The gazetteer's largest place in each country for which there is no sense yet."""
    covered = {country for sense in senses if not sense.is_person for country in sense.countries}
    places = [place for place in knowledge.places(name) if _is_spelt(place, name)]
    places.sort(key=lambda place: -(place.population or 0))
    further = []
    for sense in describe(knowledge, places, code):
        if not sense.countries <= covered:
            covered |= sense.countries
            further.append(sense)
    return further


def _is_spelt(entity: Entity, name: str) -> bool:
    """The index ignores case, but PAN is not Pan, and a name is not the noun that it spells."""
    key = name_key(name)
    spellings = [spelling for spelling in entity.names() if name_key(spelling) == key]
    if name.islower():
        return True
    label = entity.label("en") or ""
    if name_key(label) == key and label.islower() and language("en").is_common_word(label):
        return False
    return any(s.isupper() == name.isupper() and not s.islower() for s in spellings)


def _prior(entity: Entity, name: str) -> float:
    """How likely this entity is to be the one meant, before reading the sentence."""
    key = name_key(name)
    is_title = key in map(name_key, entity.titles.values())
    is_label = key in map(name_key, entity.labels.values())
    editions: float = entity.sitelinks if entity.sitelinks is not None else _TYPICAL_EDITIONS
    if entity.population is not None:
        editions = math.sqrt(entity.population) / 20
    return is_title + (is_label or is_title) + math.log10(1 + editions)


def _nearness(sense: Sense, source: Locale | None) -> float:
    if source is None:
        return 0
    return (source.country in sense.countries) + bool(source.countries & sense.countries)
