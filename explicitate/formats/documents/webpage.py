"""HTML, whole pages or fragments."""

import html
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from explicitate.core.errors import InputError
from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span
from explicitate.formats.documents import embedded
from explicitate.formats.documents.elements import (
    BLOCK_ELEMENTS,
    MAX_DEPTH,
    VOID_ELEMENTS,
    Elements,
    Open,
)
from explicitate.formats.documents.marks import parts_figures, without_marks
from explicitate.formats.documents.original import Original, prose
from explicitate.formats.documents.passage import Passage, Piece, Role, Splice, scan
from explicitate.formats.documents.scripts import shifted
from explicitate.formats.documents.wording import AUTHOR, NOTE_MARKER, one_line

_SYNTAX = re.compile(rf"{embedded.ENTITY}|[ \t\r\n\f]{{2,}}|[\t\r\n\f]")
_NOTE_ID = f"{AUTHOR}-note"


class _Event(NamedTuple):
    start: int
    kind: str
    name: str = ""
    attributes: dict[str, str | None] | None = None


class _Events(HTMLParser):
    """Tags, text and the rest, each with its offset."""

    def __init__(self, raw: str) -> None:
        super().__init__()
        self._lines = list(accumulate((len(line) + 1 for line in raw.split("\n")), initial=0))
        self.events: list[_Event] = []
        try:
            # The last tag flushes the text. `close` would take quadratic time on broken markup.
            self.feed(raw + "<br>")
        except AssertionError as error:
            raise InputError(f"line {self.getpos()[0]} is not HTML: {error}") from None
        self._add("other")

    def _add(self, kind: str, name: str = "", attrs: Iterable[tuple[str, str | None]] = ()) -> None:
        line, column = self.getpos()
        self.events.append(_Event(self._lines[line - 1] + column, kind, name, dict(attrs) or None))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("void" if tag in VOID_ELEMENTS else "start", tag, attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("void" if tag in VOID_ELEMENTS else "other", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


class WebPage(Original):
    declaration = re.compile(rb"""(?i)<(?:meta|\?xml)[^>]*?(?:charset|encoding)=["']?([\w.-]+)""")
    has_references = True

    def read(self) -> Iterator[Segment]:
        if self.raw.isascii() and self.encoding == "utf_8" and not self.bom:
            self.encoding = "ascii"  # Nothing may tell a browser that it is UTF-8.
        self._notes_at = len(self.raw)
        passages = map(embedded.protect_code, map(without_marks, map(Passage, self._blocks())))
        self._passages = [passage for passage in passages if passage.has_words]
        return (prose(passage, self.path, self.defaults) for passage in self._passages)

    def _blocks(self) -> Iterator[list[Piece]]:
        elements = Elements()
        pieces: list[Piece] = []
        for event, following in pairwise(_Events(self.raw).events):
            if event.start >= len(self.raw):
                break
            span = Span(event.start, min(following.start, len(self.raw)))
            outer = elements.innermost
            self._follow(event, elements)
            inner = elements.innermost
            if event.name in BLOCK_ELEMENTS:
                yield pieces
                pieces = []
            elif outer.is_aside or not outer.is_prose:
                continue
            elif ((event.attributes or {}).get("id") or "").startswith(_NOTE_ID) and inner.is_aside:
                pieces.append(Piece(*span, NOTE_MARKER, Role.CODE))
            elif inner.is_aside:
                pieces.append(Piece(*span, role=Role.MARKUP))
            elif inner.is_prose:
                pieces += self._pieces(event, span, inner)
            else:
                pieces.append(Piece(*span, embedded.OBJECT, Role.CODE))
        yield pieces

    def _follow(self, event: _Event, elements: Elements) -> None:
        if event.kind == "end":
            elements.close(event.name)
            if event.name in {"body", "html"}:
                self._notes_at = min(self._notes_at, event.start)
        elif event.kind == "start" and not elements.open(event.name, event.attributes or {}):
            raise InputError(f"{self.line(event.start)} is nested over {MAX_DEPTH} deep")

    def _pieces(self, event: _Event, span: Span, parent: Open) -> Iterator[Piece]:
        if event.kind == "text":
            for piece in scan(self.raw, span, _SYNTAX, _character):
                role = Role.CODE if parent.is_protected else piece.role
                yield piece._replace(text=shifted(piece.text, parent.script), role=role)
        elif event.kind == "other":
            yield Piece(*span, role=Role.MARKUP)
        else:
            yield embedded.tag(event.name, *span, closes=event.kind == "end")

    def splices(self, results: Iterable[Result]) -> Iterator[Splice]:
        first = max(map(int, re.findall(rf"{_NOTE_ID}-(\d{{1,9}})", self.raw)), default=0) + 1
        numbers, notes = count(first), []
        for passage, result in zip(self._passages, results, strict=True):
            for edit in result.edits:
                if edit.note:
                    number, at = next(numbers), passage.marker_position(edit)
                    id, text = f"{_NOTE_ID}-{number}", _escape(one_line(edit.note))
                    back = f'<a href="#{id}-ref" role="doc-backlink">&#8617;</a>'
                    notes.append(f'<li id="{id}">{text} {back}</li>')
                    link = f'<a href="#{id}" id="{id}-ref" role="doc-noteref">{number}</a>'
                    yield Splice(at, at, f"<sup>{link}</sup>")
                else:
                    yield from (s._replace(text=_escape(s.text)) for s in passage.splices(edit))
        if notes:
            opening = f'<section role="doc-endnotes"><ol start="{first}">'
            section = self.newline.join([opening, *notes, "</ol></section>", ""])
            yield Splice(self._notes_at, self._notes_at, section)


def _character(match: re.Match[str]) -> Piece:
    if match[0].startswith("&"):
        return Piece(*match.span(), html.unescape(match[0]))
    is_fixed = parts_figures(match.string, Span(*match.span()))
    return Piece(*match.span(), " ", Role.CODE if is_fixed else Role.TEXT)


def _escape(text: str) -> str:
    return html.escape(text, quote=False)
