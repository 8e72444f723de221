"""Naming the currency where the source does and its translation does not. None is converted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Self

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies

from explicitate.core.locale import Locale
from explicitate.measurements.numbers import NumberReader, cldr_locale
from explicitate.measurements.reading import Reading
from explicitate.measurements.vocabulary import Phrases, tokenize, vocabulary

_LONGEST_NAME = 4
"""In tokens."""
_CODE = re.compile(r" ?\(?[A-Z]{2,3}\b")


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    names: tuple[str, str]
    """Singular and plural, in the audience's language."""
    sign: str | None
    """Such as "US$", if it is written "$" at home."""

    @classmethod
    @cache
    def of(cls, code: str, audience: Locale) -> Self | None:
        """None for the readers' own."""
        if code in get_territory_currencies(audience.country or ""):
            return None
        wording, locale = vocabulary(audience.language).wording, cldr_locale(audience)
        one, many = wording.get(code) or (get_currency_name(code, n, locale) for n in (1, 2))
        sign = wording["dollar"].format(code[:2]) if _has_dollar_sign(code) else None
        return cls(code, (one, many), sign)

    def named_in(self, text: str) -> re.Match[str] | None:
        names = map(re.escape, filter(None, [*self.names[::-1], self.sign]))
        return re.search(rf"(?<![^\W\d])(?:(?i:{'|'.join(names)})|{self.code}\b)", text)

    def full_name(self, reading: Reading) -> tuple[str, str] | None:
        """What goes before and after a bare "dollars" or "$" to name this currency."""
        quantity, text = reading.quantity, reading.text
        is_marked = text[quantity.name.start - 1 : quantity.name.start].isalpha()  # "HK$"
        is_figure = quantity.form == "article" or quantity.is_attributive or reading.is_idiom
        is_named = reading.cue("nationality").opens(reading.after)
        if is_marked or is_figure or is_named or _CODE.match(text, quantity.span.end):
            return None
        if reading.name == "$":
            before, _, after = (self.sign or "").partition("$")
            return (before, after) if self.sign else None
        for name in self.names if quantity.values == (1,) else self.names[::-1]:
            if found := re.search(rf"\b{re.escape(reading.name)}\b", name, re.IGNORECASE):
                return (name[: found.start()], name[found.end() :]) if found[0] != name else None
        return None


def stated_currencies(text: str, locale: Locale) -> dict[float, str]:
    """Codes by amount, for amounts that have one currency beside them wherever they occur."""
    codes: dict[float, set[str | None]] = {}
    for amount, code in _amounts(text, locale):
        codes.setdefault(amount, set()).add(code)
    return {amount: code for amount, (code, *others) in codes.items() if code and not others}


def _amounts(text: str, locale: Locale) -> Iterator[tuple[float, str | None]]:
    reader, names, index = NumberReader(tokenize(text), locale), _names(locale), 0
    while index < len(reader.tokens):
        if not (numeral := reader.numeral(index)):
            index += 1
            continue
        after = (reader.after("of", numeral.end) or numeral.end) + (reader.key(numeral.end) == "$")
        before = (names.at(reader.tokens, at) for at in range(max(index - _LONGEST_NAME, 0), index))
        found = next((name for name in before if name and name[1] == index), None)
        found = found or names.at(reader.tokens, numeral.end) or names.at(reader.tokens, after)
        yield numeral.number.value, found[0] if found else None
        index = numeral.end


@cache
def _names(locale: Locale) -> Phrases[str]:
    """Whatever tells a currency in use from its namesakes: "USD", "US$", "dollars canadiens"."""
    wording, cldr = vocabulary(locale.language).wording, cldr_locale(locale)
    codes = {
        c for land in get_global("territory_currencies") for c in get_territory_currencies(land)
    }
    names: dict[str, str] = {}
    for code in sorted(codes):
        full = [*wording.get(code, []), *(get_currency_name(code, n, cldr) for n in (1, 2))]
        names |= {name: code for name in full if len(tokenize(name)) > 1} | {code: code}
        if _has_dollar_sign(code):
            names |= dict.fromkeys([f"{code[:2]}$", f"{code}$"], code)
    return Phrases(names | {"$US": "USD", "$CA": "CAD"})


def _has_dollar_sign(code: str) -> bool:
    return code != "PHP" and get_currency_name(code, locale="en").endswith(("Dollar", "Peso"))
