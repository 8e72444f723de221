"""A quantity as a text gives it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from explicitate.core.segment import Span
from explicitate.measurements.units import KINDS

MONEY = "money"


class Number(NamedTuple):
    value: float
    digits: int
    """How many are significant: two in "15,000"."""

    @classmethod
    def of(cls, value: float) -> "Number":
        return cls(
            float(value), len(f"{value:.12e}".partition("e")[0].replace(".", "").strip("-0"))
        )


@dataclass(frozen=True, slots=True)
class Quantity:
    span: Span
    numbers: tuple[Number, ...]
    """One, or the ends of a range, or the sides of a box."""
    unit: str
    """A key of `units.KINDS`, two of them around " per ", or `MONEY`."""
    name: Span
    """Where the unit is named."""
    link: str = ""
    """What stands between the numbers: "to", "or", "and" or "by"."""
    form: Literal["figures", "words", "article"] = "figures"
    is_compound: bool = False
    """As in "five foot two", which is counted in the larger unit."""
    is_attributive: bool = False
    """As in "a 30-foot wall"."""
    is_from_zero: bool = False
    """As in "5 degrees above zero", which can only be a point on the scale."""
    is_difference: bool = False
    """Whether a temperature is a rise or a gap, which only its sentence can tell."""

    @property
    def values(self) -> tuple[float, ...]:
        return tuple(number.value for number in self.numbers)

    @property
    def size(self) -> float:
        return max(map(abs, self.values))

    @property
    def kind(self) -> str:
        """Such as "length", or "length per duration"."""
        if self.unit == "knot":
            return "length per duration"
        return " per ".join(KINDS.get(part, part) for part in self.unit.split(" per "))
