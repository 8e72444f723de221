"""Experiments in which labels that exist already answer instead of a person."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from explicitate.classifier.active import Oracle, examples
from explicitate.classifier.base import PairClassifier
from explicitate.classifier.labels import Label
from explicitate.core.pair import Pair

Labels = Mapping[Pair, Label]

_MOST_HELD_OUT = 300


class Scores(NamedTuple):
    accuracy: float
    f1: float
    auc: float


def answering(labels: Labels) -> Oracle:
    return lambda queries: ((query, labels[query.pair]) for query in queries)


def draw_seed(labels: Labels, size: int, seed: int) -> Labels:
    """A third is positive, as in the paper."""
    positives = max(size // 3, 1)
    return _draw(labels, {Label.TRUE: positives, Label.FALSE: max(size - positives, 1)}, seed)


def draw_test(labels: Labels, seed: int) -> Labels:
    """A quarter of each class, but no more than the paper's 300 in all."""
    counts = Counter(label for label in labels.values() if label is not Label.DISCARD)
    share = min(1 / 4, _MOST_HELD_OUT / (counts.total() or 1))
    return _draw(labels, {label: round(share * n) for label, n in counts.items()}, seed)


def evaluate(classifier: PairClassifier, test: Labels) -> Scores:
    pairs, truth = examples(test)
    return scores(truth, classifier.predict(pairs))


def scores(truth: list[bool], probabilities: list[float]) -> Scores:
    predicted = np.array(probabilities) >= 0.5
    return Scores(
        float(accuracy_score(truth, predicted)),
        float(f1_score(truth, predicted, zero_division=0)),
        float(roc_auc_score(truth, probabilities)),
    )


def _draw(labels: Labels, counts: Mapping[Label, int], seed: int) -> Labels:
    pairs = list(labels)
    shuffled = [pairs[n] for n in np.random.default_rng(seed).permutation(len(pairs))]
    return {
        pair: label
        for label, count in counts.items()
        for pair in [pair for pair in shuffled if labels[pair] is label][:count]
    }
