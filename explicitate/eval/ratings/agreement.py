"""How far raters agree on a yes-or-no question. A statistic that is undefined is `None`."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from pydantic import BaseModel

Labels = Mapping[str, bool]
"""One rater's answers, by item."""


class Agreement(BaseModel):
    items: int
    """Those with two ratings or more."""
    observed: float | None
    kappa: float | None
    """Cohen's, averaged over pairs of raters."""
    alpha: float | None
    """Krippendorff's."""


def agreement(pairs: Sequence[tuple[Labels, Labels]], raters: Sequence[Labels]) -> Agreement:
    shared = [[(a[item], b[item]) for item in a if item in b] for a, b in pairs]
    items = {item for a, b in pairs for item in a if item in b}
    units = [[labels[item] for labels in raters if item in labels] for item in items]
    return Agreement(
        items=len(items),
        observed=_mean(x == y for answers in shared for x, y in answers),
        kappa=_mean(_cohen(answers) for answers in shared if answers),
        alpha=_krippendorff(units),
    )


def _cohen(answers: Sequence[tuple[bool, bool]]) -> float | None:
    p, q = map(fmean, zip(*answers, strict=True))
    chance = p * q + (1 - p) * (1 - q)
    return (fmean(x == y for x, y in answers) - chance) / (1 - chance) if chance < 1 else None


def _krippendorff(units: Sequence[list[bool]]) -> float | None:
    yes, total = sum(map(sum, units)), sum(map(len, units))
    if yes in {0, total}:
        return None
    disagreement = sum(unit.count(True) * unit.count(False) / (len(unit) - 1) for unit in units)
    return 1 - (total - 1) * disagreement / (yes * (total - yes))


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
