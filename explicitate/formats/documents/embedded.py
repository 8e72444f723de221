"""Syntax that lives inside other formats' text: placeholders, addresses and HTML."""

import html
import re
from collections.abc import Iterator

from explicitate.formats.documents.elements import (
    BLOCK_ELEMENTS,
    CODE_ELEMENTS,
    VOID_ELEMENTS,
    Elements,
    Open,
)
from explicitate.formats.documents.marks import without_marks
from explicitate.formats.documents.passage import Passage, Piece, Role
from explicitate.formats.documents.scripts import shifted

OBJECT = "{}"
"""How a system sees an image, or a placeholder that has no text."""

ENTITY = r"&\#?\w{1,32};"
PRINTF = r"%(?:\d+\$|\(\w+\))?[-+#0]?\d*+(?:\.\d+)?(?:ll|[hlz])?[@A-Za-z%]"
_CODE = re.compile(
    rf"""
    (?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)]
    | {PRINTF} | %\d+
    | \{{(?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}})*+\}}  # Templates, and ICU's choices.
    | \[\[[^\[\]]*+\]\] | \[![A-Za-z]+\]                       # Wiki links, and alerts.
    | \$\$[^$]++\$\$ | (?<!\w)\$[^\s\d$][^$]*+(?<!\s)\$(?!\d)  # TeX, but not prices.
    """,
    re.VERBOSE,
)
HTML = re.compile(
    rf"""
    <(?P<code>{"|".join(sorted(CODE_ELEMENTS))})\b[^<>]*+>[^<]*+</(?P=code)>
    | <(?P<slash>/?)(?P<name>[A-Za-z][\w-]*+(?=[\s/>])|\d++(?=/?>))[^<>]*+>
    | <!--[^<>]*-->
    | (?P<entity>{ENTITY})
    """,
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")


def protect_code(passage: Passage) -> Passage:
    matches = _CODE.finditer(passage.text)
    return passage.reread(Piece(*match.span(), match[0], Role.CODE) for match in matches)


def read_embedded(passage: Passage, within: Open | None = None) -> Passage:
    passage = passage.reread(_marks(passage.text, Elements(within)))
    return protect_code(without_marks(passage))


def follow(match: re.Match[str], elements: Elements) -> None:
    """Open or close the element that a match of `HTML` is a tag of."""
    name = (match["name"] or "").lower()
    if name and match["slash"]:
        elements.close(name)
    elif name and name not in VOID_ELEMENTS and not match[0].endswith("/>"):
        attributes = _ATTRIBUTE.findall(match.string, match.end("name"), match.end())
        elements.open(name, {key.lower(): value.strip("\"'") for key, value in attributes})


def tag(name: str, start: int, end: int, *, closes: bool) -> Piece:
    """What an HTML tag reads as."""
    if name in BLOCK_ELEMENTS or name == "br":
        return Piece(start, end, "\n" if name == "br" else "\n\n", Role.BREAK)
    if name in VOID_ELEMENTS:
        return Piece(start, end, OBJECT * (name in {"img", "input"}), Role.CODE)
    return Piece(start, end, role=Role.CLOSE if closes else Role.LINK if name == "a" else Role.OPEN)


def _marks(text: str, elements: Elements) -> Iterator[Piece]:
    """The HTML, and the text that it hides, protects, raises or lowers."""
    cursor = 0
    for match in HTML.finditer(text):
        outer = elements.innermost
        yield from _enclosed(text, cursor, match.start(), outer)
        follow(match, elements)
        piece, cursor = _html(match), match.end()
        if outer.is_aside or elements.innermost.is_aside:
            yield Piece(*match.span(), role=Role.MARKUP)
        elif match["entity"] and outer.is_protected:
            yield piece._replace(role=Role.CODE)
        else:
            yield piece._replace(text=shifted(piece.text, outer.script))
    yield from _enclosed(text, cursor, len(text), elements.innermost)


def _enclosed(text: str, start: int, end: int, parent: Open) -> Iterator[Piece]:
    if start == end:
        return
    if parent.is_aside:
        yield Piece(start, end, role=Role.MARKUP)
    elif parent.is_protected:
        yield Piece(start, end, shifted(text[start:end], parent.script), Role.CODE)
    elif parent.script and not _CODE.search(text, start, end):
        for at in range(start, end):
            if (character := shifted(text[at], parent.script)) != text[at]:
                yield Piece(at, at + 1, character)


def _html(match: re.Match[str]) -> Piece:
    if match["entity"]:
        return Piece(*match.span(), html.unescape(match[0]))
    if name := match["name"]:
        if match[0].endswith("/>") and name.lower() not in VOID_ELEMENTS:
            return Piece(*match.span(), OBJECT, Role.CODE)
        return tag(name.lower(), *match.span(), closes=bool(match["slash"]))
    return Piece(*match.span(), OBJECT if match["code"] else "", Role.CODE)
