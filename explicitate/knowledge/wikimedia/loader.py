"""Bringing items into the store, with the entities that they mention and their articles."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial

from explicitate.knowledge.entity import COUNTRY_PROPERTIES, Entity
from explicitate.knowledge.store import Store
from explicitate.knowledge.wikimedia import sparql, wikidata, wikipedia
from explicitate.knowledge.wikimedia.answers import Answers
from explicitate.knowledge.wikimedia.client import expecting_shape
from explicitate.knowledge.wikimedia.items import is_candidate, is_item_id, to_entity, to_link
from explicitate.knowledge.wikimedia.languages import with_defaults

# Claims cannot be requested by property, and those of a city or a country run to a megabyte.
_MOST_WITH_CLAIMS, _MOST_COUNTRIES = 25, 10


class Loader:
    def __init__(
        self,
        store: Store,
        data: wikidata.Wikidata,
        pedia: wikipedia.Wikipedia,
        queries: sparql.QueryService,
    ) -> None:
        self._store, self._answers = store, Answers(store)
        self._wikidata, self._wikipedia, self._queries = data, pedia, queries

    def items(self, ids: Iterable[str], languages: Collection[str]) -> dict[str, str | None]:
        """Store the items. Gives the id that each now has, or `None` if it is no candidate."""
        languages = with_defaults(languages)
        ask = partial(self._fetch_items, languages=languages)
        return self._answers.get("item", languages, ids, ask, size=_MOST_WITH_CLAIMS)

    def complete(self, ids: Iterable[str], languages: Collection[str]) -> set[str]:
        """Add the links and articles of stored items. Gives the ids that now lack nothing."""
        entities = self._store.get(ids)
        missing = self._links(entities, with_defaults(languages))
        done = {id for id, entity in entities.items() if missing.isdisjoint(entity.links())}
        for language in sorted({*languages, "en"}):
            done -= self._articles(entities, language, leads=language in languages)
        return done

    def update(self, entity: Entity, news: Entity) -> None:
        """Store news of an entity, which may so far have been known only from elsewhere."""
        self._store.put([news] if self._store.get([entity.id]) else [entity, news])

    @expecting_shape(wikidata.SERVICE)
    def _fetch_items(self, ids: list[str], languages: list[str]) -> dict[str, str | None]:
        items = self._wikidata.items(ids, languages, "labels|aliases|descriptions|claims|sitelinks")
        entities = {
            id: to_entity(item, languages)
            for id, item in items.items()
            if item and is_candidate(item)
        }
        # Stored aliases may be imported ones, which Wikidata does not know.
        stored = self._store.get(entity.id for entity in entities.values())
        self._store.put(
            _with_aliases(entity, stored[entity.id].aliases) if entity.id in stored else entity
            for entity in entities.values()
        )
        return {id: entities[id].id if id in entities else None for id in items}

    def _links(self, entities: Mapping[str, Entity], languages: list[str]) -> set[str]:
        """Store the entities that these mention. Gives the ids that could not be fetched."""

        def by_query(ids: list[str]) -> dict[str, bool]:
            links = {link.id: link for link in self._queries.links(ids, languages)}
            self._store.put(links.values())
            return {id: id in links for id in ids}

        @expecting_shape(wikidata.SERVICE)
        def by_action(ids: list[str], props: str) -> dict[str, bool]:
            items = self._wikidata.items(ids, languages, props)
            # A merged item is stored under the id by which claims refer to it.
            self._store.put(
                to_link(item | {"id": id}, languages) for id, item in items.items() if item
            )
            return {id: item is not None for id, item in items.items()}

        ids = {
            id for e in entities.values() for id in e.links() - entities.keys() if is_item_id(id)
        }
        found = self._answers.get("link", languages, ids, by_query, size=sparql.MOST_IDS)
        rest = {id for id in ids if not found.get(id)}
        countries = rest & {
            id for e in entities.values() for p in COUNTRY_PROPERTIES for id in e.claims.get(p, [])
        }
        for topic, wanted, props, size in (
            ("terms", rest - countries, "labels|descriptions", wikidata.MOST_IDS),
            ("country", countries, "labels|descriptions|claims", _MOST_COUNTRIES),
        ):
            ask = partial(by_action, props=props)
            rest.difference_update(self._answers.get(topic, languages, wanted, ask, size=size))
        return rest

    def _articles(self, entities: Mapping[str, Entity], language: str, *, leads: bool) -> set[str]:
        """Store the size and perhaps the lead of each article. Gives the ids that failed."""
        titles = {id: e.titles[language] for id, e in entities.items() if language in e.titles}

        def ask(ids: list[str]) -> dict[str, bool]:
            found = self._wikipedia.articles([titles[id] for id in ids], language, leads=leads)
            news = {
                id: article_news(id, language, article)
                for id in ids
                if (article := found.get(titles[id])) and article.is_about(id, titles[id])
            }
            self._store.put(news.values())
            return {id: id in news for id in ids if titles[id] in found}

        topic, size = ("lead", wikipedia.MOST_LEADS) if leads else ("size", wikipedia.MOST_TITLES)
        return titles.keys() - self._answers.get(topic, [language], titles, ask, size=size).keys()


def article_news(id: str, language: str, article: wikipedia.Article) -> Entity:
    """What an article adds to its entity."""
    summaries = {language: article.lead} if article.lead else {}
    return Entity(id=id, article_bytes={language: article.size}, summaries=summaries)


def _with_aliases(entity: Entity, aliases: Mapping[str, list[str]]) -> Entity:
    """The entity with these aliases after its own."""
    joined = {
        language: list(dict.fromkeys([*entity.aliases.get(language, []), *more]))
        for language, more in aliases.items()
    }
    return entity.merged(Entity(id=entity.id, aliases=joined))
