"""From a name to the entities that it may mean."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from explicitate.core.locale import Locale
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import HUMAN, INSTANCE_OF, Entity, name_key
from explicitate.languages import GRAMMARS
from explicitate.tools.categories import (
    BORDER_CROSSING,
    PERSON,
    QUARTERS,
    SETTLEMENT,
    categories,
    domains,
)
from explicitate.tools.read import Fact, Kind, claimed_countries, gather_facts

MAX_SENSES = 6
_MAX_NAMESAKES = 40
_TYPICAL_EDITIONS = 30
# Wikimedia's own pages, and entries about a name rather than about something that bears it.
_ABOUT_NAMES = (
    "disambiguation",
    "wikimedia",
    "family name",
    "given name",
    "surname",
    "commons ",
)


@dataclass(frozen=True, slots=True)
class Sense:
    """An entity, as described for readers of one language."""

    entity: Entity
    label: str
    facts: tuple[Fact, ...]
    outline: tuple[Fact, ...] = ()
    """Its descriptions in English, where the sources say most. They tell namesakes apart."""
    countries: frozenset[str] = frozenset()
    original: "Sense | None" = None
    """The same, in the language in which the sources say most, if that is not the readers'."""

    @property
    def fullest(self) -> "Sense":
        return self.original or self

    @property
    def language_code(self) -> str | None:
        return self.facts[0].language_code if self.facts else None

    @property
    def descriptions(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.describes]

    @property
    def nouns(self) -> set[str]:
        """The keys of the nouns that say what it is."""
        return {head.key for fact in self.descriptions for head in fact.phrase.heads}

    @property
    def categories(self) -> set[str]:
        if HUMAN not in self.entity.claims.get(INSTANCE_OF, []):
            return categories(head for fact in self.outline for head in fact.phrase.heads)
        # A life is often several things, listed beyond the description's first phrase.
        found = categories(term for fact in self.outline for term in fact.phrase.content)
        return {PERSON} | {category for category in found if category.startswith(PERSON)}

    @property
    def is_person(self) -> bool:
        return PERSON in domains(self.categories)

    @property
    def gazetteer_kind(self) -> str | None:
        """`town` or `city`, if it is large enough for the gazetteer."""
        listed = (fact for fact in self.outline if fact.evidence.source == "geonames")
        return next((fact.phrase.heads[0].text for fact in listed), None)

    def of_kind(self, kind: Kind) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind is kind]


def look_up(
    knowledge: KnowledgeBase,
    spellings: Iterable[str],
    audience: Locale,
    source: Locale | None = None,
    *,
    term: bool = False,
) -> list[Sense]:
    """The likeliest senses of a name, from local knowledge; `KnowledgeBase.fetch` widens that.

    The first spelling that is known at all decides which entities are meant. A `term` means a
    kind of thing, never the film or the town that is named after it.
    """
    for name in spellings:
        found = knowledge.find(name)
        entities = [e for e in found if (e.is_class if term else bears(e, name))]
        entities.sort(key=lambda entity: -_prior(entity, name))
        senses = describe(knowledge, entities[:_MAX_NAMESAKES], audience.language)
        if (
            senses := senses
            if term
            else _with_gazetteer(knowledge, name, senses, audience.language)
        ):
            senses.sort(key=lambda sense: -_prior(sense.entity, name) - _nearness(sense, source))
            return senses[:MAX_SENSES]
    return []


def describe(knowledge: KnowledgeBase, entities: Collection[Entity], code: str) -> list[Sense]:
    linked = knowledge.get(id for entity in entities for id in entity.links())
    senses = [_sense(entity, linked, code) for entity in entities]
    return [sense for sense in senses if not _is_about_a_name(sense)]


def _is_about_a_name(sense: Sense) -> bool:
    return any(kind in fact.text.lower() for fact in sense.outline[:1] for kind in _ABOUT_NAMES)


def _sense(entity: Entity, linked: Mapping[str, Entity], code: str) -> Sense:
    english = _in_language(entity, linked, "en", None)
    own = english if code == "en" else _in_language(entity, linked, code, english.outline)
    if own is not english and english.descriptions:
        return replace(own, original=english)
    for other in () if own.descriptions else sorted(GRAMMARS.keys() & entity.descriptions.keys()):
        if (original := _in_language(entity, linked, other, english.outline)).descriptions:
            return replace(own, original=original)
    return own


def _in_language(
    entity: Entity, linked: Mapping[str, Entity], code: str, outline: tuple[Fact, ...] | None
) -> Sense:
    facts = tuple(gather_facts(entity, linked, code))
    if outline is None:
        outline = tuple(fact for fact in facts if fact.describes)
    # "French painter" is surer than claims, which list every country that there has been.
    worded = next((fact.phrase.countries for fact in outline if fact.phrase.countries), None)
    # One country's claim does not place a river, a range, or a thing of unknown kind.
    kinds = categories(head for fact in outline for head in fact.phrase.heads)
    if worded or not kinds or kinds & BORDER_CROSSING:
        sure = worded if worded and len(worded) == 1 else set()
        facts = tuple(f for f in facts if f.kind is not Kind.PLACE or f.phrase.countries <= sure)
    label = entity.label(code) or entity.titles.get(code) or next(entity.names(), entity.id)
    return Sense(
        entity, label, facts, outline, frozenset(worded or claimed_countries(entity, linked))
    )


def _with_gazetteer(
    knowledge: KnowledgeBase, name: str, senses: list[Sense], code: str
) -> list[Sense]:
    """Add the gazetteer's largest place in each country: to its sense, or as a new one."""
    places = [place for place in knowledge.places(name) if bears(place, name)]
    places.sort(key=lambda place: -(place.population or 0))
    senses, countries = list(senses), set[frozenset[str]]()
    for place in describe(knowledge, places, code):
        if place.countries in countries:
            continue
        countries.add(place.countries)
        same = [
            index
            for index, sense in enumerate(senses)
            if place.countries <= sense.countries and place.categories & sense.categories
        ]
        if not same:
            senses.append(place)
        elif len(same) == 1 and SETTLEMENT in place.categories and not _is_quarter(senses[same[0]]):
            senses[same[0]] = _joined(senses[same[0]], place)
    return senses


def _joined(known: Sense, place: Sense) -> Sense:
    said = {fact.text for fact in known.of_kind(Kind.PLACE)}
    where = [fact for fact in place.of_kind(Kind.PLACE) if fact.text not in said]
    original = known.original and place.original and _joined(known.original, place.original)
    return replace(
        known,
        facts=(*known.facts, *place.descriptions, *where),
        outline=(*known.outline, *place.outline),
        original=original or known.original,
    )


def _is_quarter(sense: Sense) -> bool:
    """GeoNames lists large parts of a city as cities."""
    return any(head.key in QUARTERS for fact in sense.outline[:1] for head in fact.phrase.heads)


def bears(entity: Entity, name: str) -> bool:
    """The index ignores case, but PAN is not Pan, and a name is not the noun that it spells."""
    if name.islower():
        return True
    if entity.labels.get("en", "").islower() and not (name.isupper() and len(name) > 2):
        return False
    spellings = [spelling for spelling in entity.names() if name_key(spelling) == name_key(name)]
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
