"""Requests to Wikimedia in a run with an empty store, counted at the stand-in.

The stand-in holds what the pack knows of the text's names. The model and the aligner are scripted,
and the model proposes another name whenever it is asked.
"""

import json
from collections.abc import Iterator
from itertools import islice
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.suite.bench import Bench, Row, Target
from explicitate import Explicitator, Result
from explicitate.eval import wikiexpl
from explicitate.knowledge.entity import Entity, name_key
from explicitate.knowledge.gazetteer import country_codes
from explicitate.knowledge.wikimedia.items import is_item_id
from explicitate.knowledge.wikimedia.sparql import MAX_HOPS
from explicitate.llm.protocol import Request
from tests.wikimedia.standin import StandIn, item
from tests.world import ScriptedModel, SpellingAligner

Record = dict[str, Any]

_TARGET = Target(5, "names/request")
_EDITIONS = ("en", "es", "fr", "pl")


def measure(bench: Bench) -> Iterator[Row]:
    for title, rows in texts(bench).items():
        with StandIn(items(bench, rows)) as wiki, TemporaryDirectory() as home:
            with agent(home=home, **wiki.settings) as explicitator:
                names = _looked_up(explicitator.run(rows))
                naive = sum(1 + _properties(explicitator.knowledge.find(name)) for name in names)
            requests, searches = wiki.count(), wiki.count(action="wbsearchentities")
        yield Row(
            f"Cold Wikimedia look-ups, {title}: {len(names)} names in {len(rows):,} sentences",
            f"{requests} requests, {searches} of them searches",
            f"one request per name and property: {naive:,}",
            len(names) / requests,
            _TARGET,
        )


def texts(bench: Bench) -> dict[str, list[Record]]:
    with (bench.data / "ntrex" / "news.jsonl").open(encoding="utf-8") as lines:
        news = [
            {"translation": row["en"], "source": row["fr"], "from": "fr", "doc": row["doc"]}
            for row in map(json.loads, islice(lines, bench.size(10_000, 512)))
        ]
    dense = [
        {"translation": e.pair.translation, "source": e.pair.source, "from": e.language}
        for e in wikiexpl.read(bench.data, bench.home)[: bench.size(10_000, 128)]
    ]
    return {"NTREX": news, "WikiExpl": dense}


def agent(**settings: Any) -> Explicitator:
    return Explicitator(language_model=_Proposer(), word_aligner=SpellingAligner(), **settings)


def items(bench: Bench, rows: list[Record]) -> list[Record]:
    """The entities that an offline run consults, and those that they lead to."""
    with agent(home=bench.home, knowledge=[bench.pack], online=False) as explicitator:
        knowledge = explicitator.knowledge
        with knowledge.recording() as ids:
            explicitator.run(rows)
        for _ in range(MAX_HOPS):
            ids |= {id for entity in knowledge.get(ids).values() for id in entity.links()}
        return [_item(entity) for entity in knowledge.get(sorted(filter(is_item_id, ids))).values()]


def _item(entity: Entity) -> Record:
    """The pack has few titles but English ones, so each article is given to every edition."""
    code = country_codes("en").get(name_key(entity.label("en") or ""))
    title = entity.titles.get("en")
    return item(
        entity.id,
        entity.labels,
        entity.descriptions,
        aliases=entity.aliases,
        titles=dict.fromkeys(_EDITIONS if title else (), title) | entity.titles,
        leads={language: lead.text for language, lead in entity.summaries.items()},
        editions=entity.sitelinks or 0,
        **entity.claims | ({"P297": code} if code else {}),
    )


def _looked_up(results: list[Result]) -> set[str]:
    return {step.name for result in results for step in result.trace if step.stage == "candidates"}


def _properties(candidates: list[Entity]) -> int:
    """Of just one candidate: its description, its sitelinks, and each claim and lead."""
    return sum(2 + len(entity.claims) + len(entity.summaries) for entity in candidates[:1])


class _Proposer(ScriptedModel):
    def answer(self, request: Request) -> str:
        reply = json.loads(super().answer(request))
        if "name" in reply:
            reply["name"] += " Quorvath"
        return json.dumps(reply)
