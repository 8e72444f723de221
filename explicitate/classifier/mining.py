"""Candidates for explicitation, from parallel text of any size."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from explicitate.classifier import han
from explicitate.classifier.choices import Filter, Step
from explicitate.classifier.eflomal import EflomalAligner
from explicitate.classifier.nulls import Aligned, align
from explicitate.classifier.pragextra import Tagger
from explicitate.core.pair import Pair
from explicitate.core.segment import Span, batches
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.encoder import shared_encoder
from explicitate.tools.align import Aligner

_BATCH = 256
_EFLOMAL_BATCH = 10_000


class Candidate(BaseModel):
    """Unaligned words. Offsets count code points of the translation."""

    start: int
    end: int
    text: str
    filter: Filter
    name: str | None = None
    """The name that they are next to, which only Han et al.'s filter gives."""
    entity: str | None = None


class Hit(NamedTuple):
    span: Span
    name: str | None = None
    entity: str | None = None


Findings = dict[Step, list[Hit]]
"""What is left of a pair after each step that was taken."""


class Miner:
    def __init__(
        self,
        filters: Collection[Filter],
        aligner: Aligner,
        knowledge: KnowledgeBase,
        tagger: Tagger,
        *,
        eflomal: bool = False,
        device: str | None = None,
    ) -> None:
        self._filters = [choice for choice in Filter if choice in filters]
        self._aligners = [aligner, EflomalAligner()] if eflomal else [aligner]
        self._batch = _EFLOMAL_BATCH if eflomal else _BATCH
        self._knowledge = knowledge
        self._tagger = tagger
        self._encoder = shared_encoder(device)

    def mine(self, pairs: Iterable[Pair]) -> Iterator[Findings]:
        """The findings for each pair, in order. Only one batch is in memory at a time."""
        for batch in batches(pairs, self._batch):
            items = align(batch, self._aligners)
            for at in range(0, len(items), _BATCH):
                yield from self._sift(items[at : at + _BATCH])

    def candidates(self, pair: Pair, findings: Findings) -> list[Candidate]:
        """What passes any of the filters, in the translation's order."""
        found = [
            Candidate(
                **span._asdict(), text=span.of(pair.translation), filter=by, name=name, entity=id
            )
            for by in self._filters
            for span, name, id in findings[Step(by)]
        ]
        return sorted(found, key=lambda candidate: candidate.start)

    def _sift(self, items: Sequence[Aligned]) -> list[Findings]:
        findings = [{Step.UNALIGNED: _hits(item, item.nulls)} for item in items]
        if Filter.PRAGEXTRA in self._filters:
            for item, tagged, found in zip(items, self._tagger.tag(items), findings, strict=True):
                found[Step.ENTITY] = found[Step.UNALIGNED] if tagged.has_entity else []
                found[Step.PRAGEXTRA] = _hits(item, tagged.nominal) if tagged.has_entity else []
        if Filter.HAN in self._filters:
            names = han.neighbourhoods(items, self._encoder)
            han.measure([name for group in names for name in group], self._knowledge)
            for group, found in zip(names, findings, strict=True):
                found[Step.ADJACENT] = _named_hits(group)
                found[Step.HAN] = _named_hits(name for name in group if name.is_distant)
        return findings


def _hits(item: Aligned, places: Iterable[int]) -> list[Hit]:
    return [Hit(span) for span in item.runs(places)]


def _named_hits(names: Iterable[han.Neighbourhood]) -> list[Hit]:
    return [
        Hit(span, found.name, found.sense.entity.id if found.sense else None)
        for found in names
        for span in found.spans
    ]
