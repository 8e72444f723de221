"""Active learning as in PragExTra: a seed, rounds of mixed strategies, then uncertainty rounds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from explicitate.classifier import strategies
from explicitate.classifier.base import PairClassifier
from explicitate.classifier.choices import Schedule
from explicitate.classifier.labels import Journal, Label
from explicitate.core.pair import Pair

_SEED_STEP = 10
"""A seed of one class grows by this many pairs at a time."""


class Query(NamedTuple):
    pair: Pair
    round: int
    strategy: str


class Round(NamedTuple):
    mix: Sequence[strategies.Strategy]
    size: int


Oracle = Callable[[Sequence[Query]], Iterable[tuple[Query, Label]]]
"""Answers one query after another. It may correct an earlier answer, and it may stop early."""


def plan(schedule: Schedule) -> list[Round]:
    mixed = Round(strategies.MIXED, schedule.queries)
    uncertain = Round([strategies.least_confidence], schedule.uncertainty_queries)
    return [mixed] * schedule.rounds + [uncertain] * schedule.uncertainty_rounds


class Learner:
    """A round's queries follow from the labels before it and the seed, so a run can be resumed."""

    def __init__(
        self,
        classifier: PairClassifier,
        pool: Iterable[Pair],
        given: Mapping[Pair, Label],
        journal: Journal,
        seed: int = 0,
    ) -> None:
        self.classifier = classifier
        self._pool = [pair for pair in dict.fromkeys(pool) if pair not in given]
        self._given = given
        self._journal = journal
        self._seed = seed
        self._fitted: dict[Pair, Label] | None = None

    def labels(self, before: float = np.inf) -> dict[Pair, Label]:
        return self._journal.labels(before) | dict(self._given)

    def run(self, seed_size: int, rounds: Sequence[Round], oracle: Oracle) -> Iterator[int]:
        """Yields a round's number whenever `classifier` has learnt from all the labels so far."""
        goes_on = self._ask_seed(seed_size, oracle)
        if not goes_on and not _has_both(self.labels()):
            return
        answers = self._journal.answers.values()
        last = max((answer.round for answer in answers), default=0)
        if not last:
            self._fit(self.labels())
            yield 0
        for number, (mix, size) in enumerate(rounds, 1):
            wanted = size - sum(answer.round == number for answer in answers)
            if goes_on and number >= last and wanted > 0:
                queries = [q for q in self._queries(number, mix, size) if self._is_open(q.pair)]
                goes_on = bool(queries) and self._ask(queries[:wanted], oracle)
                if self._fit(self.labels()):
                    yield number
        if self._fit(self.labels()):
            yield last

    def _ask_seed(self, size: int, oracle: Oracle) -> bool:
        """Labels that were given are the seed, if they hold both classes."""
        if _has_both(self._given):
            return True
        order = np.random.default_rng(self._seed).permutation(len(self._pool))
        while True:
            labels = self.labels(before=1)
            wanted = size - len(labels)
            if wanted <= 0 and _has_both(labels):
                return True
            pairs = [self._pool[n] for n in order if self._is_open(self._pool[n])]
            queries = [Query(pair, 0, "seed") for pair in pairs[: max(wanted, 0) or _SEED_STEP]]
            if not queries:
                return True
            if not self._ask(queries, oracle):
                return False

    def _queries(self, number: int, mix: Sequence[strategies.Strategy], size: int) -> list[Query]:
        labels = self.labels(before=number)
        pairs = [pair for pair in self._pool if pair not in labels]
        if not pairs:
            return []
        self._fit(labels)
        positives = [pair for pair, label in labels.items() if label is Label.TRUE]
        embeddings = self.classifier.embeddings([*pairs, *positives])
        # Uncentred, all of a transformer's vectors point the same way.
        vectors = normalize(embeddings - embeddings.mean(0))
        random = np.random.default_rng([self._seed, number])
        probabilities = self.classifier.score(embeddings[: len(pairs)])
        pool = strategies.Pool(vectors[: len(pairs)], probabilities, vectors[len(pairs) :], random)
        chosen = list(strategies.choose(pool, mix, size))
        random.shuffle(chosen)  # Twenty likely positives in a row would sway the annotator.
        return [Query(pairs[place], number, strategy) for place, strategy in chosen]

    def _ask(self, queries: Sequence[Query], oracle: Oracle) -> bool:
        """Whether every query was answered."""
        for (pair, number, strategy), label in oracle(queries):
            self._journal.add(pair, label, number, strategy)
        return not any(self._is_open(query.pair) for query in queries)

    def _is_open(self, pair: Pair) -> bool:
        return pair not in self._journal.answers

    def _fit(self, labels: dict[Pair, Label]) -> bool:
        """Whether there was anything new to learn."""
        if labels == self._fitted:
            return False
        self.classifier.fit(*examples(labels), self._seed)
        self._fitted = labels
        return True


def examples(labels: Mapping[Pair, Label]) -> tuple[list[Pair], list[bool]]:
    pairs = [pair for pair, label in labels.items() if label is not Label.DISCARD]
    return pairs, [labels[pair] is Label.TRUE for pair in pairs]


def _has_both(labels: Mapping[Pair, Label]) -> bool:
    return {Label.TRUE, Label.FALSE} <= set(labels.values())
