"""Splitting German compounds by word frequency (Koehn and Knight, EACL 2003)."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import simplemma

from explicitate.languages import language
from explicitate.languages.words import Word

_SHORTEST_HEAD = 3
_SHORTEST_MODIFIER = 4
_LONGEST_WORD = 60
_LINKS = ("", "s", "es", "n", "en")
_EVERYDAY_ZIPF = 4.2
"""A word as common as this is learnt whole: "Freitag" is no free day."""
_HEAD_ZIPF = 3.3
_MODIFIER_ZIPF = 2.3


def split_compounds(words: Iterable[Word], keep: Collection[str] = ()) -> Iterator[Word]:
    """Each word as its parts, since a translator may have added just one: "Sambre-Fluss"."""
    for word in words:
        parts = list(re.finditer(r"[^-‐‑]+", word.text))
        if word.text in keep or not parts:
            yield word
            continue
        for part in parts:
            text, at = part[0], word.start + part.start()
            cuts = () if text in keep or not text.istitle() else _cuts(text)
            for start, end in pairwise((0, *cuts, len(text))):
                yield Word(text[start:end], at + start, at + end)


@lru_cache(maxsize=10_000)
def _cuts(word: str) -> tuple[int, ...]:
    """Where its parts meet. A split wins if they are, on average, commoner than the whole."""
    if not word.isalpha() or len(word) > _LONGEST_WORD or _zipf(word) >= _EVERYDAY_ZIPF:
        return ()
    best, cuts = _zipf(word), tuple[int, ...]()
    for cut in range(_SHORTEST_MODIFIER, len(word) - _SHORTEST_HEAD + 1):
        modifier, head = word[:cut], word[cut:]
        if _zipf(head) < _HEAD_ZIPF or not _is_noun(head):
            continue
        stems = {modifier.removesuffix(link) for link in _LINKS}
        zipf = max(_zipf(stem) for stem in stems if len(stem) >= _SHORTEST_MODIFIER)
        if zipf < _MODIFIER_ZIPF and not _cuts(modifier):
            continue
        if (mean := (zipf + _zipf(head)) / 2) > best:
            best, cuts = mean, (*_cuts(modifier), cut)
    return cuts


def _is_noun(word: str) -> bool:
    """German dictionaries capitalise nouns."""
    known = simplemma.is_known(word, "de") and word not in language("de").stop_words
    return known and simplemma.lemmatize(word.title(), "de").istitle()


def _zipf(word: str) -> float:
    return language("de").zipf(word) or 0
