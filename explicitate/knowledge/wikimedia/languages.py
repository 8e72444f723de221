"""Language codes, and what Wikimedia calls them."""

import re
from collections.abc import Iterable

from explicitate.core.errors import InputError

_CODE = re.compile("[a-z]{2,3}")
_TERM_CODES = {"fil": "tl", "no": "nb"}
_EDITIONS = {
    "bho": "bh",
    "fil": "tl",
    "gsw": "als",
    "lzh": "zh-classical",
    "nan": "zh-min-nan",
    "nb": "no",
    "yue": "zh-yue",
}
# Their site ids end in "wiki", as those of the Wikipedias do.
_OTHER_PROJECTS = {
    "abstractwiki",
    "commonswiki",
    "foundationwiki",
    "incubatorwiki",
    "mediawikiwiki",
    "metawiki",
    "outreachwiki",
    "sourceswiki",
    "specieswiki",
    "wikidatawiki",
    "wikifunctionswiki",
    "wikimaniawiki",
}


def checked(language: str) -> str:
    """The code itself, once it is known to be safe in a host name or a query."""
    if not _CODE.fullmatch(language):
        raise InputError(f"unknown language {language!r}: use a code such as fr")
    return language


def with_defaults(languages: Iterable[str]) -> list[str]:
    """These languages, `mul`, which holds the default label, and `en`, the last resort."""
    return sorted({*map(checked, languages), "mul", "en"})


def term_code(language: str) -> str:
    """The code under which Wikidata files labels, aliases and descriptions."""
    return _TERM_CODES.get(language, language)


def edition(language: str) -> str:
    """The subdomain of the language's Wikipedia."""
    return _EDITIONS.get(language, language)


def site(language: str) -> str:
    """Wikidata's id for the language's Wikipedia."""
    return edition(language).replace("-", "_") + "wiki"


def editions(sites: Iterable[str]) -> list[str]:
    """The subdomains of those of these sites that are Wikipedias."""
    return [
        site.removesuffix("wiki").replace("_", "-")
        for site in sites
        if site.endswith("wiki") and site not in _OTHER_PROJECTS
    ]
