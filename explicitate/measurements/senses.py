"""Which quantities cannot be read as anything but a measure. `meaning` weighs the others."""

from enum import Enum

from explicitate.llm.encoder import UNSPACED
from explicitate.measurements.reading import Reading
from explicitate.measurements.vocabulary import fold, vocabulary

_FEW = {(1,), (2,), (4,)}
"""So many feet may belong to a body, wherever they are."""
_MOST_LEGS = 8
_RACES = {50, 60, 100, 110, 200, 400, 800, 1500, 3000, 5000, 10_000}
_AIR_MILES = 5000
"""Airlines price their awards in steps of this."""
_OVERSTATED = {100, 1e3, 1e6, 1e9}
_NEVER_PLAIN = {"ounce", "pint", "degree"}
_PRODUCT_SIZES = {"inch", "yard", "meter", "millimeter", "liter", "gram", "pound"}
"""Before a noun they often name a kind: a 55-inch TV, the 100-metre final."""


class Verdict(Enum):
    MEASURE = "measure"
    UNSURE = "unsure"
    OTHER = "other"


def judge(reading: Reading) -> Verdict:
    """Whether the words are meant as a measure, as far as their form and grammar tell."""
    quantity = reading.quantity
    if (
        reading.is_idiom
        or _is_name(reading)
        or _is_partial(reading)
        or _has_namesake(reading)
        or (min(quantity.values) < 0 and quantity.kind != "temperature")
        or (quantity.form == "article" and not _is_one(reading))
    ):
        return Verdict.OTHER
    return Verdict.MEASURE if _is_plain(reading) else Verdict.UNSURE


def _is_name(reading: Reading) -> bool:
    """As in "Three Mile Island" and "5G"."""
    name = reading.name
    if reading.quantity.kind == "temperature":
        return name in {"c", "f"}
    if len(name) == 1:
        return name.isupper() and name != "L"
    capitalises_nouns = vocabulary(reading.locale.language).wording.get("capitalises_nouns")
    is_title = name.istitle() and len(name) > 3 and not capitalises_nouns
    return is_title and not (reading.quantity.form == "figures" and reading.is_measured)


def _is_partial(reading: Reading) -> bool:
    """As in "a few hundred feet" and "a fifth of a mile", where the number read is not all."""
    if reading.quantity.form == "figures":
        return False
    is_part = reading.quantity.form == "article" and reading.cue("part").closes(reading.before)
    return is_part or reading.cue("vague").closes(reading.before.rstrip("-"))


def _has_namesake(reading: Reading) -> bool:
    """Whether the sentence points to another unit of this name: "10 gallons (imperial)"."""
    unit = reading.quantity.unit
    units = [] if unit == "pound per square inch" else unit.split(" per ")
    return any(reading.cue(each, "namesakes").within(reading.around) for each in units)


def _is_one(reading: Reading) -> bool:
    """Whether an article counts, as in "about a mile" and not in "a grin a mile wide"."""
    quantity = reading.quantity
    is_measured = reading.is_measured and (quantity.unit != "mile" or reading.after[:1] == "-")
    return quantity.unit != "ton" and (reading.is_hedged or is_measured)


def _is_plain(reading: Reading) -> bool:
    quantity, name = reading.quantity, fold(reading.name)
    unit = quantity.unit
    if unit in _NEVER_PLAIN or _may_overstate(reading):
        return False
    if quantity.kind == "temperature":
        return name not in {"c", "f"}
    if quantity.is_compound:  # But "two pounds ten" is a price.
        return unit != "pound" or quantity.span.of(reading.text)[-1] in "zs"
    if unit == "knot":
        return reading.cue("speed").closes(reading.lead)
    if quantity.kind == "length":
        return _is_length(reading)
    if reading.cue("weighing").closes(reading.lead) or reading.cue("heavy").opens(reading.after):
        return name != "stones"
    if unit in _PRODUCT_SIZES and quantity.is_attributive:
        return False
    if unit.partition(" per ")[0] in {"pound", "stone", "ton"} and quantity.kind != "mass per area":
        has_goods = unit == "pound" and reading.cue("goods").opens(reading.after)
        return has_goods or reading.cue("unmistakable").opens(name)
    if len(name) == 1 or unit == "quart":
        return reading.cue("substance").opens(reading.after)
    return " per " in unit or not reading.cue("homonym").opens(name)


