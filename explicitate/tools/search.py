"""From a name to the entities that it may mean."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from explicitate.core.locale import Locale
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import HUMAN, INSTANCE_OF, Entity, name_key
from explicitate.languages import GRAMMARS
from explicitate.tools.read import Fact, Kind, claimed_countries, gather_facts

MAX_SENSES = 6
_MAX_NAMESAKES = 40
_ENTRY_WORDS = 16
# Wikimedia's own pages, and entries about a name rather than about something that bears it.
_ABOUT_NAMES = ("disambiguation", "wikimedia", "family name", "given name", "surname", "commons ")


@dataclass(frozen=True, slots=True)
class Sense:
    """An entity, as described for readers of one language."""

    entity: Entity
    label: str
    facts: tuple[Fact, ...]
    language_code: str
    countries: frozenset[str] = frozenset()
    original: "Sense | None" = None
    """The same, in the language in which the sources say most, if that is not the readers'."""

    @property
    def fullest(self) -> "Sense":
        return self.original or self

    @property
    def descriptions(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.describes]

    @property
    def outline(self) -> str:
        """Its best description in a few words, by which namesakes are told apart."""
        facts = sorted(self.fullest.descriptions, key=lambda fact: fact.kind is Kind.OFFICE)
        return " ".join(facts[0].text.split()[:_ENTRY_WORDS])[:200] if facts else ""

    @property
    def nouns(self) -> set[str]:
        """The keys of the nouns that say what it is."""
        return {head.key for fact in self.descriptions for head in fact.phrase.heads}

    @property
    def is_person(self) -> bool:
        if HUMAN in self.entity.claims.get(INSTANCE_OF, []):
            return True
        phrases = [fact.phrase for fact in self.fullest.descriptions[:1]]
        return any(h.key in p.lang.grammar.roles for p in phrases for h in p.heads[:1])

    @property
    def is_fictional(self) -> bool:
        return not {"fictional", "character"}.isdisjoint(self.outline.split())

    def of_kind(self, kind: Kind) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind is kind]

    def entry(self, name: str) -> str:
        """On one line, for someone who chooses among a name's senses."""
        sense = self.fullest
        places = [fact.text for fact in sense.of_kind(Kind.PLACE) if fact.phrase.countries]
        is_placed = any(fact.phrase.countries for fact in sense.descriptions[:1])
        said = "; ".join(filter(None, [self.outline, *([] if is_placed else places)]))
        return ("" if sense.label == name else f"{sense.label}: ") + (said or "no description")


def look_up(
    knowledge: KnowledgeBase,
    spellings: Iterable[str],
    audience: Locale,
    source: Locale | None = None,
) -> list[Sense]:
    """A name's senses with no sentence to go by: the best known, and the source's, first.

    The first spelling that is known at all decides. `KnowledgeBase.fetch` widens what is known.
    """
    home = source.countries if source else frozenset()
    for name in spellings:
        found = [e for e in knowledge.find(name) + knowledge.places(name) if bears(e, name)]
        found.sort(key=lambda entity: -prominence(entity, name))
        senses = describe(knowledge, found[:_MAX_NAMESAKES], audience.language)
        if senses:
            senses.sort(key=lambda sense: (not sense.outline, home.isdisjoint(sense.countries)))
            return senses[:MAX_SENSES]
    return []


def describe(knowledge: KnowledgeBase, entities: Collection[Entity], code: str) -> list[Sense]:
    linked = knowledge.get(id for entity in entities for id in entity.links())
    senses = [_sense(entity, linked, code) for entity in entities]
    return [s for s in senses if not any(kind in s.outline.lower() for kind in _ABOUT_NAMES)]


def bears(entity: Entity, name: str) -> bool:
    """The index ignores case, but PAN is not Pan, and a name is not the noun that it spells."""
    spellings = [spelling for spelling in entity.names() if name_key(spelling) == name_key(name)]
    if name.islower() or not spellings:
        return True
    if entity.labels.get("en", "").islower() and not (name.isupper() and len(name) > 2):
        return False
    return any(s.isupper() == name.isupper() and not s.islower() for s in spellings)


def prominence(entity: Entity, name: str) -> float:
    """Its fame, and more where the name is its label or its article's title."""
    own = (entity.titles, entity.labels)
    return entity.fame + 2 * sum(name_key(name) in map(name_key, names.values()) for names in own)


def _sense(entity: Entity, linked: Mapping[str, Entity], code: str) -> Sense:
    own = _in_language(entity, linked, code)
    others = [] if own.descriptions else sorted(GRAMMARS.keys() & entity.descriptions.keys())
    for other in ["en", *others]:
        if other != code and (original := _in_language(entity, linked, other)).descriptions:
            return replace(own, original=original, countries=original.countries)
    return own


def _in_language(entity: Entity, linked: Mapping[str, Entity], code: str) -> Sense:
    facts = tuple(gather_facts(entity, linked, code))
    # "French painter" is surer than claims, which list every country that there has been.
    worded = next((f.phrase.countries for f in facts if f.describes and f.phrase.countries), None)
    if worded:
        sure = worded if len(worded) == 1 else set()
        facts = tuple(f for f in facts if f.kind is not Kind.PLACE or f.phrase.countries <= sure)
    label = entity.label(code) or entity.titles.get(code) or next(entity.names(), entity.id)
    return Sense(entity, label, facts, code, frozenset(worded or claimed_countries(entity, linked)))
