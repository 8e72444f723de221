"""The pair classifier by the name of its recipe, and on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explicitate.classifier.base import PairClassifier
    from explicitate.classifier.storage import ModelFormat
    from explicitate.core.pair import Pair
    from explicitate.core.settings import Settings

FORMAT_VERSION = 1
MODEL_FILE = "model.safetensors"


class Recipe(StrEnum):
    FAST = "fast"
    PAPER = "paper"


@dataclass(frozen=True, slots=True)
class _Card:
    recipe: Recipe
    encoder: str


def untrained(recipe: Recipe, settings: "Settings") -> "PairClassifier":
    """Both recipes start from the encoder that `settings.aligner` names."""
    if recipe == Recipe.PAPER:
        from explicitate.classifier.finetuned import FineTuned

        return FineTuned(settings)
    from explicitate.classifier.frozen import Frozen

    return Frozen(settings)


def fit_predict(
    train: Sequence["Pair"],
    labels: Sequence[bool],
    test: Sequence["Pair"],
    recipe: Recipe,
    settings: "Settings",
    seed: int = 0,
) -> list[float]:
    classifier = untrained(recipe, settings)
    classifier.fit(train, labels, seed)
    return classifier.predict(test)


def save(classifier: "PairClassifier", recipe: Recipe, settings: "Settings", folder: Path) -> None:
    from explicitate.core.files import replacing

    with replacing(folder / MODEL_FILE) as draft:
        _format().write(draft, _Card(recipe, settings.aligner), classifier.weights())


def load(path: Path, settings: "Settings") -> "PairClassifier":
    """The classifier in a folder that `train` wrote, or in its model file."""
    card, weights = _format().read(path / MODEL_FILE if path.is_dir() else path)
    # A trained classifier sees each pair once, and a corpus would swell the cache.
    own = settings.model_copy(update={"aligner": card.encoder, "cache": False})
    classifier = untrained(card.recipe, own)
    classifier.restore(weights)
    return classifier


def _format() -> "ModelFormat[_Card]":
    from explicitate.classifier.storage import ModelFormat

    return ModelFormat("classifier", "explicitate train", _Card, FORMAT_VERSION)
