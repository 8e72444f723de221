"""The live source: names go out, and what comes back goes into the store."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import TypeVar

from explicitate.core.errors import LookupFailedError
from explicitate.core.settings import Settings
from explicitate.knowledge.entity import Entity, Name, Summary, name_key
from explicitate.knowledge.store import Store
from explicitate.knowledge.wikimedia import sparql, wikidata, wikipedia
from explicitate.knowledge.wikimedia.answers import Answers
from explicitate.knowledge.wikimedia.client import Client
from explicitate.knowledge.wikimedia.items import is_item_id
from explicitate.knowledge.wikimedia.languages import checked
from explicitate.knowledge.wikimedia.loader import Loader, article_news

T = TypeVar("T")

# Each candidate costs a share of three requests, so a name with a main sense gets fewer.
_MOST_CANDIDATES, _MOST_WITH_MAIN_SENSE = 5, 3
# No label is longer, or holds a control character or half a surrogate pair.
_POSSIBLE_NAME = re.compile("[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,250}")


class Wikimedia:
    """Wikidata, Wikipedia and the query service, cached in a store."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._store, self._answers = store, Answers(store)
        self._client = Client(settings)
        self._wikidata = wikidata.Wikidata(self._client, settings.wikidata_url)
        self._wikipedia = wikipedia.Wikipedia(self._client, settings.wikipedia_url)
        self._queries = sparql.QueryService(self._client, settings.sparql_url)
        self._loader = Loader(store, self._wikidata, self._wikipedia, self._queries)

    def fetch(self, names: Collection[Name], languages: Collection[str]) -> set[Name]:
        """Store the candidates for these names. Returns the names that could not be looked up."""
        spellings = {name: spelling for name in names if (spelling := _spelling(name))}
        wanted = set(spellings.values())
        terms = {*map(checked, languages), *(name.language for name in wanted)}
        found, failed = self._candidates(wanted, terms)
        self._index(found)
        complete = self._loader.complete({id for ids in found.values() for id in ids}, languages)
        failed |= {name for name, ids in found.items() if not complete.issuperset(ids)}
        return {name for name, spelling in spellings.items() if spelling in failed}

    def search(self, name: Name, languages: Collection[str]) -> list[Entity]:
        """The entities with a name that starts like this one, best first."""
        if not (spelling := _spelling(name)):
            return []
        hits = [id for id, _ in self._search(spelling, strict=True) or []][:_MOST_CANDIDATES]
        items = self._loader.items(hits, {*languages, name.language})
        ids = _stored_ids(hits, items)
        if items.keys() != set(hits) or self._loader.complete(ids, languages) != set(ids):
            raise LookupFailedError(f"the entries for {name.text!r} could not all be fetched")
        entities = self._store.get(ids)
        return [entities[id] for id in ids]

    def article(self, entity: Entity, language: str) -> Summary | None:
        """The lead of the entity's article, or `None` if it has none in this language."""
        if not (title := entity.titles.get(checked(language))):
            return None

        def ask(_: list[str]) -> dict[str, bool]:
            article = self._wikipedia.article(title, language)
            if article is None or not article.is_about(entity.id, title):
                return {entity.id: False}
            self._loader.update(entity, article_news(entity.id, language, article))
            return {entity.id: True}

        if not self._stored_lead(entity.id, language):
            self._answers.get("article", [f"{language}:{title}"], [entity.id], ask, strict=True)
        return self._stored_lead(entity.id, language)

    def incoming_links(self, entity: Entity, language: str) -> int | None:
        """About how many articles link to the entity's; `None` if unknown."""
        if not (title := entity.titles.get(checked(language))):
            return None

        def ask(_: list[str]) -> dict[str, int]:
            count = self._wikipedia.incoming_links(title, language)
            self._loader.update(entity, Entity(id=entity.id, incoming_links={language: count}))
            return {entity.id: count}

        return self._answers.get("incoming", [language], [entity.id], ask).get(entity.id)

    def hops(self, ids: Collection[str], countries: Collection[str]) -> dict[str, int]:
        """The fewest hops from each item to any of the countries; 4 stands for more than 3.

        Ids for which there was no answer are absent.
        """
        if not countries:
            return {}
        # One answer serves every group of readers.
        items, ask = filter(is_item_id, ids), self._queries.countries
        reached = self._answers.get("hops", ["all"], items, ask, size=sparql.MOST_HOP_IDS)
        return {
            id: min(hops.get(code, sparql.MAX_HOPS + 1) for code in countries)
            for id, hops in reached.items()
        }

    def close(self) -> None:
        self._client.close()

    def _stored_lead(self, id: str, language: str) -> Summary | None:
        """A lead that came from Wikipedia itself: a pack's has no revision, and may be cut."""
        entity = self._store.get([id]).get(id)
        lead = entity.summaries.get(language) if entity else None
        return lead if lead and lead.revision else None

    def _candidates(
        self, names: set[Name], languages: set[str]
    ) -> tuple[dict[Name, list[str]], set[Name]]:
        """Store the items that each name may mean. Gives their ids, and the names that failed."""
        main = self._by_language("title", names, self._main_senses, wikipedia.MOST_TITLES)
        namesakes = self._by_language("namesakes", names, self._namesakes, sparql.MOST_NAMES)
        shortlists = {n: _shortlist(main.get(n), namesakes.get(n, [])) for n in names}
        items = self._loader.items({id for ids in shortlists.values() for id in ids}, languages)
        failed = names - main.keys()

        # Without the query service namesakes cost a request a name, so a main sense has to do.
        # A mere redirect does not: whoever bears the name would never be a candidate.
        for name in sorted(names - namesakes.keys()):
            known = self._store.get(_stored_ids(shortlists[name], items))
            if any(entity.is_called(name.text) for entity in known.values()):
                continue
            if (hits := self._search(name)) is None:
                failed.add(name)
                continue
            exact = [id for id, term in hits if name_key(term) == name_key(name.text)]
            shortlists[name] += exact[:_MOST_CANDIDATES]
        searched = {id for n in names - namesakes.keys() for id in shortlists[n]} - items.keys()
        items |= self._loader.items(searched, languages)

        failed |= {name for name, ids in shortlists.items() if not items.keys() >= set(ids)}
        return {name: _stored_ids(ids, items) for name, ids in shortlists.items()}, failed

    def _by_language(
        self,
        topic: str,
        names: set[Name],
        ask: Callable[[str, list[str]], Mapping[str, T]],
        size: int,
    ) -> dict[Name, T]:
        found: dict[Name, T] = {}
        for language in sorted({name.language for name in names}):
            texts = [name.text for name in names if name.language == language]
            answers = self._answers.get(topic, [language], texts, partial(ask, language), size=size)
            found |= {Name(text, language): answer for text, answer in answers.items()}
        return found

    def _main_senses(self, language: str, texts: list[str]) -> dict[str, str | None]:
        """The item whose article has this title, or is where this title redirects."""
        articles = self._wikipedia.articles(texts, language)
        return {text: article.item if article else None for text, article in articles.items()}

    def _namesakes(self, language: str, texts: list[str]) -> dict[str, list[str]]:
        found = self._queries.namesakes(texts, language)
        return {text: ids[:_MOST_CANDIDATES] for text, ids in found.items()}

    def _search(self, name: Name, *, strict: bool = False) -> list[tuple[str, str]] | None:
        def ask(_: list[str]) -> dict[str, list[tuple[str, str]]]:
            return {name.text: self._wikidata.search(*name)}

        hits = self._answers.get("search", [name.language], [name.text], ask, strict=strict)
        return hits.get(name.text)

    def _index(self, found: Mapping[Name, list[str]]) -> None:
        """Make each candidate findable by the name that led to it, if it does not bear that."""
        entities = self._store.get(id for ids in found.values() for id in ids)
        changed: dict[str, dict[str, list[str]]] = {}
        for (text, language), ids in sorted(found.items()):
            for entity in (entities[id] for id in ids):
                redirects = changed.get(entity.id, entity.redirects)
                titles = redirects.get(language, [])
                if text not in titles and not entity.is_called(text):
                    changed[entity.id] = redirects | {language: [*titles, text]}
        self._store.put(Entity(id=id, redirects=redirects) for id, redirects in changed.items())


def _spelling(name: Name) -> Name | None:
    """The name as Wikimedia would write it, or `None` if nothing there can be called so."""
    text = " ".join(unicodedata.normalize("NFC", name.text).split())
    return Name(text, checked(name.language)) if _POSSIBLE_NAME.fullmatch(text) else None


def _shortlist(main: str | None, namesakes: list[str]) -> list[str]:
    if main is None:
        return list(namesakes)
    return list(dict.fromkeys([main, *namesakes]))[:_MOST_WITH_MAIN_SENSE]


def _stored_ids(ids: Iterable[str], items: Mapping[str, str | None]) -> list[str]:
    return list(dict.fromkeys(stored for id in ids if (stored := items.get(id))))
