"""Writing a conversion as the audience's locale does."""

import re

from babel.numbers import format_compact_decimal, format_decimal
from babel.units import format_unit

from explicitate.core.locale import Locale
from explicitate.measurements.converting import HEIGHT, Conversion
from explicitate.measurements.numbers import cldr_locale
from explicitate.measurements.units import FUEL_USE, KINDS, cldr_name
from explicitate.measurements.vocabulary import vocabulary

_SPELLED_OUT = frozenset(
    {"mile", "foot", "inch", "acre", "square mile", "square foot", "square inch", "cubic mile"}
    | {"cubic foot", "hectare", "liter", "tonne"}
)
"""Few readers know their symbols."""
_CLDR_RATES = {
    "kilometer per hour": "speed-kilometer-per-hour",
    "mile per hour": "speed-mile-per-hour",
    "mile per US_liquid_gallon": "consumption-mile-per-gallon",
    FUEL_USE: "consumption-liter-per-100-kilometer",
}
_MILLION = 1e6


def word(
    conversion: Conversion, locale: Locale, *, in_sentence: bool = False, is_modifier: bool = False
) -> str:
    """Such as "60–90 m". In the sentence itself, a range keeps its words: "60 to 90 m"."""
    wording = vocabulary(locale.language).wording
    *others, last = conversion.rounded
    link = conversion.quantity.link
    is_plain = link in {"to", "and"} and not in_sentence and 0 <= others[0] < last
    separator = "–" if is_plain else wording.get(link if in_sentence or link != "and" else "to", "")
    if conversion.unit == HEIGHT:
        return separator.join(_height(inches, locale) for inches in conversion.rounded)
    if (
        is_modifier
        and conversion.unit in _SPELLED_OUT
        and (modifier := as_modifier(conversion, locale))
    ):
        return modifier
    is_compact = "millions" in wording and min(conversion.rounded) >= _MILLION
    numbers = [_number(value, locale, is_compact) for value in (*others, last)]
    if conversion.quantity.is_compound and conversion.unit == "meter" and last < 3:  # "1.80 m"
        numbers = [format_decimal(last, "0.00", cldr_locale(locale))]
    amount = _with_unit(separator.join(numbers), last, conversion.unit, locale, is_compact)
    return amount.replace("-", "−", len(numbers)) if min(conversion.rounded) < 0 else amount


def as_modifier(conversion: Conversion, locale: Locale) -> str | None:
    """Such as "9-metre", in a language that has this form."""
    template = vocabulary(locale.language).wording.get("modifier")
    if not template or len(conversion.rounded) > 1 or conversion.unit not in KINDS:
        return None
    if conversion.unit == "US_liquid_gallon":
        return None
    if KINDS[conversion.unit] == "temperature":
        return word(conversion, locale)
    name = _pattern(1, cldr_name(conversion.unit), "long", locale).format("").split()
    number = _number(conversion.rounded[0], locale, conversion.rounded[0] >= _MILLION)
    return str(template.format(number.replace(" ", "-"), "-".join(name)))


def arithmetic(conversion: Conversion) -> str:
    """The calculation, in English and before rounding."""
    quantity = conversion.quantity
    given, exact = (
        ", ".join(f"{float(f'{value:.6g}'):.15g}" for value in values)
        for values in (quantity.values, conversion.exact)
    )
    target = "inch" if conversion.unit == HEIGHT else conversion.unit
    opening = "a difference of " if quantity.is_difference else ""
    return f"{opening}{given} {quantity.unit} = {exact} {target}".replace("_", " ")


def _number(value: float, locale: Locale, is_compact: bool = False) -> str:
    if is_compact:
        return format_compact_decimal(
            value, format_type="long", fraction_digits=6, locale=cldr_locale(locale)
        )
    return format_decimal(value, locale=cldr_locale(locale), decimal_quantization=False)


def _with_unit(
    number: str, count: float, unit: str, locale: Locale, is_compact: bool = False
) -> str:
    if unit in _CLDR_RATES:
        return _pattern(count, _CLDR_RATES[unit], "short", locale).format(number)
    unit, _, per = unit.partition(" per ")
    length = "long" if unit in _SPELLED_OUT and not per else "short"
    is_gallon = unit == "US_liquid_gallon"  # A bare "gallon" could be the source's.
    pattern = "{} US gal" if is_gallon else _pattern(count, cldr_name(unit), length, locale)
    if is_compact:
        wording = vocabulary(locale.language).wording
        name = pattern.format("").strip()
        is_elided = "millions_elided" in wording and name[0] in "aeiouh"
        pattern = wording["millions_elided" if is_elided else "millions"].format("{}", name)
    if per:
        symbols = vocabulary(locale.language).wording["per"]
        pattern += "/" + (
            symbols.get(per) or _pattern(1, cldr_name(per), "short", locale).format("").strip()
        )
    return pattern.format(number)


def _height(inches: float, locale: Locale) -> str:
    parts = zip(divmod(int(inches), 12), ("length-foot", "length-inch"), strict=True)
    return " ".join(_pattern(n, unit, "short", locale).format(n) for n, unit in parts if n)


def _pattern(count: float, unit: str, length: str, locale: Locale) -> str:
    """CLDR's pattern for a unit, in the plural form that this count takes."""
    cldr = cldr_locale(locale)
    text = format_unit(abs(count), unit, length, format="0", locale=cldr)  # type: ignore[arg-type]
    pattern, found = re.subn(r"\d+", "{}", text, count=1)
    return pattern if found else "{} " + text
