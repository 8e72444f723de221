"""Why a name is taken to be unfamiliar, in words for a translator."""

from collections.abc import Iterator

from explicitate.core.locale import Locale
from explicitate.tools.distance import Distance

_TIES = {0: "a direct tie", 1: "a direct tie", 2: "an indirect tie", 3: "an indirect tie"}
"""By hops. Any more are a remote tie, or none."""


def unfamiliar(distance: Distance, audience: Locale, source: Locale | None) -> str:
    """The verdict and, after a colon, each signal that was measured."""
    sides = {audience.language_name: distance.audience}
    if source:
        sides.setdefault(source.language_name, distance.source)
    rates = [_rate(s.zipf, name, distance) for name, s in sides.items() if s.zipf is not None]
    facts = [f"the name occurs {', and '.join(rates)}"] if rates else []
    if ties := list(_ties(distance)):
        facts.append(f"it has {', and '.join(ties)}")
    if distance.editions is not None:
        facts.append(f"Wikipedia covers it in {_count(distance.editions, 'language')}")
    for name, side in sides.items():
        if side.article_bytes is not None:
            facts.append(f"its {name} article is {_count(side.article_bytes, 'byte')} long")
        if side.incoming_links is not None:
            facts.append(f"the {name} Wikipedia has {_count(side.incoming_links, 'link')} to it")
    verdict = f"Unfamiliar to {audience} readers"
    return f"{verdict}: {'; '.join(facts)}." if facts else f"{verdict}."


def _rate(zipf: float, language_name: str, distance: Distance) -> str:
    """Zipf is the logarithm of the count in a billion words, and 0 for a word that is unlisted."""
    if zipf == 0:
        return f"hardly ever in {language_name}"
    words = float(f"{10 ** (9 - zipf):.1g}")
    amount = f"{words / 1e6:,.0f} million" if words >= 1e6 else f"{words:,.0f}"
    hedge = "about" if distance.is_one_word else "at most"
    return f"{hedge} once in {amount} {language_name} words"


def _ties(distance: Distance) -> Iterator[str]:
    for whose, side in (("the readers'", distance.audience), ("the source's", distance.source)):
        if side.hops is not None:
            yield f"{_TIES.get(side.hops, 'no close tie')} to {whose} country"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
