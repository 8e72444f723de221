"""Which pairs to have labelled next: PragExTra's query strategies (arXiv 2511.02721)."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from explicitate.classifier.base import Vectors

Indices = NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class Pool:
    """The unlabelled pairs as the classifier sees them. Vectors have unit length."""

    vectors: Vectors
    probabilities: Vectors
    positives: Vectors
    """The vectors of the pairs that are labelled TRUE."""
    random: np.random.Generator


Strategy = Callable[[Pool, int], Indices]
"""Gives so many different places in a pool that has at least as many."""


def confident_positives(pool: Pool, count: int) -> Indices:
    return _highest(pool.probabilities, count)


def cluster_centres(pool: Pool, count: int) -> Indices:
    """The pair nearest to each centre that k-means finds."""
    clusters = KMeans(count, n_init=1, random_state=pool.random.integers(2**31))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Equal vectors.
        return _nearest(pool, clusters.fit(pool.vectors).cluster_centers_)


def diverse_neighbours(pool: Pool, count: int) -> Indices:
    """A neighbour of each of some positives, which are chosen to lie far apart."""
    chosen = [int(pool.random.integers(len(pool.positives)))]
    while len(chosen) < min(count, len(pool.positives)):
        chosen.append((pool.positives @ pool.positives[chosen].T).max(1).argmin())
    return _nearest(pool, pool.positives[np.resize(chosen, count)])


def nearest_neighbours(pool: Pool, count: int) -> Indices:
    """The pairs that are most like any positive."""
    return _highest((pool.vectors @ pool.positives.T).max(1), count)


def least_confidence(pool: Pool, count: int) -> Indices:
    """With two classes, these are also the probabilities nearest to 0.5."""
    return _highest(-np.abs(pool.probabilities - 0.5), count)


def at_random(pool: Pool, count: int) -> Indices:
    return pool.random.choice(len(pool.vectors), count, replace=False)


MIXED = (
    confident_positives,
    cluster_centres,
    diverse_neighbours,
    nearest_neighbours,
    least_confidence,
)


def choose(pool: Pool, strategies: Sequence[Strategy], count: int) -> Iterator[tuple[int, str]]:
    """Places in the pool with their strategy's name. Each takes an equal share of what is left."""
    left = np.arange(len(pool.vectors))
    shares = np.array_split(left[:count], len(strategies))
    for strategy, share in zip(strategies, shares, strict=True):
        if len(share):
            rest = Pool(pool.vectors[left], pool.probabilities[left], pool.positives, pool.random)
            places = strategy(rest, len(share))
            yield from ((int(place), strategy.__name__) for place in left[places])
            left = np.delete(left, places)


def _highest(scores: Vectors, count: int) -> Indices:
    return np.argsort(-scores, kind="stable")[:count]


def _nearest(pool: Pool, anchors: Vectors) -> Indices:
    """For each anchor in turn, the nearest pair that is not yet taken."""
    places: list[int] = []
    for similarity in anchors @ pool.vectors.T:
        similarity[places] = -np.inf
        places.append(similarity.argmax())
    return np.array(places)
