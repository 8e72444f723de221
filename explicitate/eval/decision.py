"""How well a system's need score ranks the names that translators explained above the others."""

from collections.abc import Sequence
from typing import NamedTuple

from explicitate.agents.explicitator.reading import needs
from explicitate.classifier.thresholds import Thresholds
from explicitate.core.locale import Audience
from explicitate.core.result import Edit, apply_edits
from explicitate.core.segment import Ranges, Segment, Span
from explicitate.core.settings import Settings
from explicitate.detection.aligned import align_pairs
from explicitate.eval.wikiexpl import Example
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel
from explicitate.survey import finding, senses
from explicitate.survey.case import Case
from explicitate.survey.memory import Memory
from explicitate.tools.align import Aligner
from explicitate.tools.distance import Distance


class Candidate(NamedTuple):
    """A name in a sentence in which the translator explained something."""

    example: Example
    case: Case
    explained: bool

    @property
    def distance(self) -> Distance:
        return self.case.distance(next(iter(self.case.senses), None))


def candidates(
    examples: Sequence[Example], settings: Settings, knowledge: KnowledgeBase, aligner: Aligner
) -> list[Candidate]:
    """Names with the translators' additions cut out, from sentences that keep an explained one."""
    positives = [example for example in examples if example.label]
    found = []
    for example, (text, spans) in zip(
        positives, _without_additions(positives, aligner), strict=True
    ):
        pair = example.pair
        segment = Segment(text, Audience(pair.audience), pair.source, pair.source_locale)
        cases = finding.find(segment, Memory(), knowledge, settings, leaning=0).cases
        own = [Candidate(example, case, spans.overlaps(case.span)) for case in cases]
        if any(candidate.explained for candidate in own):
            found += own
    cases = [candidate.case for candidate in found]
    # Every name gets a score, also those that a run would stop at for another reason.
    for case in cases:
        case.skip = None
    senses.look_up_all(cases, knowledge)
    senses.measure(cases, knowledge)
    return found


def agent_needs(names: Sequence[Candidate], model: LanguageModel) -> list[float]:
    return needs([name.case for name in names], model)


def rules_needs(names: Sequence[Candidate]) -> list[float]:
    """Each name's score under thresholds that were fitted on the other folds."""
    fitted = {
        fold: fit([name for name in names if name.example.fold != fold])
        for fold in {name.example.fold for name in names}
    }
    return [fitted[name.example.fold].need(name.distance) for name in names]


def fit(names: Sequence[Candidate]) -> Thresholds:
    return Thresholds.fit([name.distance for name in names], [name.explained for name in names])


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
