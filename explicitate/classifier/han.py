"""Han et al.'s filter (arXiv 2312.01308): an unaligned word near a culturally distant name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from explicitate.classifier.nulls import Aligned
from explicitate.core.locale import Locale
from explicitate.core.segment import Span
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Name
from explicitate.llm.encoder import Encoder
from explicitate.tools.distance import Distance, measure_distance
from explicitate.tools.search import Sense, look_up
from explicitate.tools.spot import Mention, find_names

_NEAR = 3
"""Fewer tokens than this stand between the word and the name."""


@dataclass(eq=False, slots=True)
class Neighbourhood:
    """A name, and the unaligned words in and around it."""

    item: Aligned
    name: str
    source_name: str
    spans: list[Span]
    sense: Sense | None = None
    is_distant: bool = False

    @property
    def locales(self) -> tuple[Locale, Locale]:
        return self.item.pair.audience, self.item.pair.source_locale


def neighbourhoods(items: Sequence[Aligned], encoder: Encoder) -> list[list[Neighbourhood]]:
    """Each item's. The encoder reads only the translations that have a word to place."""
    texts = [item.pair.translation if _content(item) else "" for item in items]
    found = zip(items, find_names(texts, encoder), strict=True)
    return [list(_around(mentions, item)) for item, mentions in found]


def _content(item: Aligned) -> set[int]:
    """Articles and prepositions are seldom aligned, so it takes a word outside the stop list."""
    return {j for j in item.nulls if item.target[j].lower not in item.lang.stop_words}


def _around(mentions: Sequence[Mention], item: Aligned) -> Iterator[Neighbourhood]:
    content, runs = _content(item), list(item.runs(item.nulls))
    for mention in mentions:
        own = item.within(mention.span)
        near = content.intersection(range(own.start - _NEAR, own.stop + _NEAR))
        origins = [item.source[i] for i, j in sorted(item.links) if j in own]
        # If the source lacks the name, nothing here explains it.
        if near and origins:
            spans = [run for run in runs if near.intersection(item.within(run))]
            spelling = item.pair.source[origins[0].start : origins[-1].end]
            yield Neighbourhood(item, mention.text, spelling, spans)


def measure(names: Sequence[Neighbourhood], knowledge: KnowledgeBase) -> None:
    """Link each name to its likeliest sense, and tell whether that is distant."""
    if knowledge.wikimedia:
        wanted = {Name(found.name, found.item.pair.audience.language) for found in names}
        knowledge.fetch(wanted, {locale.language for found in names for locale in found.locales})
    ids: dict[Locale, set[str]] = defaultdict(set)
    for found in names:
        senses = look_up(knowledge, [found.name, found.source_name], *found.locales)
        if senses:
            found.sense = senses[0]
            for readers in found.locales:
                ids[readers].add(found.sense.entity.id)
    hops = knowledge.hops(ids)
    for found in names:
        distance = measure_distance(
            found.name, *found.locales, found.sense, source_name=found.source_name, hops=hops
        )
        # Else "Sunday" would be distant just because "dimanche" is the commoner word.
        is_country = bool(found.sense and found.sense.entity.country_code)
        is_common = is_country or found.item.lang.is_common_name(found.name)
        found.is_distant = is_distant(distance) and not is_common


def is_distant(distance: Distance) -> bool:
    """The paper's test on hops, with a threshold of 0. Without hops, word frequency stands in."""
    audience, source = distance.audience, distance.source
    if audience.hops is not None and source.hops is not None:
        return audience.hops > source.hops
    return distance.gap > 0 or not audience.zipf
