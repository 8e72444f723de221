"""How well a system's need score ranks the names that translators explained above the others."""

from collections.abc import Sequence
from typing import NamedTuple

from explicitate.classifier.thresholds import Thresholds
from explicitate.core.locale import Audience
from explicitate.core.result import Edit, apply_edits
from explicitate.core.segment import Ranges, Segment, Span
from explicitate.core.settings import Settings
from explicitate.detection.aligned import align_pairs
from explicitate.eval.names import spot_names
from explicitate.eval.wikiexpl import Example
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.encoder import shared_encoder
from explicitate.pipeline.candidates import find_candidates
from explicitate.pipeline.link import link
from explicitate.pipeline.need import Need, needs
from explicitate.tools.align import Aligner


class Candidate(NamedTuple):
    """A name in a sentence in which the translator explained something."""

    example: Example
    need: Need
    explained: bool


def candidates(
    examples: Sequence[Example], settings: Settings, knowledge: KnowledgeBase, aligner: Aligner
) -> list[Candidate]:
    """Names with the translators' additions cut out, from sentences that keep an explained one."""
    positives = [example for example in examples if example.label]
    cut = _without_additions(positives, aligner)
    segments = [
        Segment(text, Audience(e.pair.audience), e.pair.source, e.pair.source_locale)
        for e, (text, _) in zip(positives, cut, strict=True)
    ]
    spotted = spot_names(segments, knowledge, settings)
    names = {
        site: (example, marked.overlaps(site.span))
        for example, (_, marked), sites in zip(positives, cut, spotted, strict=True)
        if any(marked.overlaps(site.span) for site in sites)
        for site in sites
    }
    found = find_candidates(list(names), knowledge, aligner)
    links = link(found, {}, shared_encoder(settings.device))
    judged = needs(list(names), lambda site: 0, found, links, knowledge)
    return [Candidate(e, judged[site], explained) for site, (e, explained) in names.items()]


def agent_needs(names: Sequence[Candidate]) -> list[float]:
    """As the agent scores them before it asks the language model anything."""
    return [name.need.probability for name in names]


def rules_needs(names: Sequence[Candidate]) -> list[float]:
    """Each name's score under thresholds that were fitted on the other folds."""
    fitted = {
        fold: fit([name for name in names if name.example.fold != fold])
        for fold in {name.example.fold for name in names}
    }
    return [fitted[name.example.fold].need(name.need.distance) for name in names]


def fit(names: Sequence[Candidate]) -> Thresholds:
    return Thresholds.fit(
        [name.need.distance for name in names], [name.explained for name in names]
    )


def _without_additions(examples: Sequence[Example], aligner: Aligner) -> list[tuple[str, Ranges]]:
    """Each translation without its marked spans' unaligned words, and what is left of the spans."""
    aligned = align_pairs([example.pair for example in examples], aligner)
    texts = []
    for example, pair in zip(examples, aligned, strict=True):
        words, marked, linked = (
            pair.target,
            Ranges(example.target_spans),
            {j for _, j in pair.links},
        )
        cuts, kept, removed = [], [], 0
        for index, word in enumerate(words):
            if not marked.overlaps(Span(word.start, word.end)):
                continue
            if index in linked or word.text in example.pair.source.split():
                kept.append(Span(word.start - removed, word.end - removed))
            else:
                start = words[index - 1].end if index else word.start
                cuts.append(Edit(start=start, end=word.end, text=""))
                removed += word.end - start
        texts.append((apply_edits(example.pair.translation, cuts), Ranges(kept)))
    return texts
