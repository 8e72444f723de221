"""The feature classifier: logistic regression on each addition, with fitted weights bundled."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from explicitate.classifier.features import features
from explicitate.core.errors import InputError
from explicitate.core.segment import Ranges
from explicitate.detection.clues import Clue
from explicitate.detection.findings import Finding
from explicitate.detection.kinds import NOTE_TYPES, kind_of

# The labels are few and noisy, so the weights are held back hard, and the vector's hardest.
_C = 0.006
_VECTOR_SCALE = 0.35
_FOLDS = 5
_DIGITS = 3
_AS_GOOD = 0.01

Array = NDArray[np.float64]


class Marked(NamedTuple):
    """A pair's additions, and the spans that people marked in it; none in a negative."""

    clues: Sequence[Clue]
    spans: Ranges


class Direction(BaseModel):
    """Where explanations lie among an encoder's vectors. An average addition scores 0."""

    encoder: str
    bias: float
    coefficients: list[float]


class Weights(BaseModel):
    provenance: str = ""
    bias: float
    coefficients: dict[str, float]
    direction: Direction | None = None

    def __call__(self, clue: Clue) -> Finding:
        terms = [self.coefficients[name] * value for name, value in features(clue).items()]
        if self.direction and self.direction.encoder == clue.addition.aligned.encoder:
            terms += [self.direction.bias, float(_vector(clue) @ self.direction.coefficients)]
        return Finding(clue, self.bias + sum(terms), kind_of(clue))

    @classmethod
    def fit(cls, pairs: Sequence[Marked]) -> Self:
        clues = [clue for pair in pairs for clue in pair.clues]
        groups = [number for number, pair in enumerate(pairs) for _ in pair.clues]
        labels = [
            pairs[n].spans.overlaps(c.addition.span) for n, c in zip(groups, clues, strict=True)
        ]
        if min(labels.count(True), labels.count(False)) < _FOLDS:
            raise InputError(
                f"the classifier needs {_FOLDS} marked and {_FOLDS} unmarked additions"
            )
        names, encoder = list(features(clues[0])), clues[0].addition.aligned.encoder
        table = np.array([[*features(c).values(), *(_vector(c) if encoder else [])] for c in clues])
        weights, bias = _regress(table, len(names), labels, groups)
        own, rest = np.split(weights.round(_DIGITS), [len(names)])
        usual = table[:, len(names) :].mean(axis=0) @ rest
        direction = encoder and Direction(
            encoder=encoder, bias=round(-usual, _DIGITS), coefficients=rest.tolist()
        )
        named = dict(zip(names, own, strict=True))
        return cls(
            bias=round(bias + usual, _DIGITS), coefficients=named, direction=direction or None
        )


def bundled(clue: Clue) -> Finding:
    """WikiExpl is the one corpus into English, but it marks no notes on terms or measures."""
    addition = clue.addition
    is_note = (addition.is_aside or addition.is_conversion) and kind_of(clue) in NOTE_TYPES
    is_english = clue.pair.audience.language == "en"
    return _fitted("wikiexpl" if is_english and not is_note else "petra")(clue)


@cache
def _fitted(corpus: str) -> Weights:
    path = files(__package__) / "weights" / f"{corpus}.json"
    return Weights.model_validate_json(path.read_bytes())


def _vector(clue: Clue) -> Array:
    places = clue.addition.places
    total = clue.addition.aligned.vectors[places.start : places.stop].sum(axis=0, dtype=float)
    return np.asarray(total / (np.linalg.norm(total) or 1))


def _regress(
    table: Array, named: int, labels: list[bool], groups: list[int]
) -> tuple[Array, float]:
    """Weights for the raw columns, and a bias that puts even odds where held-out F1 is highest."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import precision_recall_curve
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(table)
    scaler.scale_[named:] /= _VECTOR_SCALE
    scaled, model = scaler.transform(table), LogisticRegression(C=_C)
    folds = StratifiedGroupKFold(_FOLDS)
    odds = cross_val_predict(
        model, scaled, labels, groups=groups, cv=folds, method="decision_function"
    )
    precision, recall, cuts = precision_recall_curve(labels, odds)
    f1 = precision * recall / np.maximum(precision + recall, np.finfo(float).eps)
    # F1 is flat near its top, where rounding alone would move the very best cut a long way.
    cut = np.median(cuts[f1[:-1] >= f1.max() - _AS_GOOD])
    weights = model.fit(scaled, labels).coef_[0] / scaler.scale_
    return weights, model.intercept_[0] - scaler.mean_ @ weights - cut
