"""The detectors by name. Each takes a batch of pairs, and gives a verdict on each."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from explicitate.agents.detector.graph import DetectorAgent
from explicitate.classifier import linear, recipes
from explicitate.classifier.base import PairClassifier
from explicitate.core.errors import InputError
from explicitate.core.pair import Detection, Pair
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import EditType
from explicitate.detection.aligned import Align
from explicitate.detection.clues import Clue, gather_clues
from explicitate.detection.findings import Finding, conclude
from explicitate.knowledge.base import KnowledgeBase
from explicitate.llm.protocol import LanguageModel

NAMES = ("agent", "classifier")
_POSITIVE = 0.5

Detector = Callable[[Sequence[Pair]], list[Detection]]


def build_detector(
    name: str,
    settings: Settings,
    model: LanguageModel,
    knowledge: KnowledgeBase,
    align: Align,
    *,
    trained: Path | None = None,
    types: Collection[EditType] = frozenset(EditType),
    weights: Callable[[Clue], Finding] = linear.bundled,
) -> Detector:
    """`trained` is a pair classifier that `train` wrote; `weights` is the feature classifier."""
    if name not in NAMES:
        raise InputError(f"there is no detector named {name!r}: use {' or '.join(NAMES)}")
    if trained and name != "classifier":
        raise InputError("--classifier goes with --system classifier")

    def classified(pairs: Sequence[Pair]) -> list[list[Finding]]:
        clues = gather_clues(align(pairs), knowledge)
        return [list(map(weights, own)) for own in clues]

    if trained:
        return partial(_with_pair_classifier, recipes.load(trained, settings), classified, types)
    find = classified if name == "classifier" else DetectorAgent(model, knowledge, align)
    return lambda pairs: [conclude(own, types) for own in find(pairs)]


def _with_pair_classifier(
    classifier: PairClassifier,
    find: Callable[[Sequence[Pair]], list[list[Finding]]],
    types: Collection[EditType],
    pairs: Sequence[Pair],
) -> list[Detection]:
    """It judges whole pairs. In its positives, the features point to the likeliest additions."""
    scores = classifier.predict(pairs)
    positives = [pair for pair, score in zip(pairs, scores, strict=True) if score >= _POSITIVE]
    found = iter(find(positives))
    return [
        _marked(score, next(found), types)
        if score >= _POSITIVE
        else Detection(explicitation=False, score=round(score, 4))
        for score in scores
    ]


def _marked(score: float, findings: list[Finding], types: Collection[EditType]) -> Detection:
    """A positive pair's verdict. The odds are raised until its likeliest addition gets a span."""
    wanted = [one for one in findings if one.type in types]
    shortfall = min(max((one.odds for one in wanted), default=0), 0)
    marked = conclude([replace(one, odds=one.odds - shortfall) for one in wanted], types)
    # The pair classifier knows no types, so where some are asked for, a span must show one.
    is_found = bool(wanted) or set(types) == set(EditType)
    verdict = {"explicitation": is_found, "score": round(score * is_found, 4)}
    return marked.model_copy(update=verdict)
