"""What the sources say about an entity, in the audience's language, as quotable facts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile
from urllib.parse import quote, unquote

from explicitate.core.locale import country_name
from explicitate.core.result import Evidence
from explicitate.knowledge import entity as schema
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity, Office, name_key
from explicitate.knowledge.gazetteer import country_codes
from explicitate.knowledge.wikimedia.items import is_item_id
from explicitate.languages import language
from explicitate.languages.phrases import Phrase, as_common_noun, parse, without_brackets
from explicitate.languages.words import split_sentences

_CLOSED_YEARS = re.compile(r"\b\d{3,4}\s*(?:[-–]|to)\s*\d{2,4}\b")
_RECENT_YEARS = re.compile(r"\b(19[5-9]|20\d)\d\b")
_LEAD_CHARACTERS = 1200


class Kind(Enum):
    OFFICE = auto()
    DESCRIPTION = auto()
    LEAD = auto()
    CLASS = auto()
    PLACE = auto()
    NAME = auto()


@dataclass(frozen=True, slots=True)
class Fact:
    kind: Kind
    text: str
    """A noun phrase that is true of the entity."""
    evidence: Evidence
    language_code: str

    @property
    def phrase(self) -> Phrase:
        return parse(self.text, self.language_code)

    @property
    def describes(self) -> bool:
        return self.kind not in {Kind.PLACE, Kind.NAME}

    @property
    def is_past(self) -> bool:
        """Whether it gives years that have ended."""
        return bool(_CLOSED_YEARS.search(self.evidence.text))

    @property
    def is_history(self) -> bool:
        """Whether they ended so long ago that no reader takes them for the present."""
        return self.is_past and not _RECENT_YEARS.search(self.evidence.text)


def gather_facts(entity: Entity, linked: Mapping[str, Entity], code: str) -> Iterator[Fact]:
    """Facts in the language `code`, the most telling first."""
    grammar = language(code).grammar
    url = entity.url or (
        f"https://www.wikidata.org/wiki/{entity.id}" if is_item_id(entity.id) else None
    )

    def fact(kind: Kind, text: str, quoted: str | None = None) -> Fact:
        evidence = Evidence(source=entity.source, url=url, text=quoted or text)
        words = " ".join(text.split()).replace(" / ", "/")
        return Fact(kind, grammar.plain(words), evidence, code)

    def labels(*properties: str) -> list[str]:
        ids = [id for name in properties for id in entity.claims.get(name, []) if id in linked]
        return list(filter(None, (linked[id].label(code) for id in ids)))

    # Outside English, labels of offices and classes are masculine, or jargon: "city du Texas".
    takes_labels = code == "en"
    if takes_labels and (office := _highest_office(entity, linked, code)):
        yield fact(Kind.OFFICE, *office)
    if description := without_brackets(entity.descriptions.get(code, "")):
        yield fact(Kind.DESCRIPTION, _bare(description, code), entity.descriptions[code])
    if (lead := lead_evidence(entity, code, 1)) and (predicate := _predicate(lead.text, code)):
        yield Fact(Kind.LEAD, grammar.plain(_bare(predicate, code)), lead, code)
    for label in labels(schema.OCCUPATION, schema.INSTANCE_OF) if takes_labels else []:
        if not parse(label, code).keys <= grammar.vacuous:
            yield fact(Kind.CLASS, label)
    # Claims carry no dates here, so with several countries it is unknown which is today's.
    if len(countries := claimed_countries(entity, linked)) == 1:
        yield fact(Kind.PLACE, country_name(min(countries), code))
    if len(areas := labels(schema.LOCATED_IN)) == 1:
        yield fact(Kind.PLACE, areas[0])
    for name in dict.fromkeys(filter(None, [entity.label(code), *entity.aliases.get(code, [])])):
        yield fact(Kind.NAME, name)


def claimed_countries(entity: Entity, linked: Mapping[str, Entity]) -> set[str]:
    """The entity's countries that exist today."""
    ids = [id for name in schema.COUNTRY_PROPERTIES for id in entity.claims.get(name, [])]
    return set(filter(None, (_country_code(linked[id]) for id in ids if id in linked)))


def lead_evidence(entity: Entity, code: str, sentences: int) -> Evidence | None:
    """The first sentences of the entity's article, without their asides."""
    if (summary := entity.summaries.get(code)) is None:
        return None
    text = without_brackets(summary.text[:_LEAD_CHARACTERS])
    found = split_sentences(text, code)[:sentences]
    if not found:
        return None
    url = summary.url
    if url is None and summary.source == "wikipedia" and code in entity.titles:
        # No title holds an escape, so one that seems to was stored encoded.
        title = quote(unquote(entity.titles[code]).replace(" ", "_"))
        url = f"https://{code}.wikipedia.org/wiki/{title}"
    return Evidence(source=summary.source, url=url, text=text[: found[-1][-1].end])


def with_article(entity: Entity, code: str, knowledge: KnowledgeBase) -> Entity | None:
    """The entity with the opening of its article, which is fetched if need be and allowed."""
    summary = knowledge.article(entity, code)
    return entity.model_copy(update={"summaries": {code: summary}}) if summary else None


def _country_code(country: Entity) -> str | None:
    return country.country_code or country_codes("en").get(name_key(country.label("en") or ""))


def _highest_office(
    entity: Entity, linked: Mapping[str, Entity], code: str
) -> tuple[str, str] | None:
    """The office in words, and with its years. One whose status is unknown is not claimed."""
    grammar = language(code).grammar
    held: dict[str, Office] = {}
    for office in sorted(entity.offices, key=lambda office: office.status == "former"):
        if office.id in linked and (label := linked[office.id].label(code)):
            held.setdefault(without_brackets(label), office)

    def rank(label: str) -> tuple[bool, bool, int]:
        phrase = parse(label, code)
        return bool(phrase.keys & grammar.unique), bool(phrase.countries), -len(phrase.content)

    if not held:
        return None
    label = max(held, key=rank)
    office = held[label]
    years = f" ({office.start or '?'}–{office.end or ''})" if office.start or office.end else ""
    if office.status == "current":
        return label, label + years
    if office.status == "former" and grammar.former:
        return f"{grammar.former} {label}", f"{grammar.former} {label}{years}"
    return None


def _predicate(sentence: str, code: str) -> str:
    """What a lead says that its subject is. A dictionary's definition is all predicate."""
    grammar = language(code).grammar
    words = sentence.rstrip(".").split()
    subject = list(takewhile(lambda word: word not in grammar.copulas, words))
    if sentence[0].islower() or (len(subject) == len(words) and not sentence.endswith(".")):
        return " ".join(words)
    predicate = words[len(subject) + 1 :]
    return " ".join(predicate) if predicate and predicate[0] in grammar.articles else ""


def _bare(phrase: str, code: str) -> str:
    first, _, rest = phrase.partition(" ")
    if rest and first.lower() in language(code).grammar.articles:
        return rest.rstrip(".")
    return as_common_noun(phrase, code)
