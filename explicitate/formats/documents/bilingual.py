"""What XLIFF, TMX and PO share: units with a source and a target, and notes for the evidence."""

import html
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import INLINE
from explicitate.formats.base import Defaults
from explicitate.formats.documents.embedded import HTML, OBJECT, PRINTF, read_embedded
from explicitate.formats.documents.original import Original
from explicitate.formats.documents.passage import Passage, Piece, Role, Splice
from explicitate.formats.documents.wording import account
from explicitate.formats.documents.xmltree import Element, characters

logger = logging.getLogger(__name__)

# The inline elements of XLIFF 1.2, XLIFF 2 and TMX, which agree where they overlap.
_CONTAINERS = {"g", "pc", "mrk", "hi"}
_OPENERS = {"bpt", "bx", "sc", "sm"}
_CLOSERS = {"ept", "ex", "ec", "em"}


class Message:
    """A unit's text, which may itself be HTML or a format string."""

    __slots__ = ("is_html", "is_locked", "is_printf", "passage")

    def __init__(
        self, pieces: Iterable[Piece], *, is_locked: bool = False, is_printf: bool = False
    ) -> None:
        literal = Passage(pieces)
        self.passage = read_embedded(literal)
        self.is_locked = is_locked
        self.is_html = bool(HTML.search(literal.text))
        codes = (span.of(self.passage.text) for span in self.passage.protected)
        self.is_printf = is_printf or any(re.fullmatch(PRINTF, code) for code in codes)

    def segment(self, source: "Message | None", template: Segment) -> Segment:
        text = self.passage.text
        return replace(
            template,
            translation=text,
            source=source.passage.text if source else "",
            protected=(Span(0, len(text)),) if self.is_locked else self.passage.protected,
        )

    def changes(self, result: Result) -> "Changes":
        changes = Changes([], [])
        for edit in result.edits:
            if not self.is_locked and (splices := list(self.passage.splices(edit))):
                changes.splices.extend(map(self._escaped, splices))
                changes.notes.append(" ".join(account(edit, result.translation)))
        return changes

    def _escaped(self, splice: Splice) -> Splice:
        text = html.escape(splice.text, quote=False) if self.is_html else splice.text
        return splice._replace(text=text.replace("%", "%%") if self.is_printf else text)


class Changes(NamedTuple):
    splices: list[Splice]
    notes: list[str]


def template(defaults: Defaults, source: str, target: str) -> Segment:
    """What the segments between two of a file's language tags have in common."""
    audience = defaults.audience
    if locale := _locale(target, defaults.audience_is_given):
        # The file knows its language. The user may know better where its readers live.
        is_refined = defaults.audience_is_given or locale.region is None
        if not (is_refined and locale.language == audience.language):
            audience = Audience(locale, audience.profile)
    origin = defaults.source_locale or _locale(source, is_optional=True)
    return Segment("", audience, source_locale=origin, placements=INLINE)


def _locale(tag: str, is_optional: bool) -> Locale | None:
    try:
        return Locale.parse(tag.partition("@")[0]) if tag.strip() else None
    except InputError:
        if is_optional:
            return None
        raise InputError(f"its language {tag!r} is unknown: name one with --audience") from None


def warn_of_untranslated(file: Original, count: int) -> None:
    if count:
        logger.warning("%s: units left alone for having no translation: %d", file.path, count)


def inline(raw: str, element: Element) -> Iterator[Piece]:
    """The content of an XLIFF `source` or `target`, or of a TMX `seg`."""
    cursor = element.content_start
    for child in element.children:
        yield from characters(raw, Span(cursor, child.start))
        yield from _inline_element(raw, child)
        cursor = child.end
    yield from characters(raw, Span(cursor, element.content_end))


def _inline_element(raw: str, element: Element) -> Iterator[Piece]:
    kind = element.get("ctype") or element.get("type") or element.get("mtype")
    opens = Role.LINK if kind == "link" else Role.OPEN
    if element.name in _CONTAINERS:
        content = list(inline(raw, element))
        if element.get("translate") == "no" or kind == "protected":
            yield Piece(element.start, element.end, Passage(content).text or OBJECT, Role.CODE)
        elif kind == "seg":  # What is added must stay within a segment's marks.
            yield from content
        else:
            yield Piece(element.start, element.content_start, role=opens)
            yield from content
            yield Piece(element.content_end, element.end, role=Role.CLOSE)
    elif element.name in _OPENERS | _CLOSERS:
        role = opens if element.name in _OPENERS else Role.CLOSE
        yield Piece(element.start, element.end, role=role)
    elif kind == "lb" or element.get("subType") == "xlf:lb":
        yield Piece(element.start, element.end, "\n", Role.BREAK)
    else:
        yield Piece(element.start, element.end, OBJECT, Role.CODE)
