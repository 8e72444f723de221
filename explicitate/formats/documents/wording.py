"""What is written into a file about an edit."""

import re
from collections.abc import Iterable

from explicitate.core.result import Edit
from explicitate.core.segment import Span

AUTHOR = "explicitate"
NOTE_MARKER = "[*]"
"""How a system sees a file's own footnote marker, and so that the name before it is explained."""

_CONTROLS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]+")


def one_line(text: str) -> str:
    """A line end would close a cue or a paragraph, and XML allows no other control."""
    return _CONTROLS.sub(" ", text)


def is_writable(edit: Edit, protected: Iterable[Span]) -> bool:
    """No system edits protected text, but an HTTP client may send any result to be written."""
    return not any(Span(edit.start, edit.end).overlaps(span) for span in protected)


def account(edit: Edit, translation: str) -> list[str]:
    """For a reviewer: a line on what changed, then one for each source."""
    words = translation[edit.start : edit.end]
    change = f'Added a footnote to "{words}".' if edit.note else f'"{words}" became "{edit.text}".'
    sources = [f"{e.source}: {e.text}" + (f" ({e.url})" if e.url else "") for e in edit.evidence]
    return [one_line(line) for line in [change, *sources]]
