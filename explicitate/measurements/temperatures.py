"""Which scale bare degrees are on, and where grammar shows a level or a difference."""

from explicitate.core.locale import Locale
from explicitate.measurements.reading import Reading
from explicitate.measurements.units import AMERICAN

_HOTTEST_DAY = 55
_HOTTEST_DAY_FAHRENHEIT = 135
_LARGE = {"celsius": 20, "degree": 20, "fahrenheit": 45}
"""A difference that large is seldom left unannounced."""
_HUGE = 150
_LEAST_ECONOMY = 3


def scale(reading: Reading, origin: Locale | None) -> str | None:
    """The scale that "30 degrees" would be on, if they are of heat.

    Americans write of science and of other countries in Celsius, and others may quote Fahrenheit.
    So the number must suit the source's scale, and be too high for weather in Celsius if that
    scale is Fahrenheit.
    """
    if origin is None:
        return None
    size, is_american = reading.quantity.size, origin.country in AMERICAN
    if size <= _HOTTEST_DAY:
        return None if is_american or reading.mentions("fahrenheit") else "celsius"
    is_hot = min(reading.quantity.values) > _HOTTEST_DAY and size <= _HOTTEST_DAY_FAHRENHEIT
    return "fahrenheit" if is_american and is_hot and not reading.mentions("celsius") else None


def is_weather(reading: Reading) -> bool:
    """As in "it was 95 degrees" and "it was 95 degrees outside"."""
    is_all = not reading.after.lstrip()[:1].isalnum() or reading.cue("outdoors").opens(
        reading.after
    )
    return is_all and reading.cue("ambient").closes(reading.lead)


def is_unreadable(reading: Reading) -> bool:
    """As in "20°F below", "the gap between 20°C and 30°C" and "rose by 5 to 30°C"."""
    quantity = reading.quantity
    if reading.cue("above").opens(reading.after) and not quantity.is_from_zero:
        return not reading.cue("norm").within(reading.after[:40])
    if reading.cue("between", "words").within(reading.before[-30:]) and reading.mentions("spread"):
        return True
    is_wide = bool(quantity.link) and quantity.size >= 10
    return is_wide and _follows_change(reading)


def is_difference(reading: Reading) -> bool | None:
    """True in "warmed by 9°F", false in "warmed to 90°F", and None where grammar cannot tell."""
    quantity, lead, after = reading.quantity, reading.lead, reading.after
    if quantity.is_from_zero:
        return False
    is_reached = any(reading.cue("reached").closes(text) for text in (lead, reading.before))
    if reading.cue("gap").closes(lead) or _follows_change(reading):
        return None if reading.cue("until").opens(after) else True  # "a baissé de 60 °F à 40 °F"
    if reading.cue("comparative").opens(after) or reading.cue("above").opens(after):
        return None if is_reached else True
    is_stated = reading.cue("level").closes(lead) or reading.cue("ambient").closes(lead)
    if reading.cue("by").closes(lead) and not is_stated:
        return None
    if reading.mentions("spread") or reading.cue("relative").opens(after):
        return None
    if quantity.kind != "temperature":
        is_apart = not lead.rstrip()[-1:].isalpha()
        is_framed = is_reached or is_apart or reading.cue("consuming").closes(lead)
        return False if is_framed and quantity.size > _LEAST_ECONOMY else None
    is_large = quantity.size >= _LARGE[quantity.unit] or min(quantity.values) < 0
    is_huge = quantity.size >= _HUGE and not reading.mentions("change")
    return False if is_stated or is_huge or (is_large and is_reached) else None


def _follows_change(reading: Reading) -> bool:
    if reading.cue("moved").closes(reading.before):
        return True
    by = reading.cue("by")
    return by.closes(reading.lead) and reading.cue("change").closes(by.stripped_from(reading.lead))
