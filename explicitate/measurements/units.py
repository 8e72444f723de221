"""The units, and which of them each region's readers want. Names are pint's."""

from collections.abc import Mapping

KINDS = {
    unit: kind
    for kind, units in {
        "length": "mile, nautical_mile, yard, foot, inch, kilometer, meter, centimeter, millimeter",
        "area": "square mile, acre, square yard, square foot, square inch, square kilometer, "
        "hectare, square meter, square centimeter",
        "volume": "gallon, US_liquid_gallon, imperial_gallon, quart, US_liquid_quart, "
        "imperial_quart, pint, US_pint, imperial_pint, fluid_ounce, US_fluid_ounce, "
        "imperial_fluid_ounce, cubic mile, cubic yard, cubic foot, cubic inch, liter, milliliter, "
        "cubic kilometer, cubic meter, cubic centimeter",
        "mass": "ton, short_ton, long_ton, stone, pound, ounce, tonne, kilogram, gram",
        "speed": "knot",
        "pressure": "psi, kilopascal",
        "temperature": "fahrenheit, celsius, degree",
        "duration": "hour, minute, second",
    }.items()
    for unit in units.split(", ")
}
REGIONAL = {
    "gallon": ("US_liquid_gallon", "imperial_gallon"),
    "quart": ("US_liquid_quart", "imperial_quart"),
    "pint": ("US_pint", "imperial_pint"),
    "fluid_ounce": ("US_fluid_ounce", "imperial_fluid_ounce"),
    "ton": ("short_ton", "long_ton"),
}
"""Names whose size depends on the writer: the American unit, and the imperial one."""
SUBUNITS = {
    "foot": ("inch", 12),
    "stone": ("pound", 14),
    "pound": ("ounce", 16),
    "meter": ("centimeter", 100),
}
AMERICAN = frozenset({"US", "LR", "AS", "GU", "MP", "VI"})
BRITISH = frozenset({"GB", "GG", "IM", "JE"})
FUEL_USE = "liter per 100 kilometer"

Ladder = Mapping[str, float]
"""Units to convert to, each with the least amount that is given in it. The first that fits wins."""


def _ladders(table: Mapping[str, Ladder]) -> dict[str, Ladder]:
    return {unit: ladder for units, ladder in table.items() for unit in units.split(", ")}


_METRIC = _ladders(
    {
        "mile, nautical_mile": {"kilometer": 1, "meter": 0},
        "yard, foot": {"meter": 1, "centimeter": 0},
        "inch": {"meter": 2.5, "centimeter": 1, "millimeter": 0},
        "square mile": {"square kilometer": 0},
        "acre": {"hectare": 1, "square meter": 0},
        "square yard, square foot": {"square meter": 0},
        "square inch": {"square centimeter": 0},
        "US_liquid_gallon, imperial_gallon, US_liquid_quart, imperial_quart, US_pint, "
        "imperial_pint, US_fluid_ounce, imperial_fluid_ounce": {"liter": 1, "milliliter": 0},
        "cubic mile": {"cubic kilometer": 0},
        "cubic yard, cubic foot": {"cubic meter": 1, "liter": 0},
        "cubic inch": {"liter": 1, "cubic centimeter": 0},
        "short_ton, long_ton": {"tonne": 0},
        "stone, pound, ounce": {"tonne": 10, "kilogram": 1, "gram": 0},
        "mile per hour, knot": {"kilometer per hour": 0},
        "mile per US_liquid_gallon, mile per imperial_gallon": {FUEL_USE: 0},
        "psi": {"kilopascal": 0},
        "fahrenheit": {"celsius": 0},
    }
)
_IN_MILES = _ladders(
    {"kilometer, nautical_mile": {"mile": 0}, "kilometer per hour, knot": {"mile per hour": 0}}
)
_KEPT_IN_BRITAIN = {"mile", "yard", "square mile", "acre", "stone", "long_ton", "imperial_pint"}
_KEPT_IN_BRITAIN |= {"psi", "mile per hour", "mile per imperial_gallon"}
_BRITISH = {
    unit: ladder for unit, ladder in _METRIC.items() if unit not in _KEPT_IN_BRITAIN
} | _IN_MILES
# Americans, too, count doses in grams and millilitres, and a tonne is near enough a ton.
_AMERICAN = _IN_MILES | _ladders(
    {
        "meter": {"mile": 5, "foot": 2, "inch": 0},
        "centimeter": {"foot": 8, "inch": 0},
        "millimeter": {"inch": 0.35},
        "square kilometer": {"square mile": 0},
        "hectare": {"acre": 0},
        "square meter": {"acre": 5, "square foot": 0},
        "square centimeter": {"square inch": 0},
        "liter": {"US_liquid_gallon": 1},
        "imperial_gallon": {"US_liquid_gallon": 0},
        "cubic kilometer": {"cubic mile": 0},
        "cubic meter": {"cubic foot": 0},
        "stone, kilogram": {"pound": 1, "ounce": 0},
        "gram": {"pound": 1, "ounce": 3.5},
        FUEL_USE: {"mile per US_liquid_gallon": 0},
        "celsius": {"fahrenheit": 0},
    }
)


def ladders(country: str | None) -> Mapping[str, Ladder]:
    """What each unit that is foreign to a country's readers becomes."""
    return _AMERICAN if country in AMERICAN else _BRITISH if country in BRITISH else _METRIC


def cldr_name(unit: str) -> str:
    """A unit's identifier in CLDR, such as `area-square-mile`."""
    name = unit.replace("US_liquid_", "").replace("_", "-").replace(" ", "-")
    return f"{KINDS[unit]}-{name}"
