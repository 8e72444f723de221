"""Han et al.'s generator (arXiv 2312.01308): thresholds decide, and the evidence is the wording."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from explicitate.classifier.thresholds import FITTED
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.encoder import shared_encoder
from explicitate.pipeline import word
from explicitate.pipeline.candidates import find_candidates
from explicitate.pipeline.document import with_documents
from explicitate.pipeline.findings import Findings
from explicitate.pipeline.link import link
from explicitate.pipeline.need import Need, needs, worth_looking_up
from explicitate.pipeline.place import place
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import spot


class Rules:
    """Runs the shared steps with no language model."""

    def __init__(self, knowledge: KnowledgeBase, settings: Settings) -> None:
        self._knowledge, self._settings = knowledge, settings
        self._encoder = shared_encoder(settings.device)

    def __call__(self, segments: Iterable[Segment]) -> Iterator[Result]:
        knowledge, settings, encoder = self._knowledge, self._settings, self._encoder
        for batch in with_documents(segments, settings.batch_size):
            found = Findings(spot(batch, knowledge, encoder, settings))
            bare = needs([site for site in found.sites if not site.is_repeat], self._bias)
            candidates = find_candidates(worth_looking_up(bare), knowledge, None)
            links = link(candidates, {}, encoder)
            judged = needs(list(candidates), self._bias, candidates, links, knowledge)
            decided = bare | {site: self._decide(site, need) for site, need in judged.items()}
            found = replace(found, candidates=candidates, links=links, needs=decided)
            glosses = {
                site: word.plain(sense, site, settings.length, encoder)
                for site, sense in found.to_word().items()
            }
            yield from place(replace(found, glosses=glosses), settings, encoder)

    def _bias(self, site: Site) -> float:
        return self._settings.amount.bias

    def _decide(self, site: Site, need: Need) -> Need:
        """The paper's thresholds say what is distant. It leaves open what a text explains."""
        if site.is_required:
            return need
        if FITTED.need(need.distance, self._bias(site)) <= 0:
            return Need(0, {SkipReason.FAMILIAR: 1}, need.distance)
        by_text = {SkipReason.ALREADY_EXPLAINED, SkipReason.FICTION, SkipReason.REPEAT}
        against = {reason: need.against[reason] for reason in by_text}
        return Need(1 - sum(against.values()), against, need.distance)
