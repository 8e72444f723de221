"""The pair classifier by the name of its recipe, and on disk."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from explicitate.core.errors import InputError

if TYPE_CHECKING:
    from explicitate.classifier.base import PairClassifier
    from explicitate.core.pair import Pair
    from explicitate.core.settings import Settings

FORMAT_VERSION = 1
MODEL_FILE = "model.safetensors"


class Recipe(StrEnum):
    FAST = "fast"
    PAPER = "paper"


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
    from safetensors.numpy import save_file

    from explicitate.core.files import replacing

    metadata = {"explicitate": str(FORMAT_VERSION), "recipe": recipe, "encoder": settings.aligner}
    with replacing(folder / MODEL_FILE) as draft:
        save_file(classifier.weights(), draft, metadata)


def load(path: Path, settings: "Settings") -> "PairClassifier":
    """The classifier in a folder that `train` wrote, or in its model file."""
    from safetensors import SafetensorError, safe_open

    path = path / MODEL_FILE if path.is_dir() else path
    if not path.is_file():
        raise InputError(f"there is no classifier at {path}: explicitate train writes one")
    try:
        with safe_open(path, "numpy") as file:
            metadata, weights = file.metadata() or {}, file.get_tensors()
        is_newer = int(metadata["explicitate"]) > FORMAT_VERSION
        if not is_newer:
            recipe, encoder = Recipe(metadata["recipe"]), metadata["encoder"]
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is not a classifier that explicitate train wrote") from None
    if is_newer:
        raise InputError(f"{path} was written by a newer explicitate: please upgrade")
    # A trained classifier sees each pair once, and a corpus would swell the cache.
    classifier = untrained(recipe, settings.model_copy(update={"aligner": encoder, "cache": False}))
    classifier.restore(weights)
    return classifier
