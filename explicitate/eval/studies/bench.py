"""Running detectors, each trained without the pairs that it is asked about."""

import logging
from collections.abc import Callable, Hashable, Sequence
from functools import partial

from pydantic import TypeAdapter
from pydantic_core import to_json

from explicitate.classifier import recipes
from explicitate.classifier.linear import Marked, Weights
from explicitate.classifier.recipes import Recipe
from explicitate.core.files import replacing
from explicitate.core.pair import Detection, Pair
from explicitate.core.segment import Ranges
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import EditType
from explicitate.detectors import build_detector
from explicitate.eval.choices import Contestant
from explicitate.eval.provenance import MeteredModel, digest
from explicitate.eval.wikiexpl import Example
from explicitate.knowledge.base import KnowledgeBase
from explicitate.tools.aligned import align_pairs
from explicitate.tools.alignment import Aligner, Links, WordPair
from explicitate.tools.clues import gather_clues

log = logging.getLogger(__name__)

RECIPES = {Contestant.MBERT: Recipe.PAPER, Contestant.MBERT_FAST: Recipe.FAST}
_PROBABILITIES = TypeAdapter(list[float])


def fit(examples: Sequence[Example], aligner: Aligner, knowledge: KnowledgeBase) -> Weights:
    clues = gather_clues(align_pairs([example.pair for example in examples], aligner), knowledge)
    return Weights.fit(map(Marked, clues, (Ranges(example.target_spans) for example in examples)))


class _Remembering:
    """Every system and fold needs the same alignments."""

    def __init__(self, aligner: Aligner) -> None:
        self._aligner = aligner
        self._links: dict[WordPair, Links] = {}

    def align(self, pairs: Sequence[WordPair]) -> list[Links]:
        keys = [(tuple(source), tuple(target)) for source, target in pairs]
        new = [key for key in keys if key not in self._links]
        self._links.update(zip(new, self._aligner.align(new), strict=True))
        return [self._links[key] for key in keys]


class Bench:
    def __init__(
        self, settings: Settings, model: MeteredModel, knowledge: KnowledgeBase, aligner: Aligner
    ) -> None:
        self.settings, self.model, self.knowledge = settings, model, knowledge
        self.aligner = _Remembering(aligner)
        self._weights: dict[tuple[Example, ...], Weights] = {}

    def verdicts(
        self,
        system: Contestant,
        corpus: Sequence[Example],
        asked: Sequence[Example],
        types: frozenset[EditType],
        part: Callable[[Example], Hashable] = lambda example: example.fold,
    ) -> dict[str, Detection]:
        """By id. A system that learns is trained on the corpus's other parts."""
        found: dict[str, Detection] = {}
        for key in dict.fromkeys(map(part, asked)):
            test = [example for example in asked if part(example) == key]
            train = tuple(example for example in corpus if part(example) != key)
            log.info("Running %s on %s pairs, part %s", system, len(test), key)
            detections = self._detect(system, train, [example.pair for example in test], types)
            found.update(zip((example.id for example in test), detections, strict=True))
        return found

    def _detect(
        self,
        system: Contestant,
        train: tuple[Example, ...],
        test: list[Pair],
        types: frozenset[EditType],
    ) -> list[Detection]:
        if system in RECIPES:
            scores = self._probabilities(RECIPES[system], train, test)
            return [Detection(explicitation=score >= 0.5, score=score) for score in scores]
        parts = self.settings, self.model, self.knowledge, self.aligner
        if system is Contestant.AGENT:
            return build_detector(system, *parts, types=types)(test)
        if train not in self._weights:
            self._weights[train] = fit(train, self.aligner, self.knowledge)
        return build_detector(system, *parts, types=types, weights=self._weights[train])(test)

    def _probabilities(
        self, recipe: Recipe, train: Sequence[Example], test: list[Pair]
    ) -> list[float]:
        pairs, labels = [example.pair for example in train], [example.label for example in train]
        predict = partial(recipes.fit_predict, pairs, labels, test, recipe, self.settings)
        if recipe is Recipe.FAST or not self.settings.cache:
            return predict()
        # Fine-tuning takes minutes a fold, so a study that is run again resumes from the last one.
        key = digest(to_json([recipes.FORMAT_VERSION, self.settings.aligner, pairs, labels, test]))
        path = self.settings.home / "folds" / f"{recipe}-{key}.json"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(to_json(predict()))
        return _PROBABILITIES.validate_json(path.read_bytes())
