"""The explicitator's steps, as one LangGraph graph that works on batches of segments."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from langgraph.graph import START, StateGraph

from explicitate.agents.explicitator import choosing, profiles, reading
from explicitate.agents.explicitator.investigate import investigate
from explicitate.agents.explicitator.localising import localise
from explicitate.agents.explicitator.resolving import resolve
from explicitate.agents.explicitator.wordplay import annotate
from explicitate.agents.tracing import untraced
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel
from explicitate.survey import aligning, edits, finding, senses
from explicitate.survey.case import pending
from explicitate.survey.memory import Memory, with_memories
from explicitate.survey.sheet import Sheet, all_cases
from explicitate.tools.align import Aligner


@dataclass
class Batch:
    """The graph's state. Steps fill in the sheets in place."""

    segments: list[tuple[Segment, Memory]]
    sheets: list[Sheet] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)


class ExplicitatorAgent:
    """Code makes the tool calls that are always needed, in bulk; the model only judges."""

    def __init__(
        self, model: LanguageModel, knowledge: KnowledgeBase, aligner: Aligner, settings: Settings
    ) -> None:
        self._model, self._knowledge, self._settings = model, knowledge, settings
        self._profiles: dict[str, profiles.Profile] = {}
        length = settings.length
        judging = {
            "align": _on_cases(aligning.align, aligner),
            "look_up": _on_cases(senses.look_up_all, knowledge),
            "measure": _on_cases(senses.measure, knowledge),
            "read": _on_cases(reading.read, model, length),
            "choose": _on_cases(choosing.choose, model, length),
            "check": _on_cases(choosing.verify, model, length),
            "investigate": _on_cases(investigate, model, knowledge, settings.tool_steps),
        }
        finishing = {
            "spare_experts": _on_cases(profiles.spare_experts, model, self._profiles),
            "localise": _on_cases(localise, model, length),
            "resolve": lambda state: resolve(state.sheets, model, settings),
            "annotate": lambda state: annotate(state.sheets, model, settings),
            "place": self._place,
        }
        graph = StateGraph(Batch)
        for name, step in {"find": self._find, **judging, **finishing}.items():
            graph.add_node(name, step)
        for first, second in [*pairwise([START, "find", *judging]), *pairwise(finishing)]:
            graph.add_edge(first, second)
        # Each name is investigated once, so the loop ends on its second round.
        graph.add_conditional_edges(
            "investigate",
            lambda state: "read" if pending(all_cases(state.sheets)) else "spare_experts",
            ["read", "spare_experts"],
        )
        self.graph = graph.compile()

    def __call__(self, segments: Iterable[Segment]) -> Iterator[Result]:
        for batch in with_memories(segments, self._settings.batch_size):
            with untraced():
                state = self.graph.invoke(Batch(batch), {"recursion_limit": 32})
            yield from state["results"]

    def _find(self, state: Batch) -> dict[str, Any]:
        given = {segment.audience.profile or "" for segment, _ in state.segments}
        self._profiles |= profiles.interpret(sorted(given - {"", *self._profiles}), self._model)
        sheets = []
        for segment, memory in state.segments:
            profile = self._profiles.get(segment.audience.profile or "")
            leaning = self._settings.amount.leaning + (profile.leaning if profile else 0)
            sheets.append(finding.find(segment, memory, self._knowledge, self._settings, leaning))
        return {"sheets": sheets}

    def _place(self, state: Batch) -> dict[str, Any]:
        return {"results": [edits.place(sheet, self._settings) for sheet in state.sheets]}


def _on_cases(step: Callable[..., None], *arguments: object) -> Any:
    return lambda state: step(all_cases(state.sheets), *arguments)
