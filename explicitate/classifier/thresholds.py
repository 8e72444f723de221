"""When a name is distant enough to explain. Han et al. released no thresholds: these are ours."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, Self

from explicitate.tools.distance import Distance

_GAPS = [step / 5 for step in range(-5, 9)]
_ZIPFS = [step / 5 for step in range(10, 26)]
_HOP_WEIGHTS = [0, 0.25, 0.5, 1]


class Thresholds(NamedTuple):
    gap: float
    """By how much, on the Zipf scale, the name must be commoner for the source's readers."""
    zipf: float
    """How rare it must be for the audience."""
    hop_weight: float
    """What it adds to the gap that the entity is fewer hops from the source's countries."""

    def need(self, distance: Distance, margin: float = 0) -> float:
        """The margin by which a name passes the stricter test. Above 0, it is explained."""
        rarity = self.zipf + margin - (distance.audience.zipf or 0)
        if distance.source.zipf is None or distance.audience.zipf is None:
            return rarity
        here, there = distance.audience.hops, distance.source.hops
        is_nearer = here is not None and there is not None and there < here
        return min(rarity, distance.gap + self.hop_weight * is_nearer + margin - self.gap)

    @classmethod
    def fit(cls, distances: Sequence[Distance], explained: Sequence[bool]) -> Self:
        """The thresholds on a grid that best agree with translators, by Youden's J."""
        positives = sum(explained)
        weights = [1 / positives if y else -1 / (len(explained) - positives) for y in explained]

        def agreement(thresholds: Self) -> float:
            pairs = zip(distances, weights, strict=True)
            return sum(weight for distance, weight in pairs if thresholds.need(distance) > 0)

        return max(map(cls._make, product(_GAPS, _ZIPFS, _HOP_WEIGHTS)), key=agreement)


# Fitted on the names in WikiExpl's explained sentences; `eval wikiexpl` fits them again.
FITTED = Thresholds(gap=0.0, zipf=4.6, hop_weight=1)
