"""Reading numbers, in figures or in words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import babel
from babel.numbers import get_decimal_symbol, get_group_symbol
from text_to_num import text2num

from explicitate.core.locale import Locale
from explicitate.measurements.quantity import Number
from explicitate.measurements.vocabulary import Token, vocabulary

_MAX_FIGURES = 24
_MAX_WORDS = 12


class Numeral(NamedTuple):
    number: Number
    end: int
    """The token after it."""
    form: Literal["figures", "words", "article"]
    scale: float = 1
    """What its last words multiply it by: 100 in "three hundred"."""


@cache
def cldr_locale(locale: Locale) -> babel.Locale:
    """The nearest locale that CLDR has."""
    tags = (str(locale).replace("-", "_"), locale.language, "en_001")
    return babel.Locale.parse(next(filter(babel.localedata.exists, tags)))


def read_figures(figures: str, locale: Locale) -> Number | None:
    """None where the separators are not a number's, or could be read in two ways."""
    figures = re.sub(r"[\s']", "", figures)
    groups, marks = re.split(r"[.,]", figures), re.findall(r"[.,]", figures)
    if len(figures) > _MAX_FIGURES or not "".join(groups).isdecimal():
        return None
    has_decimals = bool(marks) and marks.count(marks[-1]) == 1
    if len(marks) == 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", figures):
        # Translations often keep the separators of their source: "4.808 m" may be Mont Blanc.
        cldr = cldr_locale(locale)
        is_round = figures.endswith("00") and marks[0] != get_decimal_symbol(cldr)
        if marks[0] != get_group_symbol(cldr) and not is_round:
            return None
        has_decimals = False
    decimals = groups.pop() if has_decimals else ""
    if len(groups) > 1 and len(groups[-1]) != 3:
        return None
    whole = "".join(groups)
    digits = (whole + decimals).lstrip("0") if decimals else whole.strip("0")
    return Number(float(f"{whole}.{decimals}"), len(digits))


