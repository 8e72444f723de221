"""The explicitator's tools, each usable alone, and as a LangChain tool."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from explicitate.core.errors import LookupFailedError
from explicitate.core.locale import Locale
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Name
from explicitate.languages.words import split_words
from explicitate.tools.align import Aligner
from explicitate.tools.distance import measure_distance
from explicitate.tools.read import lead_evidence, with_article
from explicitate.tools.search import Sense, describe, look_up
from explicitate.tools.spot import find_mentions

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

Record = dict[str, Any]

_LEAD_SENTENCES = 5


class Toolkit:
    """Arguments and results are plain JSON values. A failed look-up is an error, never a miss."""

    def __init__(self, knowledge: KnowledgeBase, aligner: Aligner) -> None:
        self._knowledge = knowledge
        self._aligner = aligner

    def find_mentions(self, text: str, language: str = "en") -> list[Record]:
        """Find the names and culture-bound terms in a text, with their offsets."""
        _code(language)
        (mentions,) = find_mentions([text])
        return [{"text": mention.text, **mention.span._asdict()} for mention in mentions]

    def align_words(
        self, source: str, translation: str, source_language: str, language: str = "en"
    ) -> list[Record]:
        """For each word of a translation, give the source words that it renders; often none."""
        origins = split_words(source, _code(source_language))
        words = split_words(translation, _code(language))
        (links,) = self._aligner.align([([w.text for w in origins], [w.text for w in words])])
        records: list[Record] = [{**word._asdict(), "source": []} for word in words]
        for i, j in sorted(links):
            records[j]["source"].append(origins[i].text)
        return records

    def search_wikidata(self, name: str, language: str = "en") -> list[Record]:
        """List the entities that a name may mean, the likeliest first, with sourced facts."""
        return [
            {
                "id": sense.entity.id,
                "label": sense.label,
                "facts": [fact.evidence.model_dump() for fact in sense.facts],
            }
            for sense in self._senses(name, Locale.parse(language))
        ]

    def read_wikipedia(self, name: str, language: str = "en") -> Record | None:
        """Read the opening of the article on a name's likeliest entity, or on an entity id."""
        code = _code(language)
        for sense in self._senses(name, Locale(code))[:1]:
            if entity := with_article(sense.entity, code, self._knowledge):
                lead = lead_evidence(entity, code, _LEAD_SENTENCES)
                return lead.model_dump() if lead else None
        return None

    def entity_distance(self, name: str, source: str, audience: str = "en-US") -> Record:
        """Measure how familiar a name or entity id is to the audience and the source's readers."""
        readers, origin = Locale.parse(audience), Locale.parse(source)
        sense = next(iter(self._senses(name, readers, origin)), None)
        hops = {}
        if sense and (wikimedia := self._knowledge.wikimedia):
            for locale in (readers, origin):
                hops[locale] = wikimedia.hops([sense.entity.id], locale.countries)
                wikimedia.incoming_links(sense.entity, locale.language)
            sense = self._senses(sense.entity.id, readers)[0]
        spelling = sense.label if sense and name == sense.entity.id else name
        distance = measure_distance(spelling, readers, origin, sense, hops=hops)
        return {
            "id": sense and sense.entity.id,
            "editions": distance.editions,
            "audience": asdict(distance.audience),
            "source": asdict(distance.source),
        }

    def as_langchain(self) -> list["BaseTool"]:
        from langchain_core.tools import StructuredTool

        tools = (
            self.find_mentions,
            self.align_words,
            self.entity_distance,
            self.search_wikidata,
            self.read_wikipedia,
        )
        return [StructuredTool.from_function(tool) for tool in tools]

    def _senses(self, name: str, readers: Locale, origin: Locale | None = None) -> list[Sense]:
        if entities := self._knowledge.get([name]):
            return describe(self._knowledge, entities.values(), readers.language)
        languages = {locale.language for locale in (readers, origin) if locale}
        failed = self._knowledge.fetch([Name(name, readers.language)], languages)
        senses = look_up(self._knowledge, [name], readers, origin)
        if failed and not senses:
            raise LookupFailedError(f"could not look up {name!r}: Wikimedia gave no answer")
        return senses


def _code(tag: str) -> str:
    return Locale.parse(tag).language
