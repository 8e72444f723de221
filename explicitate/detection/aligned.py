"""A source and its translation, word against word."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from explicitate.core.pair import Pair
from explicitate.core.segment import Span
from explicitate.knowledge.entity import name_key
from explicitate.languages import Language, language
from explicitate.languages.words import Word, split_words
from explicitate.measurements import Quantity, find_quantities
from explicitate.measurements.quantity import MONEY
from explicitate.tools.align import Aligner, EmbeddingAligner, Links
from explicitate.tools.spot import Mention, is_acronym

_STEM = 4
_NUMERAL = re.compile(r"(?=[IVX])X{0,3}(IX|IV|V?I{0,3})(e|er|\.)?")
_UNSPECIFIC_UNITS = {"degree", MONEY}


@dataclass(frozen=True, eq=False)
class AlignedPair:
    """Words are known by their places in `source` and `target`."""

    pair: Pair
    source: list[Word]
    target: list[Word]
    links: Links
    encoder: str | None = None
    """The model that aligned them, if it gives vectors."""
    vectors: NDArray[np.float16] = field(default_factory=lambda: np.empty((0, 0), np.float16))
    """Its unit vector for each word of the translation."""
    mentions: Sequence[Mention] = ()
    """The translation's names, once they have been spotted."""

    @property
    def lang(self) -> Language:
        return language(self.pair.audience.language)

    @property
    def source_lang(self) -> Language:
        return language(self.pair.source_locale.language)

    @cached_property
    def acronyms(self) -> frozenset[Word]:
        """The source's. A headline in capitals has none that can be told."""
        return frozenset(() if self.pair.source.isupper() else filter(is_short_form, self.source))

    @cached_property
    def origins(self) -> dict[int, list[int]]:
        """The source's words for each word that renders any. None renders an acronym in full."""
        kept = sorted(
            (j, i)
            for i, j in self.links
            if self.source[i] not in self.acronyms or self.target[j].text[:2].isupper()
        )
        return {j: [i for _, i in links] for j, links in groupby(kept, lambda link: link[0])}

    @cached_property
    def lost(self) -> frozenset[int]:
        """The source's content words that nothing is linked to."""
        said = {i for i, word in enumerate(self.source) if is_content(word, self.source_lang)}
        return frozenset(said.difference(*self.origins.values()))

    @cached_property
    def is_new(self) -> list[bool]:
        """For each word of the translation, whether it has neither a link nor a lost cognate."""
        stems = Counter(stem(self.source[i]) for i in self.lost)
        new = [j not in self.origins for j in range(len(self.target))]
        for j, word in enumerate(self.target):
            if new[j] and stems[stem(word)] > 0:
                stems[stem(word)] -= 1
                new[j] = False
        return new

    @cached_property
    def content(self) -> frozenset[int]:
        return frozenset(j for j, word in enumerate(self.target) if is_content(word, self.lang))

    @cached_property
    def fidelity(self) -> float:
        """The share of the source's content that is rendered: low if this is no translation."""
        said = sum(is_content(word, self.source_lang) for word in self.source)
        return 1 - len(self.lost) / said if said else 0

    @cached_property
    def source_stems(self) -> frozenset[str]:
        return frozenset(map(stem, self.source))

    @cached_property
    def names(self) -> dict[int, Mention]:
        """The name that each word of the translation is a part of, if any."""
        return {j: mention for mention in self.mentions for j in self.within(mention.span)}

    @cached_property
    def quantities(self) -> dict[int, Quantity]:
        """The quantity that each word of the translation is a part of, if any."""
        found = find_quantities(self.pair.translation, self.pair.audience)
        return {j: quantity for quantity in found for j in self.within(quantity.span)}

    @cached_property
    def source_quantities(self) -> list[Quantity]:
        return find_quantities(self.pair.source, self.pair.source_locale)

    @cached_property
    def converted(self) -> frozenset[int]:
        """The words of quantities that the source gives in another unit."""
        units = {quantity.unit for quantity in self.source_quantities}
        kinds = {quantity.kind for quantity in self.source_quantities}
        values = {(quantity.kind, quantity.values) for quantity in self.source_quantities}
        return frozenset(
            j
            for j, q in self.quantities.items()
            if q.kind in kinds
            and (q.kind, q.values) not in values
            and (q.unit not in units or q.unit in _UNSPECIFIC_UNITS)
        )

    def within(self, span: Span) -> range:
        first = bisect_right(self.target, span.start, key=lambda word: word.end)
        return range(first, bisect_left(self.target, span.end, key=lambda word: word.start))

    def source_of(self, places: range) -> list[int]:
        return sorted({i for j in places for i in self.origins.get(j, [])})


Align = Callable[[Sequence[Pair]], list[AlignedPair]]


def align_pairs(pairs: Sequence[Pair], aligner: Aligner) -> list[AlignedPair]:
    sources = [split_words(pair.source, pair.source_locale.language) for pair in pairs]
    targets = [split_words(pair.translation, pair.audience.language) for pair in pairs]
    spelt = [
        ([w.text for w in s], [w.text for w in t]) for s, t in zip(sources, targets, strict=True)
    ]
    if not isinstance(aligner, EmbeddingAligner):
        return list(map(AlignedPair, pairs, sources, targets, aligner.align(spelt)))
    aligned = []
    sides = zip(pairs, sources, targets, aligner.align_subwords(spelt), strict=True)
    for pair, source, target, (origin, subwords, links) in sides:
        vectors = np.zeros((len(target), subwords.vectors.shape[1]), np.float32)
        np.add.at(vectors, subwords.words, subwords.vectors.numpy())
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        words = {(origin.words[i], subwords.words[j]) for i, j in links}
        aligned.append(
            AlignedPair(pair, source, target, words, aligner.name, vectors.astype(np.float16))
        )
    return aligned


def is_content(word: Word, lang: Language) -> bool:
    # Stop lists hold words such as "former", so only their shortest words are trusted.
    is_function = word.lower in lang.function_words or (
        len(word.text) < 3 and word.lower in lang.stop_words
    )
    return is_short_form(word) or not (is_function or word.is_punctuation)


def is_short_form(word: Word) -> bool:
    return is_acronym(word.text) and not _NUMERAL.fullmatch(word.text)


def stem(word: Word) -> str:
    return name_key(word.text)[:_STEM]
