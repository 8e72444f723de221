"""How far an entity is from the audience, and from the source's readers."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from explicitate.core.locale import Locale
from explicitate.languages import language
from explicitate.tools.search import Sense
from explicitate.tools.spot import is_acronym

_HOUSEHOLD_ZIPF = 4.2
_WELL_KNOWN_ZIPF = 3.6
_RARE_ZIPF = 2.4
_RARE_MARGIN = 0.55
_RARE_ACRONYM_ZIPF = 3.4
_ACRONYM_GAP = 0.5
_WIDE_GAP = 1.1
_HOUSEHOLD_EDITIONS = 200
_WELL_KNOWN_EDITIONS = 120
_FAR = 4


class Familiarity(StrEnum):
    FAMILIAR = "familiar"
    UNCLEAR = "unclear"
    DISTANT = "distant"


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
    is_acronym: bool = False
    leaning: float = 0
    """How much less than general readers these are taken to know, on the Zipf scale."""

    @property
    def familiarity(self) -> Familiarity:
        if self._is_household_word() or self._is_at_home():
            return Familiarity.FAMILIAR
        editions = (self.editions or 0) * 0.5**self.leaning
        if editions >= _HOUSEHOLD_EDITIONS:
            return Familiarity.FAMILIAR
        bar = _RARE_ZIPF + self.leaning + (_RARE_MARGIN if self.gap >= _WIDE_GAP else 0)
        if self.is_acronym and self.gap >= _ACRONYM_GAP:
            # Its count includes every other meaning that the letters have for these readers.
            bar = _RARE_ACRONYM_ZIPF + self.leaning
        is_rare = self.audience.zipf is not None and self.audience.zipf < bar
        if is_rare and editions < _WELL_KNOWN_EDITIONS:
            return Familiarity.DISTANT
        return Familiarity.UNCLEAR

    @property
    def gap(self) -> float:
        """How much more often the source's readers meet the name, in powers of ten."""
        if self.audience.zipf is None or self.source.zipf is None:
            return 0
        return self.source.zipf - self.audience.zipf

    def _is_household_word(self) -> bool:
        zipf = (self.audience.zipf or 0) - self.leaning
        if self.is_acronym:
            # Its letters may spell a word, or a different acronym in each language.
            return zipf >= _HOUSEHOLD_ZIPF and self.gap < 0.4
        # A name that matters far more at its home must be commoner here to count as known.
        bar = min(_WELL_KNOWN_ZIPF + max(self.gap, 0) / 4, _HOUSEHOLD_ZIPF)
        return self.is_one_word and zipf >= bar

    def _is_at_home(self) -> bool:
        """Whether it belongs to the audience's country, and no more to the source's."""
        hops = self.audience.hops
        return hops is not None and hops <= 1 and hops <= (self.source.hops or _FAR)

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
    leaning: float = 0,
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
        is_acronym=is_acronym(name),
        leaning=leaning,
    )


def _zipf(name: str, code: str) -> float | None:
    """Readers who know Krakow know Kraków."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    known = [zipf for s in {name, bare} if (zipf := language(code).zipf(s)) is not None]
    return max(known, default=None)
