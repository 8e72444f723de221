"""The places where a translation says what its source does not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from explicitate.core.pair import Pair
from explicitate.core.segment import Span
from explicitate.detection.aligned import AlignedPair, align_pairs
from explicitate.languages.words import Word
from explicitate.llm.encoder import Encoder
from explicitate.tools.align import Aligner
from explicitate.tools.spot import Mention, find_names

_CLOSERS = {"(": ")", "[": "]", "（": "）"}
_BREAKS = {";", ":", ".", "!", "?"}
_LONGEST_ASIDE = 40
_SHORT_ASIDE = 2
# Han et al. pair added words with a name that is up to this many tokens away.
_REACH = 3
_WIDEST_GAP = 12


@dataclass(frozen=True, eq=False)
class Addition:
    """A stretch of the translation that the source lacks. Most are mere rewording."""

    aligned: AlignedPair
    places: range
    is_aside: bool = False
    """Whether it fills a pair of brackets, which it then includes."""

    @property
    def words(self) -> list[Word]:
        return self.aligned.target[self.places.start : self.places.stop]

    @cached_property
    def content(self) -> list[Word]:
        return [self.aligned.target[j] for j in self.places if j in self.aligned.content]

    @property
    def span(self) -> Span:
        return Span(self.words[0].start, self.words[-1].end)

    @property
    def text(self) -> str:
        return self.span.of(self.aligned.pair.translation)

    @property
    def before(self) -> Word:
        return self._word(self.places.start - 1)

    @property
    def after(self) -> Word:
        return self._word(self.places.stop)

    @cached_property
    def anchor(self) -> int | None:
        """The nearest word of a name that the source has too, with no other content between."""
        text, first, last = self.aligned, self.places[0], self.places[-1]
        for step in range(1, _REACH + 1):
            sides = [(first - step, range(first - step + 1, first))]
            sides += [] if self.is_aside else [(last + step, range(last + 1, last + step))]
            for at, between in sides:
                is_name = at in text.names and at in text.content and not text.is_new[at]
                apart = (j in text.content or text.target[j].text in _BREAKS for j in between)
                if is_name and not any(apart):
                    return at
        return None

    @property
    def name(self) -> Mention | None:
        """The name that it stands beside or within."""
        return None if self.anchor is None else self.aligned.names[self.anchor]

    @cached_property
    def gap(self) -> tuple[int, int]:
        """The source's words that are linked to its neighbours on the left and on the right."""
        origins, first, stop = self.aligned.origins, self.places.start, self.places.stop
        left = (origins[j][-1] for j in range(first - 1, first - _WIDEST_GAP, -1) if j in origins)
        right = (origins[j][0] for j in range(stop, stop + _WIDEST_GAP) if j in origins)
        return next(left, -1), next(right, len(self.aligned.source))

    @cached_property
    def replaced(self) -> list[Word]:
        """The source's unrendered words that stand where this does."""
        left, right = self.gap
        is_in_order = 0 < right - left <= _WIDEST_GAP
        near = range(left + 1, right) if is_in_order else sorted({left + 1, right - 1})
        return [self.aligned.source[i] for i in near if i in self.aligned.lost]

    @property
    def replaced_share(self) -> float:
        """Near 1 for a rewording, which the aligner has missed; 0 for an insertion."""
        return min(len(self.replaced) / len(self.content), 1.5)

    @property
    def acronym(self) -> str | None:
        """The source's acronym that this stands for."""
        return next((word.text for word in self.replaced if word in self.aligned.acronyms), None)

    @property
    def is_clausal(self) -> bool:
        """Whether it has a verb or an adverb, as far as the language's grammar can tell."""
        grammar = self.aligned.lang.grammar
        tests = (self.aligned.lang.is_verb, grammar.is_adverb, grammar.is_participle)
        has_form = any(test(word.text) for word in self.words for test in tests)
        return has_form or any(word.lower in grammar.auxiliaries for word in self.words)

    @property
    def is_conversion(self) -> bool:
        return not self.aligned.converted.isdisjoint(self.places)

    @property
    def is_beside_quantity(self) -> bool:
        near = range(self.places.start - 1, self.places.stop + 2)
        return any(j in self.aligned.quantities for j in near)

    def _word(self, at: int) -> Word:
        return self.aligned.target[at] if 0 <= at < len(self.aligned.target) else Word("", 0, 0)


def align_and_spot(pairs: Sequence[Pair], aligner: Aligner, encoder: Encoder) -> list[AlignedPair]:
    """Names matter only beside additions, so the encoder reads no translation that has none."""
    aligned = align_pairs(pairs, aligner)
    texts = [text.pair.translation if find_additions(text) else "" for text in aligned]
    names = find_names(texts, encoder)
    return [replace(text, mentions=own) for text, own in zip(aligned, names, strict=True)]


def find_additions(text: AlignedPair) -> list[Addition]:
    """New asides, converted quantities and runs of unaligned words: in order, and apart."""
    found = [Addition(text, places, is_aside=True) for places in _new_asides(text)]
    taken = {j for aside in found for j in aside.places}
    for _, words in groupby(sorted(text.converted - taken), text.quantities.get):
        places = list(words)
        found.append(Addition(text, range(places[0], places[-1] + 1)))
    taken |= text.converted

    def is_added(j: int) -> bool:
        return text.is_new[j] and j not in taken and text.target[j].text not in _BREAKS

    for is_run, run in groupby(range(len(text.target)), is_added):
        if is_run and (content := [j for j in run if j in text.content]):
            found.append(Addition(text, range(content[0], content[-1] + 1)))
    return sorted((one for one in found if one.content), key=lambda one: one.places.start)


def _new_asides(text: AlignedPair) -> Iterator[range]:
    bracketed = {i for places in _brackets(text.source) for i in places}
    for places in _brackets(text.target):
        inside = [j for j in places if j in text.content]
        kept = [j for j in inside if not text.is_new[j]]
        is_carried_over = any(i in bracketed for j in kept for i in text.origins.get(j, []))
        # In "Fernweh (wanderlust)", the aligner may link either half to the source.
        is_double = len(inside) <= _SHORT_ASIDE or text.is_new[max(places.start - 1, 0)]
        if not is_carried_over and (is_double or 2 * len(kept) <= len(inside)):
            yield places


def _brackets(words: Sequence[Word]) -> Iterator[range]:
    end = 0
    for start, word in enumerate(words):
        if start >= end and (closer := _CLOSERS.get(word.text)):
            ahead = [word.text for word in words[start : start + _LONGEST_ASIDE]]
            if closer in ahead:
                end = start + ahead.index(closer) + 1
                yield range(start, end)
