"""Which language a text is in, by its script and by how common its words are."""

import re
from collections.abc import Sequence
from functools import cache
from statistics import fmean

import wordfreq

_WORD = re.compile(r"[^\W\d_]+")
_QUOTATION = re.compile(r'"[^"]*+"|“[^“”]*+”|„[^„“”]*+[“”]|«[^«»]*+»|\([^()]*+\)')
_SAMPLE_WORDS = 60
# Their lists need further packages, but their scripts give them away.
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}
_PLAINLY_ITS_OWN = 5.2
_MARGIN = 0.7
_FEWEST_WORDS = 4
_FLUENT = 4.3
_WIDE_MARGIN = 1.5


def language_of(text: str, expected: list[str]) -> str:
    """The language in which its words are commonest. The first `expected` one wins a close call."""
    if code := _by_script(text):
        return code
    words = _words(text)
    if expected[0] not in {*_listed(), *_SCRIPTS} and _score(words, "en") < _PLAINLY_ITS_OWN:
        return expected[0]  # It has no list to tell it by.
    if _score(words, expected[0]) >= _PLAINLY_ITS_OWN + _MARGIN:
        return expected[0]  # The other lists need not be loaded.
    candidates = [*expected, *sorted(_listed())]
    return max(candidates, key=lambda code: _score(words, code) + _MARGIN * (code in expected))


def is_plainly_not(text: str, language: str, likely: str | None = None) -> bool:
    """Whether the text, quotations apart, is in another language: maybe the `likely` one."""
    unquoted = _QUOTATION.sub(" ", text)
    text = unquoted if _WORD.search(unquoted) else text
    if language in _SCRIPTS:
        if re.search("|".join(_SCRIPTS.values()), text):
            return False
    elif _by_script(text, share=0.6):
        return len(text) > 2 * _FEWEST_WORDS
    words = _words(text)
    if sum(not word.istitle() for word in set(words)) < _FEWEST_WORDS - 1:
        return False
    if language not in {*_listed(), *_SCRIPTS}:  # A neighbour's list would claim it.
        return _score(words, "en") >= _PLAINLY_ITS_OWN + _MARGIN
    if (own := _score(words, language)) >= _FLUENT:
        return False
    others = dict.fromkeys([likely or "en", "en", *sorted(_listed())])
    return any(_score(words, code) >= max(own + _WIDE_MARGIN, _FLUENT) for code in others)


def _by_script(text: str, share: float = 0.2) -> str | None:
    found = (
        c for c, script in _SCRIPTS.items() if len(re.findall(script, text)) > share * len(text)
    )
    return next(found, None)


def _words(text: str) -> list[str]:
    """Names show where a text is from, not what it is written in."""
    words = _WORD.findall(text)
    plain = words[:1] + [word for word in words[1:] if not word.istitle()]
    return (plain if len(plain) > 1 else words)[:_SAMPLE_WORDS]


def _score(words: Sequence[str], code: str) -> float:
    if code not in _listed() or not words:
        return 0
    return fmean(wordfreq.zipf_frequency(word, code, "small") for word in words)


@cache
def _listed() -> frozenset[str]:
    return frozenset(wordfreq.available_languages("small")) - set(_SCRIPTS)
