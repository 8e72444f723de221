"""Whether pasted text is a translation, its source, or both."""

import re
from itertools import groupby

from explicitate.core.locale import Audience, Locale
from explicitate.core.segment import Segment
from explicitate.languages.identification import language_of

_SOURCE = r"source(?: text)?|original|src"
LABEL = re.compile(
    rf"^[ \t]*(?:({_SOURCE})|translation|target|tgt|(?-i:EN|FR|DE|ES|IT|PT|PL))[ \t]*:\s*",
    re.IGNORECASE | re.MULTILINE,
)


def pasted(text: str, audience: Audience, origin: Locale | None) -> Segment:
    """Text in another language than the readers' is the source."""
    expected = [audience.language, *([origin.language] if origin else [])]
    source, translation = _sides(text, expected)
    if source:
        code = language_of(source, expected[::-1])
        origin = origin if origin and origin.language == code else Locale(code)
    return Segment(translation, audience, source, origin)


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
