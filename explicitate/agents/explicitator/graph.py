"""The explicitator's steps, as one LangGraph graph that works on batches of segments."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

from langgraph.graph import START, StateGraph

from explicitate.agents.explicitator import choosing, investigate, reading
from explicitate.agents.tracing import untraced
from explicitate.core.locale import Audience
from explicitate.core.result import Result
from explicitate.core.segment import Segment, batches
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel
from explicitate.survey import aligning, edits, finding, senses
from explicitate.survey.case import Case, pending
from explicitate.survey.memory import Memory
from explicitate.tools.alignment import Aligner


@dataclass
class Batch:
    """The graph's state. Steps fill in the cases in place."""

    segments: list[Segment]
    memories: list[Memory]
    cases: list[list[Case]] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    @property
    def all_cases(self) -> list[Case]:
        return [case for cases in self.cases for case in cases]


class ExplicitatorAgent:
    """Code makes the tool calls that are always needed, in bulk; the model only judges."""

    def __init__(
        self, model: LanguageModel, knowledge: KnowledgeBase, aligner: Aligner, settings: Settings
    ) -> None:
        self._knowledge = knowledge
        self._settings = settings
        steps: dict[str, Callable[[list[Case]], None]] = {
            "align": partial(aligning.align, aligner=aligner),
            "look_up": partial(senses.look_up_all, knowledge=knowledge),
            "measure": partial(senses.measure, knowledge=knowledge),
            "read": partial(reading.read, model=model, length=settings.length),
            "choose": partial(choosing.choose, model=model, length=settings.length),
            "check": partial(choosing.verify, model=model, length=settings.length),
            "investigate": partial(
                investigate.investigate, model=model, knowledge=knowledge, steps=settings.tool_steps
            ),
        }
        graph = StateGraph(Batch)
        graph.add_node("find", self._find)
        for name, step in steps.items():
            graph.add_node(name, _on_cases(step))
        graph.add_node("place", self._place)
        for first, second in pairwise([START, "find", *steps]):
            graph.add_edge(first, second)
        # Each name is investigated once, so the loop ends on its second round.
        graph.add_conditional_edges(
            "investigate",
            lambda batch: "read" if pending(batch.all_cases) else "place",
            ["read", "place"],
        )
        self.graph = graph.compile()

    def __call__(self, segments: Iterable[Segment]) -> Iterator[Result]:
        documents: dict[tuple[str, Audience], Memory] = defaultdict(Memory)
        for batch in batches(segments, self._settings.batch_size):
            memories = [Memory() if s.doc is None else documents[s.doc, s.audience] for s in batch]
            with untraced():
                state = self.graph.invoke(Batch(batch, memories), {"recursion_limit": 32})
            yield from state["results"]

    def _find(self, state: Batch) -> dict[str, Any]:
        find = partial(
            finding.find, knowledge=self._knowledge, pipeline=self._settings.spacy_pipeline
        )
        return {"cases": [list(cases) for cases in map(find, state.segments, state.memories)]}

    def _place(self, state: Batch) -> dict[str, Any]:
        place = partial(edits.place, settings=self._settings)
        return {"results": list(map(place, state.segments, state.cases, state.memories))}


def _on_cases(step: Callable[[list[Case]], None]) -> Any:
    return lambda state: step(state.all_cases)
