"""The quick driver: one LangGraph graph over a batch of segments.

Code makes the tool calls in bulk, and the model answers short questions. Each node reads what has
been found so far, and returns what it adds.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from langgraph.graph import START, StateGraph

from explicitate.agents.explicitator import profiles, wording
from explicitate.agents.explicitator.reading import read
from explicitate.agents.explicitator.resolving import resolve
from explicitate.agents.explicitator.wordplay import annotate
from explicitate.agents.tracing import untraced
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.encoder import shared_encoder
from explicitate.llm.protocol import LanguageModel
from explicitate.pipeline.candidates import find_candidates, with_proposals
from explicitate.pipeline.document import with_documents
from explicitate.pipeline.findings import Findings
from explicitate.pipeline.link import link
from explicitate.pipeline.need import needs, worth_looking_up
from explicitate.pipeline.place import place
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import spot
from explicitate.tools.align import Aligner

Update = dict[str, Any]
"""New values for fields of `Findings`."""


class ExplicitatorAgent:
    def __init__(
        self, model: LanguageModel, knowledge: KnowledgeBase, aligner: Aligner, settings: Settings
    ) -> None:
        self._model, self._knowledge, self._settings = model, knowledge, settings
        self._aligner, self._encoder = aligner, shared_encoder(settings.device)
        self._profiles: dict[str, profiles.Profile] = {}
        steps: list[tuple[str, Any]] = [
            ("candidates", self._candidates),
            ("need", self._need),
            ("link", self._link),
            ("word", self._word),
            ("check", self._check),
            ("refer", self._refer),
        ]
        self.graph = StateGraph(Findings).add_sequence(steps).add_edge(START, steps[0][0]).compile()

    def __call__(self, segments: Iterable[Segment]) -> Iterator[Result]:
        for batch in with_documents(segments, self._settings.batch_size):
            spotted = spot(batch, self._knowledge, self._encoder, self._settings)
            yield from place(self.judge(Findings(spotted)), self._settings, self._encoder)

    def judge(self, found: Findings) -> Findings:
        """All that lies between spotting and placing."""
        given = {spotted.segment.audience.profile or "" for spotted in found.spotted}
        self._profiles |= profiles.interpret(sorted(given - {"", *self._profiles}), self._model)
        with untraced():
            return Findings(**self.graph.invoke(found))

    def _candidates(self, found: Findings) -> Update:
        bare = needs([site for site in found.sites if not site.is_repeat], self._bias)
        candidates = find_candidates(worth_looking_up(bare), self._knowledge, self._aligner)
        return {"needs": bare, "candidates": candidates}

    def _need(self, found: Findings) -> Update:
        links = link(found.candidates, {}, self._encoder)
        judged = needs(list(links), self._bias, found.candidates, links, self._knowledge)
        return {"links": links, "needs": {**found.needs, **judged}}

    def _link(self, found: Findings) -> Update:
        readings = read(found.to_read(), self._model)
        proposals = {site: reading.name for site, reading in readings.items() if reading}
        proposals = proposals if self._settings.tool_steps else {}
        candidates = with_proposals(found.candidates, proposals, self._knowledge)
        links = link({site: candidates[site] for site in readings}, readings, self._encoder)
        # Who is meant bears on whether these readers know it.
        judged = needs(list(links), self._bias, candidates, links)
        return {
            "readings": readings,
            "candidates": candidates,
            "links": {**found.links, **links},
            "needs": {**found.needs, **judged},
        }

    def _word(self, found: Findings) -> Update:
        length = self._settings.length
        return {"wordings": wording.draft(found.to_word(), self._model, length, self._encoder)}

    def _check(self, found: Findings) -> Update:
        model, length = self._model, self._settings.length
        glosses = wording.checked(found.to_word(), found.wordings, model, length, self._encoder)
        return {"glosses": profiles.spare_experts(glosses, model, self._profiles)}

    def _refer(self, found: Findings) -> Update:
        """The edits whose evidence is the document itself."""
        resolved = resolve(found.spotted, self._model, self._settings)
        return {"spotted": annotate(resolved, self._model, self._settings)}

    def _bias(self, site: Site) -> float:
        profile = self._profiles.get(site.segment.audience.profile or "")
        return self._settings.amount.bias + (profile.bias if profile else 0)
