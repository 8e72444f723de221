"""From Wikidata's JSON, as the API and the dumps give it, to `Entity`."""

import re
from collections.abc import Collection
from typing import Any

from explicitate.knowledge.entity import (
    COUNTRY_PROPERTIES,
    INSTANCE_OF,
    LOCATED_IN,
    OCCUPATION,
    SUBCLASS_OF,
    Entity,
)
from explicitate.knowledge.wikimedia.languages import editions, site, term_code
from explicitate.knowledge.wikimedia.statements import Json, offices, population, values

COUNTRY_CODE = "P297"
NOT_CANDIDATES = {
    "Q4167410": "disambiguation page",
    "Q22808320": "human name disambiguation page",
    "Q15623926": "set index article",
    "Q13406463": "list article",
    "Q4167836": "category",
    "Q11266439": "template",
    "Q17362920": "duplicated page",
    "Q13442814": "scholarly article",
}
"""Classes of items that bear a name without being what a text means by it."""

SHAPE_ERRORS = (AttributeError, LookupError, TypeError, ValueError)
"""What reading JSON of an unexpected shape raises."""

_ITEM_ID = re.compile("Q[1-9][0-9]*")
_PLACE_PROPERTIES = (*COUNTRY_PROPERTIES, LOCATED_IN)
_PROPERTIES = (INSTANCE_OF, SUBCLASS_OF, OCCUPATION, *_PLACE_PROPERTIES)


def is_item_id(id: str) -> bool:
    return _ITEM_ID.fullmatch(id) is not None


def is_candidate(item: Json) -> bool:
    return NOT_CANDIDATES.keys().isdisjoint(values(item, INSTANCE_OF))


def count_editions(item: Json) -> int:
    return len(editions(item.get("sitelinks") or {}))


def languages_of(item: Json) -> list[str]:
    """Every language in which the item has a term or an article."""
    terms = (
        code for kind in ("labels", "aliases", "descriptions") for code in item.get(kind) or {}
    )
    return sorted({*terms, *editions(item.get("sitelinks") or {})})


def wikidata_entity(id: str, **fields: Any) -> Entity:
    """An entity that sets only these fields, so that storing it erases no others."""
    return Entity(id=id, source="wikidata", url=f"https://www.wikidata.org/wiki/{id}", **fields)


def to_entity(item: Json, languages: Collection[str]) -> Entity:
    """Everything that a gloss or a distance can use."""
    sitelinks = item.get("sitelinks") or {}
    claims = {p: values(item, p, prefer_current=p in _PLACE_PROPERTIES) for p in _PROPERTIES}
    return to_link(item, languages).merged(
        wikidata_entity(
            item["id"],
            aliases=_terms(item, "aliases", languages),
            titles={
                language: sitelinks[site(language)]["title"]
                for language in languages
                if site(language) in sitelinks
            },
            claims={property: ids for property, ids in claims.items() if ids},
            offices=offices(item),
            sitelinks=count_editions(item),
            **_given(population=population(item)),
        )
    )


def to_link(item: Json, languages: Collection[str]) -> Entity:
    """Just enough to name the item in another's gloss."""
    labels, descriptions = (
        {language: texts[0] for language, texts in _terms(item, kind, languages).items()}
        for kind in ("labels", "descriptions")
    )
    code = next(iter(values(item, COUNTRY_CODE)), None)
    return wikidata_entity(
        item["id"], labels=labels, descriptions=descriptions, **_given(country_code=code)
    )


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _terms(item: Json, kind: str, languages: Collection[str]) -> dict[str, list[str]]:
    filed, terms = item.get(kind) or {}, {}
    for language in languages:
        code = term_code(language)
        entry = filed.get(code, [])
        # With language fallback, what is filed under "pl" may be English.
        texts = [
            term["value"]
            for term in (entry if isinstance(entry, list) else [entry])
            if term["language"] == code and "value" in term
        ]
        if texts:
            terms[language] = texts
    return terms
