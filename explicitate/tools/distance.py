"""How far an entity is from the audience, and from the source's readers."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from explicitate.core.locale import Locale
from explicitate.languages import language
from explicitate.tools.search import Sense

_FAR = 4


@dataclass(frozen=True, slots=True)
class Standing:
    """An entity's standing with one group of readers. `None` is unknown, not zero."""

    zipf: float | None = None
    """The name's frequency in their language: 3 is once in a million words."""
    hops: int | None = None
    """Links in Wikidata to one of their countries; 4 stands for any more than 3."""
    article_bytes: int | None = None
    incoming_links: int | None = None


@dataclass(frozen=True, slots=True)
class Distance:
    audience: Standing
    source: Standing = Standing()
    editions: int | None = None
    is_one_word: bool = True
    """Only then is `zipf` the name's own frequency, and not just a bound on it."""

    @property
    def gap(self) -> float:
        """How much more often the source's readers meet the name, in powers of ten."""
        if self.audience.zipf is None or self.source.zipf is None:
            return 0
        return self.source.zipf - self.audience.zipf

    def __str__(self) -> str:
        def both(signal: str) -> str | None:
            here, there = getattr(self.audience, signal), getattr(self.source, signal)
            versus = "" if there is None else f" (source {there:g})"
            return None if here is None else f"{signal.replace('_', ' ')} {here:g}{versus}"

        signals = [both(signal) for signal in ("zipf", "hops", "article_bytes", "incoming_links")]
        editions = None if self.editions is None else f"{self.editions} Wikipedia editions"
        return ", ".join(filter(None, [*signals, editions])) or "no signals"


def measure_distance(
    name: str,
    audience: Locale,
    source: Locale | None = None,
    sense: Sense | None = None,
    *,
    source_name: str | None = None,
    hops: Mapping[Locale, Mapping[str, int]] | None = None,
) -> Distance:
    """Without a sense, only the name's frequencies are measured.

    `hops` holds graph distances by readers and entity; otherwise the entity's countries tell.
    """

    def standing(spelling: str, readers: Locale) -> Standing:
        zipf = _zipf(spelling, readers.language)
        if sense is None:
            return Standing(zipf)
        entity = sense.entity
        steps = (hops or {}).get(readers, {}).get(entity.id)
        if sense.countries & readers.countries:
            steps = 1
        elif sense.countries:
            # One link may be a birthplace; the entity's own country is surer.
            steps = max(steps or _FAR, 2)
        code = readers.language
        return Standing(
            zipf, steps, entity.article_bytes.get(code), entity.incoming_links.get(code)
        )

    return Distance(
        standing(name, audience),
        standing(source_name or name, source) if source else Standing(),
        sense.entity.sitelinks if sense else None,
        is_one_word=name.isalpha(),
    )


def _zipf(name: str, code: str) -> float | None:
    """Readers who know Krakow know Kraków."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    known = [zipf for s in {name, bare} if (zipf := language(code).zipf(s)) is not None]
    return max(known, default=None)
