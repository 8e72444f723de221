"""XML elements that know where they stand in the text, which lxml's do not."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from explicitate.core.errors import InputError
from explicitate.core.segment import Span
from explicitate.formats.documents.elements import MAX_DEPTH
from explicitate.formats.documents.embedded import ENTITY
from explicitate.formats.documents.original import LINE_END
from explicitate.formats.documents.passage import Piece, Role, Splice, scan

DECLARATION = re.compile(rb"""\A<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")

_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_SYNTAX = re.compile(rf"<!\[CDATA\[(?P<data>.*?)]]>|<!--.*?-->|<\?.*?\?>|{ENTITY}|\r\n?", re.DOTALL)
_INDENT = re.compile(rf"(?:{LINE_END})[ \t]*\Z")


@dataclass(slots=True, eq=False)
class Element:
    name: str
    prefix: str
    """With its colon, or empty."""
    attributes: dict[str, str]
    start: int
    content_start: int
    content_end: int
    end: int
    children: list["Element"] = field(default_factory=list)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def local(self, attribute: str) -> str:
        """An attribute in any namespace, as each file chooses its own prefixes."""
        found = (v for name, v in self.attributes.items() if name.rpartition(":")[2] == attribute)
        return next(found, "")

    def all(self, *names: str) -> list["Element"]:
        return [child for child in self.children if child.name in names]

    def first(self, name: str) -> "Element | None":
        return next(iter(self.all(name)), None)


def parse(raw: str) -> Element:
    """The root element. No DTD is fetched, and a file that declares entities is refused."""
    data = raw.encode()
    parser = expat.ParserCreate("utf-8")
    stack = [Element("", "", {}, 0, 0, 0, 0)]
    byte = offset = 0

    def next_tag() -> Span:
        nonlocal byte, offset
        offset += len(data[byte : parser.CurrentByteIndex].decode())
        byte = parser.CurrentByteIndex
        match = _TAG.match(raw, offset)
        assert match
        return Span(*match.span())

    def on_start(name: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_DEPTH:
            raise InputError(f"line {parser.CurrentLineNumber} is nested over {MAX_DEPTH} deep")
        prefix, colon, name = name.rpartition(":")
        start, end = next_tag()
        element = Element(name, prefix + colon, attributes, start, end, end, end)
        stack[-1].children.append(element)
        stack.append(element)

    def on_end(name: str) -> None:
        element = stack.pop()
        if not raw.startswith("/>", element.content_start - 2):
            element.content_end, element.end = next_tag()

    def on_entity(name: str, *details: object) -> None:
        raise InputError(f"it declares the XML entity {name!r}, and entities are not expanded")

    parser.StartElementHandler, parser.EndElementHandler = on_start, on_end
    parser.EntityDeclHandler = on_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(f"not well-formed XML: {error}") from None
    return stack[0].children[0]


def characters(raw: str, span: Span) -> Iterator[Piece]:
    """The text between two tags."""

    def read(match: re.Match[str]) -> Piece:
        if match["data"]:
            return Piece(*match.span("data"), match["data"])
        if match[0].startswith("<"):
            return Piece(*match.span(), role=Role.MARKUP)
        return Piece(*match.span(), html.unescape(match[0]) if match[0][0] == "&" else "\n")

    return scan(raw, span, _SYNTAX, read)


def escaped(raw: str, within: Element, splice: Splice) -> Splice:
    opened, closed = (raw.rfind(mark, within.start, splice.start) for mark in ("<![CDATA[", "]]>"))
    if opened > closed:
        return splice._replace(text=splice.text.replace("]]>", "]]]]><![CDATA[>"))
    return splice._replace(text=html.escape(splice.text, quote=False))


def indent(raw: str, element: Element) -> str:
    """The line end and indentation before an element, for a new one to line up with it."""
    match = _INDENT.search(raw, max(element.start - 200, 0), element.start)
    return match[0] if match else ""


def markup(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{html.escape(text, quote=False)}</{name}>"
