"""Wikidata's Action API: items by id, and search."""

from collections.abc import Collection

from explicitate.knowledge.wikimedia.client import Client, RejectedError, expecting_shape
from explicitate.knowledge.wikimedia.languages import term_code
from explicitate.knowledge.wikimedia.statements import Json

SERVICE = "Wikidata"
MOST_IDS = 50
_SEARCH_HITS = 10


class Wikidata:
    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url = client, url

    @expecting_shape(SERVICE)
    def items(
        self, ids: Collection[str], languages: Collection[str], props: str
    ) -> dict[str, Json | None]:
        """Items under the ids asked for, even if merged into others; `None` if there is none."""
        if not ids:
            return {}
        try:
            entities = self._get(
                action="wbgetentities",
                ids="|".join(ids),
                props=props,
                languages="|".join(sorted({term_code(language) for language in languages})),
            )["entities"]
        except RejectedError as rejection:
            # One unassigned id can fail the whole call.
            culprit = rejection.error.get("id", "")
            if rejection.error["code"] != "no-such-entity" or culprit not in ids:
                raise
            others = [id for id in ids if id != culprit]
            return {culprit: None} | self.items(others, languages, props)
        return {
            id: None if "missing" in entities[id] else entities[id] for id in ids if id in entities
        }

    @expecting_shape(SERVICE)
    def search(self, text: str, language: str) -> list[tuple[str, str]]:
        """The items with a label or alias that starts with `text`, best first, and that term."""
        reply = self._get(
            action="wbsearchentities",
            search=text,
            language=term_code(language),
            type="item",
            limit=_SEARCH_HITS,
        )
        return [(hit["id"], hit["match"]["text"]) for hit in reply["search"]]

    def _get(self, **params: str | int) -> Json:
        return self._client.action(SERVICE, self._url, params)
