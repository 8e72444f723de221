"""Rates with their intervals. Each takes `weights`: how often each resample holds each item."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from explicitate.eval.bootstrap import Array, draws
from explicitate.eval.studies.study import Estimate

RESAMPLES = 2_000


def resample(groups: Sequence[Hashable]) -> Array:
    """The items of a group are drawn together. The first row is the sample itself."""
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    counts = np.vstack([np.ones(len(numbers)), draws(len(numbers), RESAMPLES)])
    return counts[:, [numbers[group] for group in groups]]


def estimate(values: Array) -> Estimate | None:
    """A statistic with its 95% percentile interval, or `None` where it is undefined."""
    if np.isnan(values[0]):
        return None
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(value=values[0], low=low, high=high)


def ratio(weights: Array, parts: ArrayLike, wholes: ArrayLike) -> Array:
    return _divide(weights @ np.asarray(parts, float), weights @ np.asarray(wholes, float))


def f1(weights: Array, labels: Sequence[bool], flags: Sequence[bool]) -> Array:
    return ratio(weights, 2 * np.logical_and(labels, flags), np.add(labels, flags, dtype=float))


def auc(weights: Array, labels: Sequence[bool], scores: Sequence[float]) -> Array:
    """The chance that a positive outranks a negative. A tie counts half."""
    order = np.argsort(scores)
    _, ties = np.unique(np.asarray(scores)[order], return_index=True)
    ranked, is_positive = weights[:, order], np.asarray(labels, bool)[order]
    positives = np.add.reduceat(ranked * is_positive, ties, axis=1)
    negatives = np.add.reduceat(ranked * ~is_positive, ties, axis=1)
    beaten = negatives.cumsum(axis=1) - negatives / 2
    return _divide((positives * beaten).sum(axis=1), positives.sum(axis=1) * negatives.sum(axis=1))


def share(parts: Sequence[float], wholes: Sequence[float] | None = None) -> Estimate | None:
    """A ratio of sums over independent items; without `wholes`, a mean."""
    if not parts:
        return None
    return estimate(ratio(resample(range(len(parts))), parts, wholes or [1] * len(parts)))


def _divide(parts: Array, wholes: Array) -> Array:
    return parts / np.where(wholes > 0, wholes, np.nan)
