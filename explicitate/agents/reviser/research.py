"""What the sources say about the words of a change, by the explicitator's own steps."""

from collections.abc import Iterator
from dataclasses import replace

from explicitate.agents.explicitator import wording
from explicitate.agents.explicitator.graph import ExplicitatorAgent
from explicitate.core.errors import LookupFailedError
from explicitate.core.result import Edit
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity, name_key
from explicitate.llm.encoder import shared_encoder
from explicitate.llm.protocol import LanguageModel
from explicitate.pipeline import word
from explicitate.pipeline.candidates import Candidates, find_candidates, with_proposals
from explicitate.pipeline.document import Document
from explicitate.pipeline.findings import Findings, Verdict
from explicitate.pipeline.gloss import GLOSS_TYPES, MAX_WORDS, Gloss
from explicitate.pipeline.link import LIKELY, Link, link
from explicitate.pipeline.site import Site
from explicitate.pipeline.spot import Spotted
from explicitate.tools.align import Aligner
from explicitate.tools.search import Sense, describe


class Research:
    """With any system but the agent, it asks no model."""

    def __init__(
        self, model: LanguageModel, knowledge: KnowledgeBase, aligner: Aligner, settings: Settings
    ) -> None:
        self.knowledge, self.settings = knowledge, settings
        self.encoder = shared_encoder(settings.device)
        self._model, self._aligner, self.is_agent = model, aligner, settings.system == "agent"

    def judge(self, site: Site) -> Verdict:
        if self.is_agent:
            settings = self.settings.model_copy(update={"types": GLOSS_TYPES})
            agent = ExplicitatorAgent(self._model, self.knowledge, self._aligner, settings)
            spotted = Spotted(site.segment, Document(), site.context.earlier, [site], [])
            return agent.judge(Findings([spotted])).verdict(site)
        candidates = self._candidates(site) if site.is_open else {}
        found = Findings(candidates=candidates, links=link(candidates, {}, self.encoder))
        glosses = {own: self.gloss(own, sense) for own, sense in found.to_word().items()}
        return replace(found, glosses=glosses).verdict(site)

    def links(self, site: Site) -> list[Link]:
        """What the words may mean, the likeliest first; not what is merely spelt alike."""
        found = self._candidates(site)
        links = self._linked(found, site)
        named = [
            one
            for one in links
            if one.sense.entity.id in found[site].named
            or f" {name_key(site.name)} " in f" {name_key(one.sense.label)} "
        ]
        return named or [one for one in links if one.probability >= LIKELY]

    def called(self, name: str, site: Site) -> list[Link]:
        """What goes by another name, as meanings of these words."""
        found = with_proposals({site: Candidates([])}, {site: name}, self.knowledge)
        return self._linked(found, site)

    def recall(self, edit: Edit | None, site: Site) -> Link | None:
        """The link behind an edit. It outlasts an entry that has since gone."""
        if not (edit and edit.entity):
            return None
        code, entities = site.lang.code, self.knowledge.get([edit.entity]).values()
        senses = describe(self.knowledge, entities, code)
        sense = next(iter(senses), Sense(Entity(id=edit.entity), site.name, (), code))
        return Link(sense, edit.confidence or 0)

    def gloss(self, site: Site, sense: Sense) -> Gloss | SkipReason:
        """As a run would word it."""
        length, senses = self.settings.length, {site: sense}
        if self.is_agent:
            drafts = wording.draft(senses, self._model, length, self.encoder)
            return wording.checked(senses, drafts, self._model, length, self.encoder)[site]
        return word.plain(sense, site, length, self.encoder)

    def phrases(
        self, site: Site, sense: Sense, max_words: int = MAX_WORDS[Length.MID]
    ) -> Iterator[Gloss]:
        """What the evidence says in the readers' language, the fullest first."""
        if self.is_agent and word.evidence_for(sense) is not sense:
            glosses = wording.checked({site: sense}, {}, self._model, Length.MID, self.encoder)
            yield from (gloss for gloss in glosses.values() if isinstance(gloss, Gloss))
        yield from word.from_evidence(sense, site, max_words, self.encoder)

    def _linked(self, found: dict[Site, Candidates], site: Site) -> list[Link]:
        if found[site].lookup_failed and not found[site].named:
            raise LookupFailedError(
                f"“{site.name}” could not be looked up: Wikimedia gave no answer."
            )
        return link(found, {}, self.encoder)[site]

    def _candidates(self, site: Site) -> dict[Site, Candidates]:
        return find_candidates([site], self.knowledge, self._aligner if self.is_agent else None)
