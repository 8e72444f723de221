"""Naming the currency that a source's "dollars" or "pesos" are. Money is never converted."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Self

from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies

from explicitate.core.locale import Locale
from explicitate.measurements.numbers import cldr_locale
from explicitate.measurements.reading import Reading
from explicitate.measurements.vocabulary import vocabulary


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    names: tuple[str, str]
    """Singular and plural, in the audience's language."""
    sign: str | None
    """Such as "US$", if it is written "$" at home."""

    @classmethod
    @cache
    def of(cls, origin: Locale | None, audience: Locale) -> Self | None:
        """The source's currency, if its region is given and the readers have another."""
        codes = get_territory_currencies(origin.region) if origin and origin.region else []
        if not origin or not codes or codes[0] in get_territory_currencies(audience.country or ""):
            return None
        code, locale = codes[0], cldr_locale(audience)
        wording = vocabulary(audience.language).wording
        one, many = wording.get(code) or (get_currency_name(code, n, locale) for n in (1, 2))
        is_dollar = get_currency_symbol(code, cldr_locale(origin)) == "$"
        return cls(code, (one, many), wording["dollar"].format(code[:2]) if is_dollar else None)

    def named_in(self, text: str) -> re.Match[str] | None:
        names = map(re.escape, filter(None, [*self.names[::-1], self.sign]))
        return re.search(rf"(?<![^\W\d])(?:(?i:{'|'.join(names)})|{self.code}\b)", text)

    def full_name(self, reading: Reading) -> tuple[str, str] | None:
        """What goes before and after a bare "dollars" or "$" to name this currency."""
        quantity, text = reading.quantity, reading.text
        is_marked = text[quantity.name.start - 1 : quantity.name.start].isalpha()  # "HK$"
        is_figure = quantity.form == "article" or quantity.is_attributive or reading.is_idiom
        is_named = reading.cue("nationality").opens(reading.after)
        if is_marked or is_figure or is_named or reading.mentions("other_dollars"):
            return None
        if reading.name == "$":
            before, _, after = (self.sign or "").partition("$")
            return (before, after) if self.sign else None
        for name in self.names if quantity.values == (1,) else self.names[::-1]:
            if found := re.search(rf"\b{re.escape(reading.name)}\b", name, re.IGNORECASE):
                return (name[: found.start()], name[found.end() :]) if found[0] != name else None
        return None