class NumberReader:
    def __init__(self, tokens: Sequence[Token], locale: Locale) -> None:
        self.tokens, self.locale = tokens, locale
        self.vocabulary = vocabulary(locale.language)

    def key(self, index: int) -> str:
        return self.tokens[index].key if 0 <= index < len(self.tokens) else ""

    def after(self, role: str, index: int) -> int | None:
        """Where a word with this role ends, if one starts here."""
        found = self.vocabulary.words(role).at(self.tokens, index)
        return found[1] if found else None

    def ends_at(self, role: str, index: int) -> bool:
        """Whether a word with this role stands just before a token."""
        return any(self.after(role, at) == index for at in range(max(index - 4, 0), index))

    def signed(self, start: int) -> Numeral | None:
        is_sign = self.key(start) in {"-", "–"} and self.touches(start + 1)
        if is_sign and start and self.touches(start) and self.key(start - 1) not in "([":
            return None
        end = start + 1 if is_sign else self.after("minus", start)
        if end and not is_sign and self.ends_at("not_minus", end):  # "au moins 20"
            return None
        if not (numeral := self.numeral(end or start)):
            return None
        value, digits = numeral.number
        return numeral._replace(number=Number(-value, digits)) if end else numeral

    def series(self, start: int, first: Numeral) -> tuple[list[Numeral], str]:
        """The number, with those that share its unit: "200 to 300", "2 by 4 by 8"."""
        numerals, link = [first], ""
        while found := self.vocabulary.links.at(self.tokens, numerals[-1].end):
            following = self.signed(self.after("plus", found[1]) or found[1])
            if not following or "article" in {first.form, following.form}:
                break
            if found[0] == "and" and not self.after("between", max(start - 1, 0)):
                break
            if link and (link != "by" or found[0] != "by" or len(numerals) == 3):
                break
            # "It rose in 1950 to 300 feet."
            is_year = self.key(start).isdecimal() and 1800 < first.number.value < 2100
            if is_year and not (self.key(found[1]).isdecimal() and following.number.value >= 1000):
                break
            numerals.append(following)
            link = found[0]
        last = numerals[-1]
        if first.scale < last.scale and first.number.value * last.scale < last.number.value:
            number = first.number._replace(value=first.number.value * last.scale)
            numerals[0] = first._replace(number=number)
        return numerals, link

    def touches(self, index: int) -> bool:
        """Whether a token follows the one before it without a space."""
        return index < len(self.tokens) and self.tokens[index - 1].end == self.tokens[index].start

    def numeral(self, start: int) -> Numeral | None:
        """The longest number that starts at a token: "two and a half million"."""
        readings = [self._figures(start), self._spelled(start), self._fraction(start)]
        if end := self.after("article", start):
            readings.insert(0, Numeral(Number.of(1), end, "article"))
        if not (found := max(filter(None, readings), key=lambda n: n.end, default=None)):
            return None
        (value, digits), end, form, scale = found
        if value.is_integer() and not self.ends_at("between", start) and (part := self.part(end)):
            value, digits, end, form = value + part[0], digits + 1, part[1], "words"
        for _ in range(2):  # "mil millones"
            if factor := self.vocabulary.scales.at(self.tokens, end):
                value, scale, end = value * factor[0], scale * factor[0], factor[1]
                form = "words" if form == "article" else form
        return Numeral(Number(value, digits), end, form, scale)

    def part(self, start: int) -> tuple[float, int] | None:
        """The fraction in "and a quarter", and the token after it."""
        if end := self.after("and_a_half", start):
            return 0.5, end
        found = self._fraction(at) if (at := self.after("and", start)) else None
        return (found.number.value, found.end) if found and found.number.value < 1 else None

    def _figures(self, start: int) -> Numeral | None:
        if not self.key(start)[-1:].isdecimal():
            return None
        if not (number := read_figures(self.key(start), self.locale)):
            return None
        is_joined = self.key(start + 1) == "-" and self.key(start + 3) == "/"  # "1-1/2"
        if part := self._fraction(start + 1 + is_joined, in_figures=True):
            number = Number(number.value + part.number.value, number.digits + 1)
        return Numeral(number, part.end if part else start + 1, "figures")

    def _fraction(self, start: int, in_figures: bool = False) -> Numeral | None:
        top, bar, bottom = map(self.key, range(start, start + 3))
        if len(top) == 1 and 0 < unicodedata.numeric(top, 0) < 1:
            return Numeral(Number(unicodedata.numeric(top), 1), start + 1, "figures")
        if bar in {"/", "⁄"} and re.fullmatch(r"\d\d?/\d\d?", f"{top}/{bottom}"):
            is_proper = int(top) < int(bottom) and int(bottom) in {2, 3, 4, 8, 10, 16, 32}
            end = self.after("of_a", start + 3) or start + 3
            return Numeral(Number(int(top) / int(bottom), 1), end, "figures") if is_proper else None
        if in_figures or not (found := self.vocabulary.fractions.at(self.tokens, start)):
            return None
        return Numeral(Number(found[0], 1), self.after("of_a", found[1]) or found[1], "words")

    def _spelled(self, start: int) -> Numeral | None:
        # "a hundred and ten" is read without its article.
        article = self.after("article", start)
        first = article if article and self.vocabulary.scales.at(self.tokens, article) else start
        value, end = None, first
        for stop in range(first + 1, min(first + _MAX_WORDS, len(self.tokens)) + 1):
            words = " ".join(token.key for token in self.tokens[first:stop])
            if (longer := _spelled_value(words, self.locale.language)) is not None:
                value, end = longer, stop
            elif value is None or stop > end + 1:
                break
        if value is None:
            return None
        if (point := self.after("point", end)) and (decimals := self._digits(point)):
            number = Number.of(float(f"{value}.{decimals}"))
            return Numeral(number, point + len(decimals), "words")
        scale = self.vocabulary.scales.at(self.tokens, end - 1)
        return Numeral(Number.of(value), end, "words", scale[0] if scale else 1)

    def _digits(self, start: int) -> str:
        digits = ""
        for index in range(start, start + 3):
            if (digit := _spelled_value(self.key(index), self.locale.language)) not in range(10):
                break
            digits += str(digit)
        return digits


@lru_cache(maxsize=50_000)
def _spelled_value(words: str, language: str) -> int | None:
    if not words[:1].isalpha():
        return None
    try:
        return int(text2num(words, language))
    except ValueError:
        return None
