"""Quantities: finding them, telling measures from look-alikes, converting and wording them."""

from explicitate.measurements.converting import Conversion, are_equivalent, convert
from explicitate.measurements.finding import find_quantities
from explicitate.measurements.quantity import Quantity

__all__ = ["Conversion", "Quantity", "are_equivalent", "convert", "find_quantities"]
