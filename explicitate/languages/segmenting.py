"""Where words begin and end, in a script that does not show it."""

import math
from collections.abc import Mapping
from functools import cache

import wordfreq

from explicitate.core.segment import Span
from explicitate.llm.encoder import UNSPACED

_REACH = 4
_UNLISTED, _TERM = 1e-9, 1e-5
"""Frequencies: of a character that is no word, and the least for a term that someone has named."""


def is_word(text: str, span: Span, language_code: str) -> bool:
    """Whether the likeliest division into words has an edge at both ends of a span."""
    if not UNSPACED.search(span.of(text)) or not (frequencies := _frequencies(language_code)):
        return True
    before = text[max(span.start - _REACH, 0) : span.start]
    after = text[span.end : span.end + _REACH]
    own = math.log(max(frequencies.get(span.of(text), 0), _TERM))
    apart = _likelihood(before, frequencies) + own + _likelihood(after, frequencies)
    together = _likelihood(before + span.of(text) + after, frequencies)
    return apart >= together or math.isclose(apart, together)


def _likelihood(text: str, frequencies: Mapping[str, float]) -> float:
    """The log-probability of its best division, word by word."""
    best = [0.0]
    for end in range(1, len(text) + 1):
        words = ((at, text[at:end]) for at in range(max(end - 2 * _REACH, 0), end))
        odds = ((at, frequencies.get(word, _UNLISTED ** len(word))) for at, word in words)
        best.append(max(best[at] + math.log(frequency) for at, frequency in odds))
    return best[-1]


@cache
def _frequencies(code: str) -> Mapping[str, float]:
    is_listed = code in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(code, "small") if is_listed else {}
