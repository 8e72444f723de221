"""Intervals, by resampling questions."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 10_000

Array = NDArray[np.float64]


def interval(values: Array) -> tuple[float, float]:
    """The 95% percentile interval of the mean. On differences, this is the paired bootstrap."""
    low, high = np.percentile(draws(len(values)) @ values / len(values), [2.5, 97.5])
    return float(low), float(high)


@lru_cache(maxsize=2)
def draws(n: int, resamples: int = RESAMPLES) -> Array:
    """How often each resample holds each question: the same for every system and measure."""
    return np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), resamples).astype(float)
