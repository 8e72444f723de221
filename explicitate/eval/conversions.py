"""Our conversions of PETra's English sources, against the translators' and against the truth.

The truth comes from a reader and a table of its own here, which share nothing with the product.
"""

import math
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from text_to_num import alpha2digit

from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Edit
from explicitate.core.segment import Segment
from explicitate.core.taxonomy import EditType
from explicitate.eval.petra import Row
from explicitate.systems import System

AUDIENCE = Audience(Locale("en", "AU"))
NEAR_TRANSLATOR = 0.1
NEAR_TRUTH = 0.05

_FOOT, _MILE, _POUND, _GALLON = 0.3048, 1609.344, 0.45359237, 3.785411784e-3
_MILES_PER_GALLON = _MILE / _GALLON / 1e6
# By their legal definitions, in metres, kilograms and km/h. The first pattern that matches counts.
_CUSTOMARY = {
    r"(?:miles? (?:per|an) hour|mph)": 1.609344,
    r"(?:miles? (?:per|a|to the) gallon|mpg)": _MILES_PER_GALLON,
    r"miles? (?:per|a) second": _MILE,
    r"gallons? per acre": _GALLON / 4046.8564224 * 1e4,
    r"square miles?": _MILE**2,
    r"(?:square|sq\.?) (?:foot|feet|ft)": _FOOT**2,
    r"square inch(?:es)?": 0.0254**2,
    r"cubic miles?": _MILE**3,
    r"cubic (?:foot|feet)": _FOOT**3,
    r"cubic inch(?:es)?": 0.0254**3,
    r"nautical miles?": 1852,
    r"knots?": 1.852,
    r"miles?": _MILE,
    r"yards?": 3 * _FOOT,
    r"(?:foot|feet|ft|'(?= ?\d))": _FOOT,
    r"inch(?:es)?": 0.0254,
    r"acres?": 4046.8564224,
    r"gallons?": _GALLON,
    r"quarts?": _GALLON / 4,
    r"(?:pounds? per square inch|psi)": 6.894757,
    r"(?:pounds?|lbs?)": _POUND,
    r"(?:ounces?|oz)": _POUND / 16,
    r"tons?": 2000 * _POUND,
}
_METRIC = {"km": 1e3, "cm": 1e-2, "mm": 1e-3, "km²": 1e6, "cm²": 1e-4, "km³": 1e9, "cm³": 1e-6}
_METRIC |= {"g": 1e-3, "tonne": 1e3, "hectare": 1e4, "litre": 1e-3, "mL": 1e-6}
_METRIC |= {"km/s": 1e3, "L/ha": 1e-3}
_SCALES = {"million": 1e6, "billion": 1e9, "trillion": 1e12}
_IN_WORDS = {
    r"minus (?=\d)": "-",
    r"(\d+) and a half\b": r"\1.5",
    r"\b(?:an?|1) (\w+) and a half\b": r"1.5 \1",
    r"\b(?:a )?half(?: of)?(?: an?\b)?": "0.5",
    r"\b3 quarters?(?: of an?\b)?": "0.75",
    r"\b(?:a |1 )?quarter(?: of)?(?: an?\b)?": "0.25",
    r"\ba (?=\d)": "",
    r"\ban?(?: single)? (?=[a-z])(?!hour)(?<!miles a )": "1 ",
}
_NUMBER = r"-?\d*\.?\d+"
_AMOUNT = re.compile(
    rf"(?:(?P<low>{_NUMBER})(?: (?:to|or|and|by) |-))?(?P<high>{_NUMBER})(?: linear| vertical)? ?"
    rf"(?P<unit>{'|'.join(_CUSTOMARY)}|°|degrees?|f(?:ahrenheit)?\b|below)(?![a-z])"
    r"(?:(?<=[t'])[ ,-]*(?P<inches>1[01]|\d)(?!\d))?"
)
_OURS = re.compile(
    r"(?P<numbers>[−\d][^(\[]*?)(?:[ -](?P<scale>[mbtr]+illion))?[\s-]?"
    r"(?P<unit>°C|L/100 km|km/s|[a-zA-Z/²³]+?)s?(?: deep| up)?[)\]]"
)


class Outcome(StrEnum):
    MATCHED = "matched"
    MISSED = "missed"
    TRANSLATOR_WRONG = "translator's number is wrong"
    NO_NUMBER = "translator gave no number"
    NO_UNIT = "source has no number with a customary unit"


class Checked(NamedTuple):
    id: str
    held_out: bool
    """Whether its source is in the half that nothing was tuned on."""
    outcome: Outcome
    conversions: int
    wrong: int
    """Our conversions that the reference arithmetic does not confirm."""
    text: str


