"""Which scale bare degrees are on, and whether a temperature is a point on it or a difference."""

from explicitate.core.locale import Locale
from explicitate.measurements.reading import Reading
from explicitate.measurements.units import AMERICAN
from explicitate.measurements.vocabulary import vocabulary

_HOTTEST_DAY = 55
"""In degrees Celsius: weather above it is in Fahrenheit."""
_HOTTEST_DAY_FAHRENHEIT = 135
_WARMING = 8
"""Talk of the climate gives rises up to this, in either scale."""


def scale(reading: Reading, origin: Locale | None, *, is_as_written: bool) -> str | None:
    """The scale of "30 degrees". `is_as_written` says that no translator has changed the number."""
    is_outdoors = reading.mentions("weather") or reading.cue("ambient").closes(reading.lead)
    if origin is None or not (is_outdoors or reading.mentions("heat")):
        return None
    if reading.mentions("angle") or reading.cue("other_degree").opens(reading.after):
        return None
    size = reading.quantity.size
    is_few = reading.quantity.form != "figures" and size < 5  # "two degrees in physics"
    if (is_few and not is_difference(reading)) or (
        size > _HOTTEST_DAY_FAHRENHEIT and not reading.mentions("heat")
    ):
        return None
    is_weather = is_outdoors and not reading.mentions("cooking")
    is_too_hot = is_weather and _HOTTEST_DAY < size <= _HOTTEST_DAY_FAHRENHEIT
    if origin.country not in AMERICAN:
        return None if is_too_hot or reading.mentions("fahrenheit") else "celsius"
    # American science counts in Celsius, and English without a region may be anyone's.
    is_everyday = origin.region and is_as_written and not reading.mentions("climate")
    return "fahrenheit" if (is_too_hot or is_everyday) and not reading.mentions("celsius") else None


def is_difference(reading: Reading) -> bool | None:
    """True in "warmed by 9 °F", false in "warmed to 90 °F", and None where it could be either."""
    if reading.quantity.is_from_zero:
        return False
    verdict = _is_change(reading)
    may_be_rate = reading.cue("rate").opens(reading.after) and not _is_large(reading)
    return (verdict or None) if may_be_rate else verdict


def _is_large(reading: Reading) -> bool:
    """Few changes are."""
    return reading.quantity.size >= (25 if reading.quantity.unit == "celsius" else 45)


def _is_change(reading: Reading) -> bool | None:
    quantity, lead, is_large = reading.quantity, reading.lead, _is_large(reading)
    if not vocabulary(reading.locale.language).has_cues:
        return False if is_large else None
    if min(quantity.values) <= 0 or reading.cue("on_scale").opens(reading.after):
        return False
    if reading.cue("comparative").opens(reading.after) or reading.cue("gap").closes(lead):
        return True
    if reading.cue("above").opens(reading.after):  # "above normal", or "above the stove"
        return reading.cue("norm").within(reading.after[:50]) or None
    changes, is_small = reading.mentions("change"), quantity.size <= _WARMING
    is_at = reading.cue("at").closes(lead) or reading.cue("level").closes(lead)
    if reading.cue("by").closes(lead) and not is_at:  # "um" and "en" also mean "around" and "at".
        is_plausible = reading.locale.language == "en" or not is_large
        return (is_plausible and (changes or reading.mentions("comparison"))) or None
    is_to = reading.cue("to").closes(lead) or reading.cue("to").closes(reading.before)
    if is_small and reading.mentions("climate"):
        return None if is_at or (is_to and not reading.mentions("limit")) else True
    if is_to:
        return False
    if not changes:
        is_point = is_at or reading.mentions("weather") or reading.mentions("heat")
        return False if is_point or quantity.size > _WARMING / 2 else None
    if reading.cue("of").closes(lead):
        # "de 20 à 30 degrés" is a rise from 20, or by 20.
        if quantity.link or reading.cue("until").opens(reading.after):
            return None
        lead = reading.cue("of").stripped_from(lead)
    if reading.cue("change").closes(lead):
        return True
    is_point = is_at or reading.cue("level").closes(lead)  # "a high of"
    return False if is_point or is_large else None
