"""Small fitted models, on the encoder's vectors or on named signals. `make weights` fits them."""

from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

from explicitate.llm.encoder import Vectors

WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True, slots=True)
class Head:
    """Affine layers with a ReLU between each two."""

    layers: list[tuple[Vectors, Vectors]]

    def __call__(self, inputs: ArrayLike) -> Vectors:
        """A row of outputs for each row of inputs."""
        rows = np.asarray(inputs, np.float32).reshape(-1, len(self.layers[0][0]))
        for depth, (weight, bias) in enumerate(self.layers):
            rows = (np.maximum(rows, 0) if depth else rows) @ weight + bias
        return rows

    def probabilities(self, inputs: ArrayLike) -> Vectors:
        return np.asarray(softmax(self(inputs), 1))

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = {key: array.astype(np.float32) for key, array in load_file(path).items()}
        depths = takewhile(lambda depth: f"weight{depth}" in arrays, count())
        return cls([(arrays[f"weight{depth}"], arrays[f"bias{depth}"]) for depth in depths])

    def save(self, path: Path) -> None:
        arrays: dict[str, np.ndarray] = {}
        for depth, (weight, bias) in enumerate(self.layers):
            arrays[f"weight{depth}"] = np.ascontiguousarray(weight, np.float16)
            arrays[f"bias{depth}"] = bias
        save_file(arrays, path)


class _Heads(dict[str, Head]):
    def __missing__(self, name: str) -> Head:
        return self.setdefault(name, Head.load(WEIGHTS / f"{name}.safetensors"))


HEADS = _Heads()
"""By name, read when first used. Fitting puts its own in their place."""
