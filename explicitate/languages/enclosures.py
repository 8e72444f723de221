"""Whether words stand inside a quotation or brackets, where what is added must show as added."""

import re
from bisect import bisect_right
from functools import lru_cache

from explicitate.core.segment import Span

# Each runs from its opening mark to its closing one, or to the end of the paragraph.
_QUOTATION = re.compile(
    r"""„[^„“”"\n]* | (?<!\S)»\w[^«»\n]* | ‘(?:[^‘’\n]|’(?=\w))*
      | (?<![\w.,!?])(?:“[^“”\n]* | «[^«»\n]* | "(?=\S)[^"\n]*"?)""",
    re.VERBOSE,
)
_BRACKETS = re.compile(r"\([^()\n]*")
_WRAP = re.compile(r"(?<=[\w,;])\r?\n(?![\r\n])")


def is_in_quotation(text: str, span: Span) -> bool:
    """Marks that the span itself begins with do not count."""
    return _is_within(_QUOTATION, text, span)


def is_in_brackets(text: str, span: Span) -> bool:
    return _is_within(_BRACKETS, text, span)


def _is_within(pattern: re.Pattern[str], text: str, span: Span) -> bool:
    edges = _edges(pattern, text)
    passed = bisect_right(edges, span.start)
    return passed % 2 == 1 and edges[passed - 1] < span.start


@lru_cache(maxsize=2)  # A text is scanned once for each pattern, however many edits it gets.
def _edges(pattern: re.Pattern[str], text: str) -> list[int]:
    unwrapped = _WRAP.sub(lambda wrap: " " * len(wrap[0]), text)
    return [edge for match in pattern.finditer(unwrapped) for edge in match.span()]
