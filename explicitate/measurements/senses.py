"""Telling a measure from an idiom, a price, a foot or a screen, by the words around it."""

from enum import Enum

from explicitate.core.locale import Locale
from explicitate.measurements.reading import Reading
from explicitate.measurements.units import AMERICAN
from explicitate.measurements.vocabulary import fold, vocabulary

_FEW = {(1,), (2,), (4,)}
"""So many feet may belong to a body."""
_RACES = {50, 60, 100, 110, 200, 400, 800, 1500, 3000, 5000, 10_000}


class Verdict(Enum):
    MEASURE = "measure"
    UNSURE = "unsure"
    OTHER = "other"


def judge(reading: Reading, origin: Locale | None) -> Verdict:
    """Whether the words are meant as a measure, as far as their own sentence tells."""
    quantity, name = reading.quantity, fold(reading.name)
    unit = quantity.unit.partition(" per ")[0]
    if (
        reading.is_idiom
        or _is_name(reading)
        or _is_partial(reading)
        or _is_vetoed(reading)
        or _is_hyperbole(reading)
        or _is_race(reading)
        or (quantity.is_attributive and reading.cue(unit, "products").opens(reading.after))
        or (min(quantity.values) < 0 and quantity.kind != "temperature")
    ):
        return Verdict.OTHER
    if quantity.is_compound and unit != "pound":
        return Verdict.MEASURE
    if quantity.form == "article":
        is_hedged = reading.lead != reading.before
        has_goods = reading.cue("goods").opens(reading.after)
        if not (is_hedged or has_goods or reading.is_measured) or unit == "ton":
            return Verdict.UNSURE
    if unit == "pound" and not name.startswith("lb"):
        return _pounds(reading, origin)
    needed = reading.cue(name, "needs")
    is_doubtful = bool(needed) and not needed.within(reading.around)
    if reading.cue("homonym").opens(name) and unit == quantity.unit and not quantity.is_attributive:
        if reading.cue("owner").closes(reading.before) and quantity.values in _FEW:
            return Verdict.OTHER
        is_doubtful = not _is_cued(reading, is_hinted=bool(needed) and not is_doubtful)
    if name == "m" and reading.locale.language == "en":  # It also stands for a million.
        is_tight = reading.text[quantity.name.start - 1].isdecimal()
        is_doubtful = is_tight and not reading.is_measured
    return Verdict.UNSURE if is_doubtful else Verdict.MEASURE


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


def _is_vetoed(reading: Reading) -> bool:
    """As in "a 55-inch screen", but not "the screen is 20 inches wide"."""
    is_extent = reading.quantity.kind == "length" and reading.is_measured
    return not is_extent and reading.cue(reading.quantity.unit, "vetoes").within(reading.around)


def _is_partial(reading: Reading) -> bool:
    """As in "a few hundred feet" and "a fifth of a mile", where the number read is not all."""
    if reading.quantity.form == "figures":
        return False
    is_part = reading.quantity.form == "article" and reading.cue("part").closes(reading.before)
    return is_part or reading.cue("vague").closes(reading.before.rstrip("-"))


def _is_cued(reading: Reading, *, is_hinted: bool) -> bool:
    """Whether anything shows that a word like "feet", "Zoll" or "galones" names the unit."""
    quantity = reading.quantity
    if quantity.kind == "volume":
        return reading.mentions("volume")
    if reading.is_measured:
        return True
    is_counted = reading.cue("counted").opens(reading.after) or quantity.values in _FEW
    if is_counted or reading.cue("having").closes(reading.lead):
        return False
    return (
        is_hinted
        or quantity.link == "by"
        or (bool(quantity.link) and not reading.cue("of").closes(reading.lead))
        or not quantity.size.is_integer()
        or reading.cue("position").closes(reading.lead)
        or reading.mentions("length")
        or reading.mentions("dimension")
    )


def _is_hyperbole(reading: Reading) -> bool:
    """As in "her mind was going 100 miles an hour"."""
    quantity = reading.quantity
    is_round = quantity.size >= 90 and quantity.numbers[-1].digits == 1
    return quantity.kind == "length per duration" and is_round and reading.mentions("racing")


def _is_race(reading: Reading) -> bool:
    """As in "the 100 metres", and "won the 20 km of Paris"."""
    quantity = reading.quantity
    if quantity.kind != "length":
        return False
    is_event = reading.cue("event").closes(reading.before) and not reading.is_measured
    if quantity.unit == "meter" and quantity.values[-1] in _RACES:
        return is_event or reading.mentions("sport")
    return is_event and reading.cue("of").opens(reading.after) and reading.mentions("sport")


def _pounds(reading: Reading, origin: Locale | None) -> Verdict:
    """Weight or money, and in some languages books."""
    quantity = reading.quantity
    if reading.cue("sterling").opens(reading.after):
        return Verdict.OTHER
    if reading.cue("weighing").closes(reading.lead) or reading.cue("heavy").opens(reading.after):
        return Verdict.MEASURE
    has_goods = (
        reading.cue("goods").opens(reading.after) or quantity.unit == "pound per square inch"
    )
    if reading.mentions("money"):
        is_bought = has_goods and not reading.cue("money").within(reading.after[:30])
        is_price = reading.cue("money").within(reading.lead[-20:])
        return Verdict.MEASURE if is_bought and not is_price else Verdict.OTHER
    if reading.mentions("weight") or has_goods:
        return Verdict.MEASURE
    if reading.locale.language != "en" or origin is None:
        return Verdict.UNSURE
    is_hinted = origin.region is None and (quantity.is_attributive or reading.mentions("load"))
    is_weight = origin.region in AMERICAN or (is_hinted and origin.country in AMERICAN)
    is_doubtful = quantity.size >= 1e6 or reading.mentions("british")
    return Verdict.MEASURE if is_weight and not is_doubtful else Verdict.UNSURE
