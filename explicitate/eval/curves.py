"""Learning curves on WikiExpl: PragExTra's active learning against random sampling."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicitate.classifier import simulation, strategies
from explicitate.classifier.active import Learner, Round, plan
from explicitate.classifier.base import PairClassifier
from explicitate.classifier.choices import Schedule
from explicitate.classifier.labels import Journal, Label
from explicitate.eval.wikiexpl import FOLDS, Example

SEEDS = 5
SCHEDULE = Schedule(seed_size=30, queries=30, uncertainty_queries=15)
"""The paper's rounds at three tenths of their size: 345 labels, of the 463 in two folds."""


class Point(NamedTuple):
    """One round's classifiers, each scored on the fold that it has not seen."""

    sampling: str
    seed: int
    round: int
    labels: float
    positives: float
    accuracy: float
    f1: float
    auc: float


class _Stage(NamedTuple):
    labels: list[Label]
    probabilities: list[float]


def learning_curves(
    examples: Sequence[Example],
    classifier: PairClassifier,
    seeds: int = SEEDS,
    schedule: Schedule = SCHEDULE,
) -> Iterator[Point]:
    """With one seed, both ways of sampling start from the same examples."""
    active = plan(schedule)
    random = [Round([strategies.at_random], size) for _, size in active]
    truth = [e.label for fold in range(FOLDS) for e in examples if e.fold == fold]

    def stages(fold: int, rounds: Sequence[Round], seed: int) -> list[_Stage]:
        labels = {e.pair: Label.parse(e.label) for e in examples if e.fold != fold}
        test = [e.pair for e in examples if e.fold == fold]
        given = simulation.draw_seed(labels, schedule.seed_size, seed)
        learner = Learner(classifier, labels, given, Journal(), seed)
        return [
            _Stage(list(learner.labels().values()), classifier.predict(test))
            for _ in learner.run(schedule.seed_size, rounds, simulation.answering(labels))
        ]

    for sampling, rounds in (("active", active), ("random", random)):
        for seed in range(seeds):
            folds = [stages(fold, rounds, seed) for fold in range(FOLDS)]
            # A small pool may run out in one fold first.
            for number, reached in enumerate(zip(*folds, strict=False)):
                asked = [label for stage in reached for label in stage.labels]
                scores = simulation.scores(truth, [p for s in reached for p in s.probabilities])
                sizes = len(asked) / FOLDS, asked.count(Label.TRUE) / FOLDS
                yield Point(sampling, seed, number, *sizes, *scores)
