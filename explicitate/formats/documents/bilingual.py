"""What XLIFF, TMX and PO share: units with a source and a target, and notes for the evidence."""

import html
import logging
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import INLINE
from explicitate.formats.base import Defaults
from explicitate.formats.documents.embedded import HTML, OBJECT, read_embedded
from explicitate.formats.documents.original import Original
from explicitate.formats.documents.passage import Passage, Piece, Role, Splice
from explicitate.formats.documents.scripts import script_of, shifted
from explicitate.formats.documents.strings import Flags, escapes, read_placeholders
from explicitate.formats.documents.wording import account
from explicitate.formats.documents.xmltree import Element, characters

logger = logging.getLogger(__name__)

# The inline elements of XLIFF 1.2, XLIFF 2 and TMX, which agree where they overlap.
_CONTAINERS = {"g", "pc", "mrk", "hi"}
_OPENERS = {"bpt", "bx", "sc", "sm"}
_CLOSERS = {"ept", "ex", "ec", "em"}
# Tracked deletions in Trados and memoQ, and the anchors of notes and index entries.
_ASIDES = {"x-sdl-deleted", "del", "fnote", "enote", "index", "x-strikethrough"}
_NO_FLAGS = Flags()


class Message:
    """A unit's text, which may itself be HTML or a format string."""

    __slots__ = ("_escapes", "_room", "is_html", "is_locked", "passage")

    def __init__(self, pieces: Iterable[Piece], flags: Flags = _NO_FLAGS) -> None:
        literal = Passage(pieces)
        self.passage = read_placeholders(read_embedded(literal), flags)
        self.is_locked = flags.is_locked
        self.is_html = bool(HTML.search(literal.text))
        self._escapes = escapes(self.passage, flags)
        self._room = None if flags.length is None else max(flags.length - len(literal.text), 0)

    def segment(self, source: "Message | None", template: Segment) -> Segment:
        text = self.passage.text
        return replace(
            template,
            translation=text,
            source=source.passage.text if source else "",
            protected=(Span(0, len(text)),) if self.is_locked else self.passage.protected,
            budget=self._room,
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
        return splice._replace(text=text.translate(self._escapes))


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


def inline(raw: str, element: Element, locked: Container[str] = ()) -> Iterator[Piece]:
    """The content of an XLIFF `source` or `target`, or of a TMX `seg`.

    `locked` holds the `mid` of each segment in it that must not change.
    """
    cursor = element.content_start
    for child in element.children:
        yield from characters(raw, Span(cursor, child.start))
        yield from _inline_element(raw, child, locked)
        cursor = child.end
    yield from characters(raw, Span(cursor, element.content_end))


def _inline_element(raw: str, element: Element, locked: Container[str]) -> Iterator[Piece]:
    kind = element.get("ctype") or element.get("type") or element.get("mtype")
    opens = Role.LINK if kind == "link" else Role.OPEN
    if kind in _ASIDES or element.local("tctype") in _ASIDES:
        yield Piece(element.start, element.end, role=Role.MARKUP)
    elif element.name in _CONTAINERS:
        script = script_of(kind.removeprefix("x-"))
        content = [p._replace(text=shifted(p.text, script)) for p in inline(raw, element, locked)]
        is_fixed = element.get("translate") == "no" or kind == "protected"
        is_limited = element.local("sizeRestriction") or element.local("storageRestriction")
        if is_fixed or is_limited or (kind == "seg" and element.get("mid") in locked):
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
