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
from explicitate.detection.additions import align_and_spot
from explicitate.detection.aligned import AlignedPair
from explicitate.detection.clues import gather_clues
from explicitate.detectors import build_detector
from explicitate.eval.choices import Contestant
from explicitate.eval.provenance import MeteredModel, digest
from explicitate.eval.wikiexpl import Example
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.encoder import shared_encoder
from explicitate.llm.lazy import LazyModel
from explicitate.tools.align import EmbeddingAligner

log = logging.getLogger(__name__)

RECIPES = {Contestant.MBERT: Recipe.PAPER, Contestant.MBERT_FAST: Recipe.FAST}
_PROBABILITIES = TypeAdapter(list[float])


class Bench:
    """The model, the knowledge and the aligner that a study's systems share."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._model = LazyModel(settings)
        self.model = MeteredModel(self._model)
        self.knowledge = KnowledgeBase(settings)
        self.aligner = EmbeddingAligner(settings.aligner, settings.device)
        self.encoder = shared_encoder(settings.device)
        self._aligned: dict[Pair, AlignedPair] = {}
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

    def fit(self, examples: Sequence[Example]) -> Weights:
        clues = gather_clues(self._align([example.pair for example in examples]), self.knowledge)
        return Weights.fit(list(map(Marked, clues, (Ranges(e.target_spans) for e in examples))))

    def _align(self, pairs: Sequence[Pair]) -> list[AlignedPair]:
        """Every system and fold needs the same alignments and names."""
        new = [pair for pair in pairs if pair not in self._aligned]
        self._aligned.update(zip(new, align_and_spot(new, self.aligner, self.encoder), strict=True))
        return [self._aligned[pair] for pair in pairs]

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
        parts = self.settings, self.model, self.knowledge, self._align
        if system is Contestant.AGENT:
            return build_detector(system, *parts, types=types)(test)
        if train not in self._weights:
            self._weights[train] = self.fit(train)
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

    def close(self) -> None:
        self._model.close()
        self.knowledge.close()
