"""Seeded samples of text, and the systems that are timed on them."""

import json
import random
from itertools import cycle, groupby
from operator import itemgetter

from benchmarks.suite.bench import Bench
from benchmarks.wikiexpl import pairs
from explicitate import Explicitator

Rows = list[dict[str, str]]

# The first pairs are those that docs/quality.md was tuned on.
_TUNED_PAIRS = 300


def name_dense(bench: Bench) -> Rows:
    rows = pairs(bench.data)[_TUNED_PAIRS:]
    return random.Random(bench.seed).sample(rows, len(rows))


def news(bench: Bench) -> Rows:
    """Whole NTREX documents, from English into each of three languages in turn."""
    with (bench.data / "ntrex" / "news.jsonl").open(encoding="utf-8") as lines:
        documents = [list(rows) for _, rows in groupby(map(json.loads, lines), itemgetter("doc"))]
    random.Random(bench.seed).shuffle(documents)
    return [
        {"doc": row["doc"], "from": "en", "source": row["en"]}
        | {"audience": audience, "translation": row[audience[:2]]}
        for document, audience in zip(documents, cycle(["de-DE", "es-ES", "fr-FR"]))
        for row in document
    ]


def agent(bench: Bench) -> Explicitator:
    """With default settings, but for the reply cache."""
    return Explicitator(cache=False, online=False, knowledge=[bench.pack])


def served(bench: Bench, **settings: object) -> Explicitator:
    """On vLLM, with every request of a sample in flight at once."""
    every = {"batch_size": 256, "concurrency": 256, "base_url": bench.vllm}
    return Explicitator(agent(bench).settings, **every | settings)


def back_end(bench: Bench) -> str:
    return "on vLLM" if bench.vllm else "in process"
