"""What every recipe for the pair classifier offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explicitate.core.errors import InputError
from explicitate.core.pair import Pair

Vectors = NDArray[np.float32]


def check_classes(labels: Sequence[bool]) -> None:
    if missing := [str(label).upper() for label in (True, False) if label not in labels]:
        raise InputError(
            f"no pair is labelled {' or '.join(missing)}, and a classifier needs both classes: "
            'add rows with such a "label", or unlabelled rows for train to ask about'
        )


class PairClassifier(ABC):
    """Tells whether a translation holds an explicitation."""

    def fit(self, pairs: Sequence[Pair], labels: Sequence[bool], seed: int = 0) -> None:
        """Learn from these labels alone, whatever was learnt before."""
        check_classes(labels)
        self._fit(pairs, labels, seed)

    def predict(self, pairs: Sequence[Pair]) -> list[float]:
        """The probability of an explicitation in each pair; 0.5 divides the classes."""
        return list(map(float, self.score(self.embeddings(pairs))))

    @abstractmethod
    def _fit(self, pairs: Sequence[Pair], labels: Sequence[bool], seed: int) -> None: ...

    @abstractmethod
    def embeddings(self, pairs: Sequence[Pair]) -> Vectors:
        """What the last layer reads: a row for each pair."""

    @abstractmethod
    def score(self, embeddings: Vectors) -> Vectors:
        """Probabilities from embeddings, so that active learning reads its pool once a round."""

    @abstractmethod
    def weights(self) -> dict[str, Vectors]: ...

    @abstractmethod
    def restore(self, weights: dict[str, Vectors]) -> None: ...
