"""The labelled documents, each set with the knowledge that its marks refer to."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from explicitate.core.locale import Audience, Locale
from explicitate.core.segment import Segment, Span
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase

FOLDS = 4
_OWN = Path(__file__).with_name("labels")


class Mark(NamedTuple):
    span: Span
    need: str | None
    kind: str
    entities: frozenset[str]


class Row(NamedTuple):
    segment: Segment
    marks: list[Mark]
    doc: str

    @property
    def fold(self) -> int:
        return zlib.crc32(f"fold {self.doc}".encode()) % FOLDS


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    rows: list[Row]
    knowledge: KnowledgeBase


def is_held_out(doc: str) -> bool:
    """A third of the readers' set and of the linking set, on which nothing is fitted or tuned."""
    return zlib.crc32(doc.encode()) % 3 == 0


def corpora(shared: Path, home: Path) -> Iterator[Corpus]:
    readers = shared / "readers"
    sets = {
        "readers": (readers / "documents.jsonl", readers / "entries.jsonl"),
        "linking": (readers / "linking.jsonl", readers / "entries.jsonl"),
    }
    for path in sorted(_OWN.glob("*/documents.jsonl")):
        sets[path.parent.name] = path, path.with_name("entries.jsonl")
    for name, (documents, entries) in sets.items():
        records = [json.loads(line) for line in _lines(documents) if line]
        if documents.parent == readers:
            records = [record for record in records if not is_held_out(record["doc"])]
        packs = [shared / "data" / "knowledge.jsonl.gz", entries]
        knowledge = KnowledgeBase(Settings.load(home=home, knowledge=packs, online=False))
        yield Corpus(name, [_row(record, shared / "data") for record in records], knowledge)


def _row(record: dict[str, Any], data: Path) -> Row:
    """Marks on public text point into its file."""
    text = record.get("translation") or _lines(data / record["file"])[record["line"] - 1]
    audience, origin = Audience.parse(record["audience"]), Locale.parse(record["from"])
    marks = [
        Mark(Span(m["start"], m["end"]), m.get("need"), m.get("kind", ""), frozenset(m["entities"]))
        for m in record["marks"]
    ]
    doc = None if record.get("alone") else record["doc"]
    segment = Segment(text, audience, record.get("source", ""), origin, doc)
    return Row(segment, marks, record["doc"])


@cache
def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")
