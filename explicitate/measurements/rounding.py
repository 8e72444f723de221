"""Rounding a converted number to the precision that its source had."""

import math

from explicitate.measurements.quantity import Number

_TOLERANCE = 0.02
_HALF_UP = 1 + 1e-12


def keep_precision(exact: float, source: Number, extra: int = 0) -> float:
    """As many digits as the source, or one more where those would miss by over 2%."""
    fewest = 1 if abs(exact) < 100 else 2
    least = max(source.digits, fewest) + extra
    for digits in range(least, max(least, fewest + 1) + 1):
        rounded = float(f"{exact * _HALF_UP:.{digits}g}")
        if math.isclose(rounded, exact, rel_tol=_TOLERANCE):
            break
    # 165 lb is 75 kg, not 74.8.
    is_whole = source.value.is_integer() and abs(exact) >= 10 and not extra
    return float(round(exact)) if is_whole and not rounded.is_integer() else rounded


def keep_degrees(exact: float, source: Number, extra: int = 0) -> float:
    """For a point on a scale, whose zero is arbitrary: as many decimals as the source."""
    if source.value >= 150 and source.value % 10 == 0:
        return keep_precision(exact, source._replace(digits=max(source.digits, 2)), extra)
    decimals = len(f"{source.value:g}".partition(".")[2])
    return round(exact, decimals + extra) + 0.0  # Not minus zero.
