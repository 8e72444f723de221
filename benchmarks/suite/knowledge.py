"""Filling the local store, and looking names up in it."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.suite.bench import Bench, Row, Target, timed
from explicitate.core.segment import batches
from explicitate.core.settings import Settings
from explicitate.eval import wikiexpl
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import name_key
from explicitate.tools.spot import find_names

_PASSES = 5
"""The median counts: one pass is so short that a single pause would decide it."""


def measure(bench: Bench) -> Iterator[Row]:
    if not bench.quick:
        yield _import(bench.pack)
    yield _look_up(bench)


def _import(pack: Path) -> Row:
    command = [sys.executable, "-m", "explicitate", "kb", "import", str(pack)]
    with TemporaryDirectory() as home:
        env = os.environ | {"EXPLICITATE_HOME": home}
        seconds, _ = timed(
            lambda: subprocess.run(command, env=env, capture_output=True, check=True)
        )
        with closing(KnowledgeBase(Settings.load(home=home, online=False))) as knowledge:
            work = f"`kb import` of {len(knowledge.store):,} entities"
    return Row(work, f"{seconds:.1f} s", "", seconds, Target(30, "s", is_ceiling=True))


def _look_up(bench: Bench) -> Row:
    names = _names(bench)
    seconds, counts = sorted(_cold_pass(bench, names) for _ in range(_PASSES))[_PASSES // 2]
    known, rate = sum(map(bool, counts)) / len(names), len(names) / seconds
    work = f"Local look-ups of {len(names):,} names ({known:.0%} known, {sum(counts):,} entities)"
    return Row(work, f"{rate:,.0f} names/s", "", rate, Target(20_000, "names/s"))


def _cold_pass(bench: Bench, names: list[str]) -> tuple[float, list[int]]:
    """Each name once, in the store, the pack and the gazetteer, all of them newly opened."""
    name_key.cache_clear()
    settings = Settings.load(home=bench.home, knowledge=[bench.pack], online=False)
    with closing(KnowledgeBase(settings)) as knowledge:
        knowledge.places("")  # Opens the gazetteer.
        return timed(lambda: [len(knowledge.find(n) + knowledge.places(n)) for n in names])


def _names(bench: Bench) -> list[str]:
    """The distinct names of the English texts in WMT22, NTREX and WikiExpl."""
    texts = [example.pair.translation for example in wikiexpl.read(bench.data, bench.home)]
    with (bench.data / "ntrex" / "news.jsonl").open(encoding="utf-8") as lines:
        texts += [json.loads(line)["en"] for line in lines]
    for path in sorted((bench.data / "wmt22").glob("*.en")):
        texts += path.read_text(encoding="utf-8").splitlines()
    texts = texts[: bench.size(len(texts), 1000)]
    names = {n.text for batch in batches(texts, 512) for found in find_names(batch) for n in found}
    return random.Random(bench.seed).sample(sorted(names), len(names))
