"""The detector's steps, as one LangGraph graph that works on batches of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from langgraph.graph import START, StateGraph

from explicitate.agents.detector.asking import Opinion, ask
from explicitate.agents.detector.weighing import is_open, weigh
from explicitate.agents.tracing import untraced
from explicitate.core.pair import Pair
from explicitate.detection.aligned import Align, AlignedPair
from explicitate.detection.clues import Clue, gather_clues
from explicitate.detection.findings import Finding
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel


@dataclass
class Batch:
    """The graph's state."""

    pairs: Sequence[Pair]
    aligned: list[AlignedPair] = field(default_factory=list)
    clues: list[list[Clue]] = field(default_factory=list)
    opinions: dict[Clue, Opinion] = field(default_factory=dict)
    """For the additions that the model was asked about."""
    findings: list[list[Finding]] = field(default_factory=list)


class DetectorAgent:
    """Code makes the tool calls, in bulk; the model reads the additions that they leave open."""

    def __init__(self, model: LanguageModel, knowledge: KnowledgeBase, align: Align) -> None:
        steps: dict[str, Any] = {
            "align": lambda batch: {"aligned": align(batch.pairs)},
            "look_up": lambda batch: {"clues": gather_clues(batch.aligned, knowledge)},
            "ask": lambda batch: {
                "opinions": ask(list(filter(is_open, chain(*batch.clues))), model)
            },
            "weigh": lambda batch: {
                "findings": [
                    [weigh(clue, batch.opinions.get(clue)) for clue in own] for own in batch.clues
                ]
            },
        }
        graph = StateGraph(Batch).add_sequence(list(steps.items()))
        self.graph = graph.add_edge(START, "align").compile()

    def __call__(self, pairs: Sequence[Pair]) -> list[list[Finding]]:
        with untraced():
            return list(self.graph.invoke(Batch(pairs))["findings"])
