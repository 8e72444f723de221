"""What each of `mine`'s filters keeps of the explicitations that people have marked."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from explicitate.classifier.choices import PAPERS, Step
from explicitate.classifier.mining import Miner
from explicitate.classifier.pragextra import Tagger, installed_pipeline
from explicitate.core.segment import Span
from explicitate.eval import petra, wikiexpl
from explicitate.knowledge.base import KnowledgeBase
from explicitate.tools.align import Aligner

EITHER = "either"
"""What `mine` keeps by default: a pair that passes one paper's filter or the other's."""

log = logging.getLogger(__name__)


class Sifted(NamedTuple):
    """One pair after one step."""

    id: str
    language: str
    label: bool
    step: str
    kept: bool
    on_target: bool | None
    """Whether a candidate touches the marked words, if the pair has any."""


def sift(
    items: Sequence[wikiexpl.Example] | Sequence[petra.Row],
    aligner: Aligner,
    knowledge: KnowledgeBase,
    *,
    eflomal: bool = False,
    device: str | None = None,
) -> list[Sifted]:
    """Every step sees the same pairs: those in a language that has a spaCy pipeline installed."""
    codes = {item.pair.audience.language for item in items}
    tagged = set(filter(installed_pipeline, codes)) or codes  # With none, the tagger says why not.
    if codes - tagged:
        log.warning(
            "Left out, for want of a spaCy pipeline: %s.", ", ".join(sorted(codes - tagged))
        )
    chosen = [item for item in items if item.pair.audience.language in tagged]
    miner = Miner(PAPERS, aligner, knowledge, Tagger(), eflomal=eflomal, device=device)
    records = []
    for item, findings in zip(chosen, miner.mine(item.pair for item in chosen), strict=True):
        label, marked = _truth(item)
        steps = {str(step): hits for step, hits in findings.items()}
        steps[EITHER] = findings[Step.PRAGEXTRA] + findings[Step.HAN]
        for step, hits in steps.items():
            touches = any(hit.span.overlaps(span) for hit in hits for span in marked)
            on_target = touches if marked else None
            records.append(Sifted(item.id, item.language, label, step, bool(hits), on_target))
    return records


def _truth(item: wikiexpl.Example | petra.Row) -> tuple[bool, list[Span]]:
    if isinstance(item, petra.Row):
        return True, [Span(mark.start, mark.end) for mark in item.marks]
    return item.label, [Span(*span) for span in item.target_spans]
