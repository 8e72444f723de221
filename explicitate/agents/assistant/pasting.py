"""Whether pasted text is a translation, its source, or both."""

import re
from functools import cache
from itertools import groupby
from statistics import fmean

import wordfreq

from explicitate.core.locale import Audience, Locale
from explicitate.core.segment import Segment

_SOURCE = r"source(?: text)?|original|src"
LABEL = re.compile(
    rf"^[ \t]*(?:({_SOURCE})|translation|target|tgt|(?-i:EN|FR|DE|ES|IT|PT|PL))[ \t]*:\s*",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_WORDS = 60
# Their lists need further packages, but their scripts give them away.
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}
_PLAINLY_ITS_OWN = 5.2
_MARGIN = 0.7


def pasted(text: str, audience: Audience, origin: Locale | None) -> Segment:
    """Text in another language than the readers' is the source."""
    expected = [audience.language, *([origin.language] if origin else [])]
    source, translation = _sides(text, expected)
    if source:
        code = language_of(source, expected[::-1])
        origin = origin if origin and origin.language == code else Locale(code)
    return Segment(translation, audience, source, origin)


def language_of(text: str, expected: list[str]) -> str:
    """The language in which its words are commonest. The first `expected` one wins a close call."""
    for code, script in _SCRIPTS.items():
        if 5 * len(re.findall(script, text)) > len(text):
            return code
    words = _WORD.findall(text)
    # Names show where a text is from, not what it is written in.
    plain = words[:1] + [word for word in words[1:] if not word.istitle()]
    words = (plain if len(plain) > 1 else words)[:_SAMPLE_WORDS]

    def score(code: str) -> float:
        if code not in _listed() or not words:
            return 0
        return fmean(wordfreq.zipf_frequency(word, code, "small") for word in words)

    if expected[0] not in {*_listed(), *_SCRIPTS} and score("en") < _PLAINLY_ITS_OWN:
        return expected[0]  # It has no list to tell it by.
    if score(expected[0]) >= _PLAINLY_ITS_OWN + _MARGIN:
        return expected[0]  # The other lists need not be loaded.
    candidates = [*expected, *sorted(_listed())]
    return max(candidates, key=lambda code: score(code) + _MARGIN * (code in expected))


def _sides(text: str, expected: list[str]) -> tuple[str, str]:
    """The source and the translation, either of which may be empty."""
    labels = list(LABEL.finditer(text))
    if len(labels) == 2 and labels[0].start() == 0:
        first, second = text[labels[0].end() : labels[1].start()].strip(), text[labels[1].end() :]
        is_reversed = labels[1][1] or (
            not labels[0][1] and language_of(second, expected) != expected[0]
        )
        return (second, first) if is_reversed else (first, second)
    if len(labels) == 1 and labels[0].start() == 0:
        text = text[labels[0].end() :]
    lines = re.findall(r"[^\n]+\n*", text)
    blocks = [
        (is_theirs, "".join(block).strip())
        for is_theirs, block in groupby(lines, lambda s: language_of(s, expected) == expected[0])
    ]
    # A title or a motto in another language is much shorter than the text that it stands by.
    if len(blocks) == 2 and max(sizes := [len(block) for _, block in blocks]) < 1.6 * min(sizes):
        return dict(blocks)[False], dict(blocks)[True]
    return ("", text) if language_of(text, expected) == expected[0] else (text, "")


@cache
def _listed() -> frozenset[str]:
    return frozenset(wordfreq.available_languages("small")) - set(_SCRIPTS)
