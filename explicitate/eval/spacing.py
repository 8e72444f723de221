"""Tokenised corpora as running text, which is what the systems get from users."""

import re
from collections.abc import Iterable

from explicitate.core.segment import Span

_THAI_MARKS = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e"
_JOINERS = f"[{_THAI_MARKS}\u066b\u200c]"
# Each rule only removes spaces, so a position is known by the other characters before it.
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r" ([,.;:!?%)\]،؛؟])", r"\1"),
        (r"([(\[¿¡„]) ", r"\1"),
        (r" ?(['’]) ?(s|t|m|d|re|ve|ll)\b", r"\1\2"),
        (r"(?i)\b([cdjlmnst]|\w*qu|\w*[ae]ll|un) ?(['’]) ?(?=[aeiouyhàâéèêîô])", r"\1\2"),
        (r"(?<=s) (['’]) ", r"\1 "),
        (r'" (.*?) ?"', r'"\1"'),
        (r"“ (.*?) ”", r"“\1”"),
        (r"\bkm / h\b", "km/h"),
        (f" ?({_JOINERS}) ?", r"\1"),
    ]
]


def detokenise(tokenised: str, spans: Iterable[Span] = ()) -> tuple[str, list[Span]]:
    """The text with its usual spacing, and the character spans moved to match."""
    text = " ".join(tokenised.split())
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    places = [index for index, character in enumerate(text) if character != " "]

    def before(offset: int) -> int:
        return sum(map(len, tokenised[:offset].split()))

    return text, [Span(places[before(start)], places[before(end) - 1] + 1) for start, end in spans]
