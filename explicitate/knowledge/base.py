"""All sources of knowledge behind one door."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, reduce
from typing import TYPE_CHECKING, NamedTuple, Self

from explicitate.core.locale import Locale
from explicitate.core.settings import Settings
from explicitate.knowledge.entity import Entity, Name, Summary
from explicitate.knowledge.gazetteer import PLACE_PREFIXES, open_gazetteer
from explicitate.knowledge.glossary import Glossary
from explicitate.knowledge.pack import open_pack
from explicitate.knowledge.store import Store

if TYPE_CHECKING:
    from explicitate.knowledge.wikimedia.live import Wikimedia


class Sources(NamedTuple):
    """The knowledge that is one user's, and that workers on other machines have to borrow."""

    glossary: Glossary
    layers: list[Store]
    """The store, then the packs. Later layers win, so a pack overrides what is stored."""
    wikimedia: "Wikimedia | None"

    @classmethod
    def open(cls, settings: Settings) -> Self:
        glossary = Glossary.open(settings)
        store = Store(settings.home / "knowledge.sqlite")
        layers = [store, *(open_pack(path, settings.home) for path in settings.knowledge)]
        if not settings.online:
            return cls(glossary, layers, None)
        from explicitate.knowledge.wikimedia import live

        return cls(glossary, layers, live.Wikimedia(settings, store))


class Unfetched(NamedTuple):
    withheld: set[Name]
    failed: set[Name]


class KnowledgeBase:
    """Packs, the store and the gazetteer; and Wikimedia, only if the settings say `online`."""

    def __init__(self, settings: Settings, sources: Sources | None = None) -> None:
        self._home = settings.home
        self.glossary, self._layers, self.wikimedia = sources or Sources.open(settings)
        self.store = self._layers[0]
        self.withheld: set[Name] = set()
        """The names that would have been sent to Wikimedia, had the user agreed."""
        self.failed: set[Name] = set()
        """The names for which Wikimedia gave no answer."""
        self._used: set[str] | None = None

    @contextmanager
    def recording(self) -> Iterator[set[str]]:
        """Collect the ids of the entities that are consulted meanwhile."""
        self._used = set()
        try:
            yield self._used
        finally:
            self._used = None

    def fetch(self, names: Collection[Name], languages: Collection[str]) -> set[Name]:
        """Make these names' entities local. Returns the names whose look-up failed."""
        if self.wikimedia is None:
            self.withheld.update(names)
            return set()
        failed = self.wikimedia.fetch(names, languages) if names else set()
        self.failed = (self.failed - set(names)) | failed
        return failed

    def take_unfetched(self) -> Unfetched:
        """Hand over `withheld` and `failed`, which a long run must not let pile up."""
        taken = Unfetched(self.withheld, self.failed)
        self.withheld, self.failed = set(), set()
        return taken

    def hops(self, ids: Mapping[Locale, set[str]]) -> dict[Locale, dict[str, int]]:
        """Graph distances from each readers' countries to these entities. Offline, none."""
        if self.wikimedia is None:
            return {}
        return {readers: self.wikimedia.hops(ids[readers], readers.countries) for readers in ids}

    def knows(self, name: str) -> bool:
        return bool(self._ids(name))

    def find(self, name: str) -> list[Entity]:
        """The local entities that go by this name or that it redirects to; not the gazetteer's."""
        ids = self._ids(name)
        return list(self.get(ids).values()) if ids else []

    def find_part(self, part: str, limit: int) -> list[Entity]:
        """The best-known local entities whose label begins or ends with these words."""
        ids = (id for layer in self._layers for id in layer.ids_with_part(part, limit))
        return sorted(self.get(ids).values(), key=lambda entity: -entity.fame)[:limit]

    def find_stems(self, stems: Sequence[str], slack: int, limit: int) -> list[Entity]:
        """The local entities and places with a name whose words begin so."""
        layers = [*self._layers, self._gazetteer]
        ids = (id for layer in layers for id in layer.ids_with_stems(stems, slack, limit))
        return list(self.get(ids).values())

    def places(self, name: str) -> list[Entity]:
        return self._gazetteer.find(name)

    def get(self, ids: Iterable[str]) -> dict[str, Entity]:
        ids = list(dict.fromkeys(ids))
        places = self._gazetteer.get(id for id in ids if id.startswith(PLACE_PREFIXES))
        layers = [places, *(layer.get(ids) for layer in self._layers)]
        if self._used is not None:
            self._used.update(id for layer in layers[1:] for id in layer)
        versions = {id: [layer[id] for layer in layers if id in layer] for id in ids}
        return {id: reduce(Entity.merged, found) for id, found in versions.items() if found}

    def search(self, name: Name, languages: Collection[str]) -> list[Entity]:
        """Like `find`, but online it also matches the beginnings of names."""
        found = self.find(name.text) + self.places(name.text)
        if self.wikimedia:
            found += self.wikimedia.search(name, languages)
        return list({entity.id: entity for entity in found}.values())

    def article(self, entity: Entity, language: str) -> Summary | None:
        """The opening of an entity's article."""
        if language not in entity.summaries and self.wikimedia:
            return self.wikimedia.article(entity, language)
        return entity.summaries.get(language)

    def close(self) -> None:
        if self.wikimedia:
            self.wikimedia.close()
        for store in self._layers:
            store.close()
        if "_gazetteer" in vars(self):
            self._gazetteer.close()

    def _ids(self, name: str) -> list[str]:
        ids = sorted({id for layer in self._layers for id in layer.ids(name)})
        if self._used is not None:
            self._used.update(ids)
        return ids

    @cached_property
    def _gazetteer(self) -> Store:
        return open_gazetteer(self._home)
