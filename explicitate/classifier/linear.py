"""The feature classifier: logistic regression on each addition, with fitted weights bundled."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from explicitate.classifier.features import features
from explicitate.core.errors import InputError
from explicitate.core.segment import Ranges
from explicitate.tools.clues import Clue
from explicitate.tools.findings import Finding
from explicitate.tools.kinds import ENTITY_TYPES, kind_of

# The labels are few and noisy, so the weights are held back hard.
_C = 0.01
_DIGITS = 3


class Marked(NamedTuple):
    """A pair's additions, and the spans that people marked in it; none in a negative."""

    clues: Sequence[Clue]
    spans: Ranges


class Weights(BaseModel):
    provenance: str = ""
    bias: float
    coefficients: dict[str, float]

    @classmethod
    def fit(cls, pairs: Iterable[Marked]) -> Self:
        """The bias puts even odds where F1 on these pairs' additions is highest."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import precision_recall_curve
        from sklearn.preprocessing import StandardScaler

        labelled = [(clue, spans) for clues, spans in pairs for clue in clues]
        labels = [spans.overlaps(clue.addition.span) for clue, spans in labelled]
        if len(set(labels)) < 2:
            raise InputError("too few examples: the classifier needs marked and unmarked additions")
        rows = [features(clue) for clue, _ in labelled]
        table = np.array([list(row.values()) for row in rows], float)
        scaler = StandardScaler().fit(table)
        model = LogisticRegression(C=_C).fit(scaler.transform(table), labels)
        coefficients = (model.coef_[0] / scaler.scale_).round(_DIGITS)
        precision, recall, cuts = precision_recall_curve(labels, table @ coefficients)
        f1 = precision * recall / np.maximum(precision + recall, np.finfo(float).eps)
        named = dict(zip(rows[0], coefficients, strict=True))
        return cls(bias=round(-cuts[f1[:-1].argmax()], _DIGITS), coefficients=named)

    def __call__(self, clue: Clue) -> Finding:
        terms = (self.coefficients[name] * value for name, value in features(clue).items())
        return Finding(clue, self.bias + sum(terms), kind_of(clue))


def bundled(clue: Clue) -> Finding:
    """WikiExpl is the one corpus into English, but it marks no notes on terms or measures."""
    addition = clue.addition
    is_note = (addition.is_aside or addition.is_conversion) and kind_of(clue) not in ENTITY_TYPES
    is_english = clue.pair.audience.language == "en"
    return _fitted("wikiexpl" if is_english and not is_note else "petra")(clue)


@cache
def _fitted(corpus: str) -> Weights:
    return Weights.model_validate_json(
        (files(__package__) / "weights" / f"{corpus}.json").read_bytes()
    )
