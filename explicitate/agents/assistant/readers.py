"""From "Canadian schoolchildren" or "Brazilian Portuguese" to a locale and a profile."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import babel
from babel.core import get_global, parse_locale

from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale, country_name
from explicitate.knowledge.base import KnowledgeBase
from explicitate.languages import GRAMMARS, language
from explicitate.languages.grammar import words
from explicitate.languages.phrases import parse
from explicitate.tools.search import describe

_TAG = re.compile(r"\b[a-z]{2}[-_][A-Za-z]{2}\b(?!-)")
_SPEAKING = re.compile(r"(\w+)[- ]speak\w*|\b(?:speak\w*|reads?|in|into) (\w+)", re.IGNORECASE)
_NICKNAMES = {"brit": "GB", "briton": "GB", "aussie": "AU", "kiwi": "NZ"}
_NICKNAMES |= {"america": "US", "states": "US", "spaniard": "ES", "scot": "GB", "pole": "PL"}
_GENERIC = words("""
    reader readers readership audience audiences people public market general ordinary average
    adult adults based living live paper newspaper magazine edition publisher client
""")


class Wish(NamedTuple):
    """What a phrase says of the readers. `None` where it is silent."""

    language: str | None = None
    country: str | None = None
    profile: str | None = None


def as_readers(phrase: str, knowledge: KnowledgeBase) -> Wish:
    """Here "German" is a nationality, and "German-speaking" a language."""
    if tagged := _tagged(phrase):
        return tagged
    spoken = None
    for found in _SPEAKING.finditer(phrase):
        if code := _languages().get((found[1] or found[2]).lower()):
            spoken, phrase = code, phrase.replace(found[0], " ")
    countries, rest = _countries(phrase, knowledge)
    if len(countries) > 1 and not spoken:
        # In "French Canadians", the first is the language.
        spoken = _languages().get(phrase.split()[0].lower())
    is_telling = any(w not in _GENERIC | language("en").stop_words for w in map(str.lower, rest))
    profile = re.sub(r"(?: (?:in|from|the))+$", "", " ".join(rest)) if is_telling else None
    return Wish(spoken, countries[-1] if countries else None, profile)


def as_language(phrase: str, knowledge: KnowledgeBase) -> Wish:
    """Here "German" is a language, and "Austrian" a country."""
    if tagged := _tagged(phrase):
        return tagged
    parts = re.findall(r"[\w.]+", phrase)
    name = next((part for part in reversed(parts) if part.lower() in _languages()), "")
    countries, _ = _countries(" ".join(part for part in parts if part is not name), knowledge)
    return Wish(_languages().get(name.lower()), countries[-1] if countries else None)


def audience_for(wish: Wish, now: Audience, *, keeps_language: bool) -> Audience:
    """Readers abroad get their own language, unless the user's translation is in another."""
    code = wish.language or now.language
    is_abroad = wish.country and wish.country not in Locale(code).countries
    if wish.country and is_abroad and not (wish.language or keeps_language):
        code = own if (own := language_in(wish.country)) in GRAMMARS else code
    is_same = code == now.language
    region = wish.country or (now.locale.region if is_same else Locale(code).country)
    # "Actually, they are Canadian" leaves schoolchildren schoolchildren; "adults" does not.
    profile = wish.profile or (now.profile if wish.country or wish.language else None)
    return Audience(Locale(code, region), profile)


def language_in(country: str) -> str:
    return str(parse_locale(get_global("likely_subtags").get(f"und_{country}", "en"))[0])


def in_words(audience: Audience) -> str:
    locale = audience.locale
    where = f" in {country_name(locale.country, 'en')}" if locale.country else ""
    where = re.sub(r" in (?=United|Netherlands|Philippines)", " in the ", where)
    return f"{audience.profile or 'readers'}{where} ({locale})"


def _tagged(phrase: str) -> Wish | None:
    if tag := _TAG.search(phrase):
        with suppress(InputError):
            locale = Locale.parse(tag[0])
            return Wish(locale.language, locale.region)
    return None


def _countries(phrase: str, knowledge: KnowledgeBase) -> tuple[list[str], list[str]]:
    """The countries that a phrase names, in any way; and its other words."""
    countries, rest = [], []
    plain = re.sub(r"(?<=Africa)ns?\b|(?<=Zealand)ers?\b", "", phrase.title())
    for term in parse(plain, "en").terms:
        singular = term.text.removesuffix("s")
        codes = [term.key] if term.is_country else list(parse(singular, "en").countries)
        codes += filter(None, [_NICKNAMES.get(singular.lower()), _NICKNAMES.get(term.text.lower())])
        if not codes and term.is_content and term.text in phrase:
            places = sorted(knowledge.places(term.text), key=lambda place: -(place.population or 0))
            is_place = not language("en").is_common_word(term.text) or f"in {term.text}" in phrase
            codes = [
                c for s in describe(knowledge, places[:1], "en") for c in s.countries if is_place
            ]
        countries += codes[:1]
        rest += [] if codes else [term.text.lower()]
    return countries, rest


@cache
def _languages() -> dict[str, str]:
    names = babel.Locale("en").languages
    return {str(name).lower(): code for code, name in names.items() if len(code) == 2}