def check(rows: Iterable[Row], system: System) -> list[Checked]:
    """One record for each row in which the translator converted a unit."""
    converted = [row for row in rows if any(m.type is EditType.CONVERSION for m in row.marks)]
    segments = (
        Segment(row.pair.source, AUDIENCE, source_locale=row.pair.source_locale)
        for row in converted
    )
    records = []
    for row, result in zip(converted, system(segments), strict=True):
        edits = [e for e in result.edits if e.evidence and e.evidence[0].source == "calculation"]
        held_out = zlib.crc32(re.sub(r"\W", "", row.pair.source).encode()) % 2 == 1
        wrong = sum(not is_right(edit, row.pair.source) for edit in edits)
        records.append(
            Checked(row.id, held_out, _outcome(row, edits), len(edits), wrong, result.text)
        )
    return records


def is_right(edit: Edit, text: str) -> bool:
    """Whether each number that an edit adds is the metric value of the words before it."""
    truths, ours = list(_truths(text[edit.start : edit.end])), list(_ours(edit))
    slack = 0.5 if "°C" in edit.text else 0
    return bool(ours) and all(
        any(math.isclose(value, truth, rel_tol=NEAR_TRUTH, abs_tol=slack) for truth in truths)
        for value in ours
    )


def _outcome(row: Row, edits: Sequence[Edit]) -> Outcome:
    marks = (mark.text for mark in row.marks if mark.type is EditType.CONVERSION)
    theirs = [number for text in marks for number in _readings(text, row.language)]
    if not theirs:
        return Outcome.NO_NUMBER
    if not (truths := list(_truths(row.pair.source))):
        return Outcome.NO_UNIT
    if not (right := [number for number in theirs if _is_among(number, truths)]):
        return Outcome.TRANSLATOR_WRONG
    ours = [value for edit in edits for value in _ours(edit)]
    return Outcome.MATCHED if any(_is_among(n, ours) for n in right) else Outcome.MISSED


def _is_among(number: float, values: Sequence[float]) -> bool:
    """Translators' units, in twelve languages, are not read: any metric prefix will do."""
    return any(
        abs(abs(value) - number * 10**power) <= NEAR_TRANSLATOR * number * 10**power
        for value in values
        for power in (-6, -4, -3, -2, 0, 3, 4, 6, 9, 12, 15)
    )


def _readings(text: str, language: str) -> set[float]:
    """A translator's numbers, with each comma or point read both ways."""
    text = re.sub(r"(?<=\d) ?m ?(?=\d\d\b)", ".", re.sub(r"(?<=\d)\s(?=\d{3})", "", text))
    if language in {"de", "es", "fr", "it", "nl", "pt"}:
        text = alpha2digit(text, language, threshold=0)
    numbers = set()
    for figures in re.findall(r"\d+(?:[.,]\d+)*", text):
        *groups, last = re.split(r"[.,]", figures)
        if groups:
            numbers.add(float(f"{''.join(groups)}.{last}"))
        if not groups or len(last) == 3:
            numbers.add(float("".join(groups) + last))
    return numbers


def _in_figures(english: str) -> str:
    text = re.sub(r"(?<=\d)[, ](?=\d{3})", "", english.lower())
    text = re.sub(r"(?<=[a-z])-|(?<=\d)-(?=[a-z])", " ", text)
    text = alpha2digit(text.replace("trillion", "X"), "en", threshold=0).replace("X", str(10**12))
    for words, figures in _IN_WORDS.items():
        text = re.sub(words, figures, text)
    return re.sub(rf"({_NUMBER}) (10{{2,}})\b", lambda m: f"{float(m[1]) * int(m[2]):.0f}", text)


def _truths(english: str) -> Iterator[float]:
    for found in _AMOUNT.finditer(_in_figures(english)):
        unit, high = found["unit"], float(found["high"])
        factor = next((f for name, f in _CUSTOMARY.items() if re.match(name, unit + "0")), None)
        low = float(found["low"] or high)
        # "five or six hundred"
        for number in {high, low, low * 100 if low * 100 < high else low}:
            if factor == _MILES_PER_GALLON:
                yield 100 / (number * factor)
            elif factor:
                inches = int(found["inches"] or 0) if factor == _FOOT else 0
                yield (abs(number) + inches / 12) * factor
            else:  # A point on the scale, or a difference.
                is_below = "below" in found.string[found.start("unit") : found.end() + 20]
                yield from (((-number if is_below else number) - 32) / 1.8, number / 1.8)


def _ours(edit: Edit) -> Iterator[float]:
    if found := _OURS.search(edit.after or ""):
        factor = _METRIC.get(found["unit"], 1) * _SCALES.get(found["scale"], 1)
        figures = re.sub(r",| [mbtr]+illion", "", found["numbers"]).replace("−", "-")
        yield from (float(number) * factor for number in re.findall(_NUMBER, figures))
