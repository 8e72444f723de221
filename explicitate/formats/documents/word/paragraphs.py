"""A document's paragraphs, as they read with all tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from docx.document import Document
from docx.oxml.ns import qn

from explicitate.core.segment import Span
from explicitate.formats.documents.embedded import OBJECT
from explicitate.formats.documents.marks import raised_marks
from explicitate.formats.documents.scripts import script_of, shifted
from explicitate.formats.documents.word.package import Node, name, value
from explicitate.formats.documents.wording import NOTE_MARKER

_BLOCKS = {"body", "tbl", "tr", "tc", "sdt", "sdtContent", "customXml"}
_WRAPPERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo", "sdtContent"}
# Word fills these in again, and would drop what was added.
_GENERATED = {"sdt", "fldSimple"}
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OBJECTS = dict.fromkeys(("drawing", "pict", "object", "sym"), OBJECT) | dict.fromkeys(
    ("footnoteReference", "endnoteReference"), NOTE_MARKER
)
_ALIGNMENT = "w:rPr/w:vertAlign"
# Built-in styles keep their English names in every language's Word.
_HEADING = re.compile(r"heading \d|(sub)?title$|toc |table of |bibliography", re.IGNORECASE)
_CODE = re.compile(r"\bcode\b|verbatim|preformatted|source text", re.IGNORECASE)
_ASIDE = re.compile(r"(foot|end)note (reference|anchor)|(page|line) number", re.IGNORECASE)
_UNREAD = ("w:rPr/w:vanish", "w:rPr/w:strike", "w:rPr/w:dstrike")
_OFF = {"0", "false", "off"}


class Content(NamedTuple):
    """A child of a run, and what it reads as."""

    element: Node
    text: str
    is_protected: bool
    script: str = ""

    @property
    def reading(self) -> str:
        return shifted(self.text, self.script)


@dataclass(slots=True)
class _Reader:
    styles: dict[str, str]
    alignments: dict[str, str]
    """Whether each style raises or lowers its text, by its id."""
    unread: dict[str, set[str]]
    """The ids of the styles that set each of `_UNREAD`."""
    fields: int = 0
    """How many are open. One, such as a table of contents, may run over many paragraphs."""

    def paragraphs(self, block: Node) -> Iterator[list[Content]]:
        for child in block:
            if name(child) in _BLOCKS and value(child, "w:trPr/w:del") is None:
                is_locked = "ontentLocked" in (value(child, "w:sdtPr/w:lock") or "")
                if not is_locked and value(child, "w:sdtPr/w:dataBinding") is None:
                    yield from self.paragraphs(child)
            elif name(child) == "p":
                style = self._style(child, "w:pPr/w:pStyle")
                contents = list(self._contents(child, bool(_CODE.search(style))))
                if not _HEADING.match(style):
                    yield _without_marks(contents)

    def _contents(self, parent: Node, is_protected: bool) -> Iterator[Content]:
        for child in parent:
            if name(child) == "r":
                yield from self._run(child, is_protected)
            elif name(child) in _WRAPPERS | _GENERATED:
                yield from self._contents(child, is_protected or _is_generated(child))
            elif name(child).endswith("}oMath"):
                yield Content(child, OBJECT, True)

    def _run(self, run: Node, is_protected: bool) -> Iterator[Content]:
        is_hidden = any(self._has(run, path) for path in _UNREAD)
        is_aside = bool(_ASIDE.match(self._style(run, "w:rPr/w:rStyle")))
        is_protected = is_protected or bool(_CODE.search(self._style(run, "w:rPr/w:rStyle")))
        styled = self.alignments.get(value(run, "w:rPr/w:rStyle") or "", "")
        script = script_of(value(run, _ALIGNMENT) or styled)
        for child in run:
            kind = name(child)
            if kind == "fldChar":
                self.fields += {"begin": 1, "end": -1}.get(child.get(qn("w:fldCharType"), ""), 0)
            text = child.text if kind == "t" else _SIGNS.get(kind) or _OBJECTS.get(kind)
            if text and not (is_hidden or (is_aside and kind == "t")):
                is_fixed = is_protected or self.fields > 0 or kind in _OBJECTS
                yield Content(child, text, is_fixed, script)

    def _has(self, run: Node, path: str) -> bool:
        if (own := value(run, path)) is not None:
            return own not in _OFF
        return value(run, "w:rPr/w:rStyle") in self.unread[path]

    def _style(self, element: Node, path: str) -> str:
        id = value(element, path) or ""
        return self.styles.get(id, id)


def _without_marks(contents: list[Content]) -> list[Content]:
    """Less the raised figures that refer to notes: typed ones, links, and citation fields."""
    kept: list[Content] = []
    for content in contents:
        is_mark = content.script == "sup" and content.text != NOTE_MARKER and _refers(content)
        if not (is_mark and kept and not _refers(kept[-1]) and not kept[-1].text[-1].isdecimal()):
            kept.append(content)
    marks = list(raised_marks("".join(content.reading for content in kept)))
    ends = accumulate(len(content.text) for content in kept)
    spans = (Span(end - len(content.text), end) for content, end in zip(kept, ends, strict=True))
    return [
        content
        for content, span in zip(kept, spans, strict=True)
        if not any(mark.start <= span.start and span.end <= mark.end for mark in marks)
    ]


def _refers(content: Content) -> bool:
    return content.is_protected or any(
        name(e) == "hyperlink" for e in content.element.iterancestors()
    )


def _is_generated(element: Node) -> bool:
    """Google Docs puts a content control around any text that has had a comment or suggestion."""
    is_googles = (value(element, "w:sdtPr/w:tag") or "").startswith("goog_rdk")
    return name(element) in _GENERATED and not is_googles


def paragraphs(document: Document) -> Iterator[list[Content]]:
    """The prose of the body and its tables."""
    styles = list(document.styles.element.iter(qn("w:style")))
    unread = {
        path: {s.get(qn("w:styleId"), "") for s in styles if value(s, path) not in {None, *_OFF}}
        for path in _UNREAD
    }
    reader = _Reader(style_names(document), _of_styles(document, _ALIGNMENT), unread)
    return reader.paragraphs(document.element)


def style_names(document: Document) -> dict[str, str]:
    """Each style's name, by its id."""
    return _of_styles(document, "w:name")


def _of_styles(document: Document, path: str) -> dict[str, str]:
    styles = document.styles.element.iter(qn("w:style"))
    return {style.get(qn("w:styleId"), ""): value(style, path) or "" for style in styles}
