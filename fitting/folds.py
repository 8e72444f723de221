"""Fitting one head on another's outputs, which must be as poor as they are on new text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from explicitate.llm.heads import HEADS, WEIGHTS, Head
from fitting.corpus import FOLDS
from fitting.training import cooled, temperature


@dataclass
class Folds:
    """For each fold of the documents, the heads that were fitted without it."""

    heads: list[dict[str, Head]] = field(default_factory=lambda: [{} for _ in range(FOLDS)])

    def __iter__(self) -> Iterator[int]:
        """Each fold's number, while the pipeline runs on that fold's heads."""
        for fold, heads in enumerate(self.heads):
            HEADS.update(heads)
            yield fold
        HEADS.clear()

    def fit(
        self,
        name: str,
        inputs: np.ndarray,
        labels: np.ndarray,
        folds: Sequence[int],
        train: Callable[[np.ndarray, np.ndarray], Head],
    ) -> np.ndarray:
        """Saves a calibrated head. Returns each row's probabilities from the other folds' head."""
        masks = [np.asarray(folds) == fold for fold in range(FOLDS)]
        heads = [train(inputs[~mask], labels[~mask]) for mask in masks]
        order = np.argsort(np.concatenate([np.flatnonzero(mask) for mask in masks]))
        logits = np.vstack([head(inputs[m]) for head, m in zip(heads, masks, strict=True)])[order]
        divisor = temperature(logits, labels)
        self.keep(name, [cooled(head, divisor) for head in [*heads, train(inputs, labels)]])
        return softmax(logits / divisor, 1)

    def keep(self, name: str, heads: Sequence[Head]) -> None:
        """One head for each fold, and last the one that ships."""
        for own, head in zip(self.heads, heads, strict=False):
            own[name] = head
        heads[-1].save(WEIGHTS / f"{name}.safetensors")