def _is_length(reading: Reading) -> bool:
    quantity, name = reading.quantity, fold(reading.name)
    unit = quantity.unit
    if name == "m" and reading.locale.language == "en":  # Also millions, and minutes.
        is_tight = reading.text[quantity.name.start - 1].isdecimal()
        return reading.is_measured and not (is_tight and reading.after.startswith(" long"))
    if reading.is_measured or quantity.link == "by":
        return True
    if reading.cue("event").closes(reading.before) and not reading.precedes_noun:
        return False  # "the 100 metres", "the 20 km of Paris"
    if quantity.is_attributive:
        is_spelled = quantity.form == "words" and unit == "inch"  # Sizes are sold in figures.
        return is_spelled or (unit not in _PRODUCT_SIZES and not _may_be_air_miles(reading))
    if unit in {"kilometer", "centimeter", "nautical_mile"}:
        return True
    if reading.cue("unmistakable").opens(name):
        return True
    if not vocabulary(reading.locale.language).has_cues:
        is_coined = unit != "yard" and bool(UNSPACED.match(name))  # No body's foot is a 英尺.
        return (
            not _may_be_air_miles(reading) if unit == "mile" else is_coined or name in {"m", "mm"}
        )
    return _is_framed(reading)


def _is_framed(reading: Reading) -> bool:
    """Whether a looser frame rules out what else this unit of length could be."""
    quantity, size = reading.quantity, reading.quantity.size
    is_thing = reading.cue("homonym").opens(fold(reading.name))
    is_directed = reading.cue("direction").opens(reading.after)
    is_filled = reading.cue("substance").opens(reading.after)
    is_placed = any(map(reading.cue("position").closes, (reading.lead, reading.before)))
    match quantity.unit:
        case "mile":
            return is_directed or is_filled or is_placed or not _may_be_air_miles(reading)
        case "foot" if quantity.link or not size.is_integer():
            return True
        case "foot" if size <= _MOST_LEGS:
            is_framed = is_directed or is_filled or (is_placed and reading.locale.language == "en")
            return is_framed and quantity.values not in _FEW
        case "foot":
            # Feet that are counted belong to something, or do something.
            is_idle = reading.locale.language == "en" and not reading.precedes_noun
            is_owned = reading.cue("having").closes(reading.lead)
            return is_directed or is_filled or is_placed or (is_idle and not is_owned)
        case "inch":
            return not is_thing and size != 1 and (is_placed or reading.locale.language == "en")
        case "meter":
            return is_directed or is_filled or not (is_thing or size in _RACES)
        case "millimeter":
            return is_directed or is_filled
    return is_directed or (reading.is_hedged and not is_filled)


def _may_be_air_miles(reading: Reading) -> bool:
    quantity = reading.quantity
    is_round = quantity.size >= _AIR_MILES and quantity.size % _AIR_MILES == 0
    return quantity.unit == "mile" and is_round and not reading.is_hedged


def _may_overstate(reading: Reading) -> bool:
    """As in "a million miles off" and "her mind was going 100 miles an hour"."""
    quantity = reading.quantity
    if reading.is_hedged or quantity.is_attributive:
        return False
    if quantity.unit == "mile per hour" and len(reading.name) > len("mph"):
        return quantity.size in {90, *_OVERSTATED}
    is_round = quantity.size in _OVERSTATED and quantity.unit in {"mile", "pound"}
    is_round |= (quantity.size, quantity.unit) == (1, "mile")
    return quantity.form == "words" and (is_round or quantity.unit == "ton")
