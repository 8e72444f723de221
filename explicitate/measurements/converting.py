"""The arithmetic, by pint, which loads only once there is something to convert."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from explicitate.measurements.quantity import MONEY, Quantity
from explicitate.measurements.rounding import keep_degrees, keep_precision
from explicitate.measurements.units import (
    AMERICAN,
    BRITISH,
    FUEL_USE,
    KINDS,
    Ladder,
    ladders,
)

if TYPE_CHECKING:
    import pint

HEIGHT = "foot and inch"
"""Counted in inches."""
_FOR_PINT = {FUEL_USE: "centiliter per kilometer", HEIGHT: "inch", "degree": "celsius"}
_EQUIVALENT = 0.2


@dataclass(frozen=True, slots=True)
class Conversion:
    quantity: Quantity
    unit: str
    exact: tuple[float, ...]
    rounded: tuple[float, ...]


def convert(quantity: Quantity, country: str | None) -> Conversion | None:
    """The quantity in the units of a country, unless its readers use these."""
    if not (unit := _target(quantity, country)):
        return None
    exact = tuple(
        _to(value, quantity.unit, unit, quantity.is_difference) for value in quantity.values
    )
    if unit == HEIGHT or (quantity.unit, unit) == ("stone", "pound"):
        return Conversion(quantity, unit, exact, tuple(map(round, exact)))
    is_point = quantity.kind == "temperature" and not quantity.is_difference
    keep = keep_degrees if is_point else keep_precision
    for extra in range(3):  # Until the ends of a range differ.
        rounded = tuple(keep(x, n, extra) for x, n in zip(exact, quantity.numbers, strict=True))
        if len(set(rounded)) == len(set(exact)):
            break
    is_same = rounded == quantity.values and not is_point
    return None if is_same else Conversion(quantity, unit, exact, rounded)


def is_foreign(quantity: Quantity, country: str | None) -> bool:
    return _target(quantity, country) is not None


def are_equivalent(one: Quantity, other: Quantity) -> bool:
    """Whether they give roughly the same amount in different units."""
    if one.unit == other.unit or MONEY in {one.unit, other.unit}:
        return False
    if FUEL_USE in {one.unit, other.unit}:
        return "length per volume" in {one.kind, other.kind}
    if one.kind != other.kind:
        return False
    is_temperature = one.kind == "temperature"
    return any(
        math.isclose(
            _to(one.values[-1], one.unit, other.unit, is_difference),
            other.values[-1],
            rel_tol=_EQUIVALENT,
            abs_tol=1.5 if is_temperature else 0,
        )
        for is_difference in {False, is_temperature}
    )


def _is_height(quantity: Quantity) -> bool:
    """Whether it is written as people's heights are: "five foot two", "1.85 m", "185 cm"."""
    if quantity.unit == "foot":
        return 4.2 < quantity.size < 8
    if quantity.unit not in {"meter", "centimeter"} or quantity.link == "by":
        return False
    factor = 100 if quantity.unit == "meter" else 1
    return all(130 < value * factor < 240 and value != 2 for value in quantity.values)


def _target(quantity: Quantity, country: str | None) -> str | None:
    counts_feet = country in AMERICAN or (country in BRITISH and quantity.unit != "centimeter")
    if counts_feet and _is_height(quantity):
        return None if quantity.unit == "foot" else HEIGHT
    table, (unit, _, per) = ladders(country), quantity.unit.partition(" per ")
    if quantity.unit in table:
        if FUEL_USE in {quantity.unit, *table[quantity.unit]} and 0 in quantity.values:
            return None
        return _rung(table[quantity.unit], quantity.size, quantity.unit)
    if not per or unit not in table or quantity.kind == "length per volume":
        return None
    if quantity.kind == "mass per area" and per not in {"acre", "hectare"}:
        return None  # A body mass index, a pressure or a grade of paper.
    target = _rung(table[unit], quantity.size, unit)
    is_rate = target and KINDS.get(target) not in {None, "temperature"}
    return f"{target} per {_denominator(per, table)}" if is_rate else None


def _rung(ladder: Ladder, size: float, unit: str) -> str | None:
    fitting = (to for to, least in ladder.items() if not least or _to(size, unit, to) >= least)
    return next(fitting, None)


def _denominator(unit: str, table: Mapping[str, Ladder]) -> str:
    """The readers' unit that is nearest in size."""
    return min(table.get(unit, [unit]), key=lambda to: abs(math.log(_to(1, unit, to))))


def _to(value: float, unit: str, target: str, is_difference: bool = False) -> float:
    delta = "delta_" if is_difference else ""
    source, goal = (_unit(delta + _FOR_PINT.get(name, name)) for name in (unit, target))
    amount = _registry().Quantity(value, source)
    if not amount.is_compatible_with(goal):  # Distance per fuel, and fuel per distance.
        amount = 1 / amount
    return float(amount.m_as(goal))


@cache
def _unit(name: str) -> "pint.Unit":
    return _registry().Unit(name)


@cache
def _registry() -> "pint.UnitRegistry[float]":
    import pint

    return pint.UnitRegistry()
