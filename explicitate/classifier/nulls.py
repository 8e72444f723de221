"""Null alignments: the words of a translation that render nothing in its source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from explicitate.classifier.compounds import split_compounds
from explicitate.core.locale import Locale
from explicitate.core.pair import Pair
from explicitate.core.segment import Span
from explicitate.detection.aligned import AlignedPair
from explicitate.languages import language
from explicitate.languages.words import Word, split_words
from explicitate.tools.align import Aligner


class Aligned(AlignedPair):
    @cached_property
    def nulls(self) -> list[int]:
        """The places in `target` of the unaligned words, punctuation aside."""
        linked = {j for _, j in self.links}
        return [j for j, w in enumerate(self.target) if j not in linked and not w.is_punctuation]

    def runs(self, places: Iterable[int]) -> Iterator[Span]:
        """Ascending places in `target` as spans, with neighbours joined."""
        for _, group in groupby(enumerate(places), lambda item: item[1] - item[0]):
            run = [self.target[place] for _, place in group]
            yield Span(run[0].start, run[-1].end)


def align(pairs: Sequence[Pair], aligners: Sequence[Aligner]) -> list[Aligned]:
    """A link from any aligner counts, so a word is unaligned only if all of them say so."""
    aligned = [Aligned(pair, *_words(pair), set()) for pair in pairs]
    directions = defaultdict(list)
    for item in aligned:
        directions[item.pair.source_locale.language, item.pair.audience.language].append(item)
    for items in directions.values():
        texts = [([w.text for w in item.source], [w.text for w in item.target]) for item in items]
        for aligner in aligners:
            for item, links in zip(items, aligner.align(texts), strict=True):
                item.links.update(links)
    return aligned


def _words(pair: Pair) -> tuple[list[Word], list[Word]]:
    source = _tokens(pair.source, pair.source_locale)
    target = _tokens(pair.translation, pair.audience)
    # A word that both sides spell alike is a name, such as Goldberg, and no compound.
    shared = {word.text for word in source} & {word.text for word in target}
    if pair.source_locale.language == "de":
        source = list(split_compounds(source, shared))
    if pair.audience.language == "de":
        target = list(split_compounds(target, shared))
    return source, target


def _tokens(text: str, locale: Locale) -> list[Word]:
    # Outside a memory zone, spaCy keeps every word that it has ever seen.
    with language(locale.language).nlp.memory_zone():
        return split_words(text, locale.language)
