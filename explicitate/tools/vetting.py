"""Whether a reply is a translation and nothing else, by its form. Its meaning is not judged."""

import re
import unicodedata
from statistics import fmean

from babel import localedata
from babel.core import get_global

from explicitate.languages import GRAMMARS, language

# What sets a remark off from a text. A model that is told to add nothing seldom adds one of these.
_DIVIDERS = [
    re.compile(pattern)
    for pattern in (
        r":(?!\d)",
        r"[(\[{<【]",
        r"[*`#]",
        r"\s[-–—/]\s|—",
        r"!",
        r"(?<!\b[^\W\d])[.!?][^\w\s]*(?!\S)|[。।]",  # A sentence's end, but not an initial's.
        r"\A\W*[\"“„«»「'‘]",
        r"(?i)translat",  # The prompt's own word.
    )
]
_DAMAGE = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_WORD = re.compile(r"[^\W\d_]{2,}")
# Ratios of lengths, which short texts may miss by `_SLACK` letters.
_SHORTEST, _LONGEST, _LONGEST_WITH_EXTRAS, _SLACK = 0.4, 2.0, 1.5, 15
_KNOWN_ZIPF = 2.5
_LONGEST_WORD = 30
_FOREIGN_MARGIN = 1.0


def has_extras(source: str, text: str) -> bool:
    """Whether it has a part that the source lacks, which may be a preamble or a note."""
    source, text = (unicodedata.normalize("NFKC", side) for side in (source, text))
    return any(len(mark.findall(text)) > len(mark.findall(source)) for mark in _DIVIDERS)


def is_plausible(source: str, text: str, source_code: str, code: str) -> bool:
    """Whether it has the source's shape and about its length, in words of the right language."""
    longest = _LONGEST_WITH_EXTRAS if has_extras(source, text) else _LONGEST
    is_answer = source.rstrip().endswith("?") and code in GRAMMARS and "?" not in text
    return (
        _SHORTEST * _length(source) - _SLACK <= _length(text) <= longest * _length(source) + _SLACK
        and _lines(text) <= _lines(source)
        and not is_answer
        and not _is_noise(source, text)
        and _is_in_language(source, text, source_code, code)
    )


def _length(text: str) -> float:
    """In letters. An ideograph says as much as four, and a syllable's sign as two."""
    return sum(
        1 if unicodedata.east_asian_width(c) != "W" else 4 if "\u3400" <= c <= "\u9fff" else 2
        for c in text
    )


def _lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.splitlines())


def _is_noise(source: str, text: str) -> bool:
    """Whether it has broken letters, no words, or the same few over and over."""
    if _DAMAGE.search(text) and not _DAMAGE.search(source):
        return True
    if len(_WORD.findall(source)) > 1 and not any(map(str.isalpha, text)):
        return True
    return _variety(text) < _variety(source) / 3


def _variety(text: str) -> float:
    words = text.lower().split()
    return len(set(words)) / max(len(words), 1)


def _is_in_language(source: str, text: str, source_code: str, code: str) -> bool:
    """By word frequencies. Where the language has none, only an echo or a wrong script shows."""
    # Names are rare in every language, and so may a single word be.
    words = [word for word in _WORD.findall(text) if word == word.lower() or text.isupper()]
    if len(words) < 2 and _length("".join(words)) <= _LONGEST_WORD:
        return True
    if not (here := _frequencies(words, code)):
        is_echo = text == source and source_code != code
        return not is_echo and (_is_written_in_latin(code) or not text.isascii())
    # By letters, as any two make a word.
    known = sum(len(word) for word, zipf in zip(words, here, strict=True) if zipf >= _KNOWN_ZIPF)
    if 3 * known < sum(map(len, words)):
        return False
    return fmean(_frequencies(words, source_code) or [0]) < fmean(here) + _FOREIGN_MARGIN


def _is_written_in_latin(code: str) -> bool:
    usual = get_global("likely_subtags").get(code, "_Latn")
    return "_Latn" in usual or localedata.exists(f"{code}_Latn")


def _frequencies(words: list[str], code: str) -> list[float]:
    return [zipf for word in words if (zipf := language(code).zipf(word)) is not None]
