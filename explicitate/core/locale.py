"""Who wrote a text, and who reads it."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import babel
from babel.core import get_global, parse_locale

from explicitate.core.errors import InputError

_ENGLISH = babel.Locale("en")


@dataclass(frozen=True, slots=True)
class Locale:
    """A language (ISO 639), and perhaps a region (ISO 3166)."""

    language: str
    region: str | None = None

    @classmethod
    def parse(cls, tag: str) -> Self:
        """Read a tag such as `fr`, `en-US` or `pt_br`."""
        try:
            language, region, *_ = parse_locale(tag.strip().replace("-", "_"))
        except ValueError:
            language, region = "", None
        language = get_global("language_aliases").get(language, language).partition("_")[0]
        if language not in _ENGLISH.languages or language in {"und", "mul", "zxx"}:
            raise InputError(f"unknown language {tag!r}: use a code such as fr or en-US")
        region = region and get_global("territory_aliases").get(region, [region])[0]
        if region is not None and region not in _ENGLISH.territories:
            raise InputError(f"unknown region in {tag!r}: use a locale such as en-US or de-AT")
        return cls(language, region)

    def __str__(self) -> str:
        return f"{self.language}-{self.region}" if self.region else self.language

    @property
    def language_name(self) -> str:
        """The language's name in English, for prompts and messages."""
        return str(_ENGLISH.languages[self.language])

    @property
    def country(self) -> str | None:
        """The region, or else the one where the language is most at home."""
        if self.region and self.region.isalpha():
            return self.region
        return parse_locale(get_global("likely_subtags").get(self.language, self.language))[1]

    @property
    def countries(self) -> frozenset[str]:
        """The region if there is one, or else every country that lives in this language."""
        if self.region and self.region.isalpha():
            return frozenset({self.region})
        return _countries_speaking(self.language)


@dataclass(frozen=True, slots=True)
class Audience:
    """The translation's readers: where they live, and optionally who they are."""

    locale: Locale
    profile: str | None = None

    @classmethod
    def parse(cls, tag: str, profile: str | None = None) -> Self:
        return cls(Locale.parse(tag), profile)

    @property
    def language(self) -> str:
        return self.locale.language

    def __str__(self) -> str:
        """The readers in English words, for prompts."""
        country = self.locale.country
        where = f" ({country_name(country, 'en')})" if country else ""
        return f"{self.profile or 'general readers'}{where}"


def country_name(code: str, language: str) -> str:
    """A country's name in a language, or in English where CLDR lacks that language."""
    locale = babel.Locale(language) if babel.localedata.exists(language) else _ENGLISH
    return str(locale.territories.get(code, code))


@cache
def _countries_speaking(language: str) -> frozenset[str]:
    return frozenset(
        country
        for country, languages in get_global("territory_languages").items()
        for tag, use in languages.items()
        if tag.partition("_")[0] == language
        and use["official_status"] in {"official", "de_facto_official"}
        and use["population_percent"] >= 20
    )
