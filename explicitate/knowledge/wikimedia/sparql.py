"""The query service, which answers for a whole batch what the Action API does name by name.

The queries are plain SPARQL 1.1, with no hints or label service, to outlive a change of engine.
"""

import math
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import closing
from functools import partial
from http.client import HTTPException
from urllib.error import HTTPError

from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException

from explicitate.knowledge.entity import COUNTRY_PROPERTIES, INSTANCE_OF, LOCATED_IN, Entity
from explicitate.knowledge.wikimedia.client import Client, ServiceError, expecting_shape, read_json
from explicitate.knowledge.wikimedia.items import (
    COUNTRY_CODE,
    NOT_CANDIDATES,
    is_item_id,
    wikidata_entity,
)
from explicitate.knowledge.wikimedia.languages import term_code, with_defaults
from explicitate.knowledge.wikimedia.statements import Json

SERVICE = "The Wikidata Query Service"
MOST_NAMES, MOST_IDS = 100, 500
# From about 250 items, Blazegraph plans the hop query backwards from the countries, and times out.
MOST_HOP_IDS = 200
MAX_HOPS = 3

_BORN_IN, _HEADQUARTERS, _LOCATION, _FORMED_IN = "P19", "P159", "P276", "P740"
_HOP_PROPERTIES = (*COUNTRY_PROPERTIES, LOCATED_IN, _BORN_IN, _HEADQUARTERS, _LOCATION, _FORMED_IN)
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_PREFIXES = """\
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX schema: <http://schema.org/>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX wikibase: <http://wikiba.se/ontology#>
"""


class QueryService:
    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url = client, url

    @expecting_shape(SERVICE)
    def namesakes(self, texts: Collection[str], language: str) -> dict[str, list[str]]:
        """The items with exactly this label or alias, those with the most sitelinks first."""
        # Some engines decode \u escapes before they parse, so no escaping makes a backslash safe.
        names = " ".join(
            f"{_literal(text)}@{term_code(code)}"
            for text in texts
            for code in with_defaults([language])
            if "\\" not in text
        )
        rows = self._select(f"""
            SELECT DISTINCT ?name ?item ?sitelinks WHERE {{
              VALUES ?name {{ {names} }}
              ?item rdfs:label|skos:altLabel ?name .
              OPTIONAL {{ ?item wikibase:sitelinks ?sitelinks }}
              FILTER NOT EXISTS {{
                ?item wdt:{INSTANCE_OF} ?class .
                FILTER (?class IN ({", ".join(f"wd:{id}" for id in NOT_CANDIDATES)}))
              }}
            }}""")
        found: dict[str, list[str]] = {text: [] for text in texts}
        for row in sorted(rows, key=_prominence):
            ids, id = found[row["name"]["value"]], _id(row)
            if is_item_id(id) and id not in ids:  # Properties have labels too.
                ids.append(id)
        return found

    @expecting_shape(SERVICE)
    def links(self, ids: Collection[str], languages: Collection[str]) -> list[Entity]:
        """Labels, descriptions and country codes, of those of the items that have any."""
        items = _values(ids)
        codes = ", ".join(_literal(term_code(language)) for language in languages)
        rows = self._select(f"""
            SELECT ?item ?labels ?descriptions ?code WHERE {{
              {{ {items} ?item rdfs:label ?labels FILTER (LANG(?labels) IN ({codes})) }}
              UNION {{
                {items} ?item schema:description ?descriptions
                FILTER (LANG(?descriptions) IN ({codes}))
              }}
              UNION {{ {items} ?item wdt:{COUNTRY_CODE} ?code }}
            }}""")
        found: dict[str, Json] = defaultdict(dict)
        for row in rows:
            fields = found[_id(row)]
            if code := _code(row):
                fields["country_code"] = code
            for kind in row.keys() & {"labels", "descriptions"}:
                for language in languages:
                    if term_code(language) == row[kind]["xml:lang"]:
                        fields.setdefault(kind, {})[language] = row[kind]["value"]
        return [wikidata_entity(id, **fields) for id, fields in found.items()]

    @expecting_shape(SERVICE)
    def countries(self, ids: Collection[str]) -> dict[str, dict[str, int]]:
        """The countries within `MAX_HOPS` of each item, with the fewest hops to each."""
        hop = "(" + "|".join(f"wdt:{property}" for property in _HOP_PROPERTIES) + ")/"
        # The items go into every branch, so that no engine starts from all that is in a country.
        paths = " UNION ".join(
            f"{{ {_values(ids)} ?item {hop * n}wdt:{COUNTRY_CODE} ?code BIND ({n} AS ?hops) }}"
            for n in range(MAX_HOPS + 1)
        )
        rows = self._select(f"""
            SELECT ?item ?code (MIN(?hops) AS ?fewest) WHERE {{ {paths} }}
            GROUP BY ?item ?code""")
        found: dict[str, dict[str, int]] = {id: {} for id in ids}
        # Some engines answer an aggregate over nothing with one empty row.
        for row in filter(_code, rows):
            found[_id(row)][_code(row)] = int(row["fewest"]["value"])
        return found

    def _select(self, query: str) -> list[Json]:
        reply = self._client.call(SERVICE, partial(self._send, _PREFIXES + query))
        return list(reply["results"]["bindings"])

    def _send(self, query: str) -> Json:
        deadline = time.monotonic() + self._client.timeout
        agent = self._client.user_agent("SPARQLWrapper")
        endpoint = SPARQLWrapper(self._url, agent=agent, returnFormat=JSON)
        endpoint.setMethod(POST)
        endpoint.setTimeout(math.ceil(self._client.timeout))  # It would truncate 0.5 to "never".
        endpoint.setQuery(query)
        try:
            with closing(endpoint.query().response) as response:
                return read_json(iter(partial(response.read1, 1 << 16), b""), deadline)
        except HTTPError as error:
            with error:
                raise ServiceError.from_status(error.code, error.headers["Retry-After"]) from None
        except SPARQLWrapperException as error:
            final = not isinstance(error, EndPointInternalError)
            raise ServiceError(type(error).__name__, final=final) from None
        except (OSError, HTTPException) as error:
            raise ServiceError(str(error) or type(error).__name__) from None


def _literal(text: str) -> str:
    return '"' + text.translate(_ESCAPES) + '"'


def _values(ids: Iterable[str]) -> str:
    return "VALUES ?item { " + " ".join(f"wd:{id}" for id in ids if is_item_id(id)) + " }"


def _id(row: Json) -> str:
    return str(row["item"]["value"]).rpartition("/")[2]


def _code(row: Json) -> str:
    """The country code, if any. An unknown one is a node, not a literal."""
    code = row.get("code", {})
    return str(code["value"]) if code.get("type") == "literal" else ""


def _prominence(row: Json) -> tuple[int, int, str]:
    """Most sitelinks first, then the oldest item."""
    return -int(row.get("sitelinks", {}).get("value", 0)), len(_id(row)), _id(row)
