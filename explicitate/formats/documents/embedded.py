"""Syntax that lives inside other formats' text: placeholders, addresses and HTML."""

import html
import re
from collections.abc import Iterator

from explicitate.formats.documents.passage import Passage, Piece, Role
from explicitate.formats.documents.scripts import script_of, shifted

CODE_ELEMENTS = frozenset({"code", "kbd", "samp", "tt", "var"})
_BLOCK_NAMES = """
    address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu
    nav ol p pre section summary table tbody td tfoot th thead tr ul
"""
BLOCK_ELEMENTS = frozenset(_BLOCK_NAMES.split())
_VOID_NAMES = "area base br col embed hr img input link meta param source track wbr"
VOID_ELEMENTS = frozenset(_VOID_NAMES.split())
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


def protect_code(passage: Passage) -> Passage:
    matches = _CODE.finditer(passage.text)
    return passage.reread(Piece(*match.span(), match[0], Role.CODE) for match in matches)


def read_embedded(passage: Passage) -> Passage:
    return protect_code(passage.reread(_marks(passage.text)))


def tag(name: str, start: int, end: int, *, closes: bool) -> Piece:
    """What an HTML tag reads as."""
    if name in BLOCK_ELEMENTS or name == "br":
        return Piece(start, end, "\n" if name == "br" else "\n\n", Role.BREAK)
    if name in VOID_ELEMENTS:
        return Piece(start, end, OBJECT * (name in {"img", "input"}), Role.CODE)
    return Piece(start, end, role=Role.CLOSE if closes else Role.LINK if name == "a" else Role.OPEN)


def _marks(text: str) -> Iterator[Piece]:
    """The HTML, and the characters that it raises or lowers."""
    script, cursor = "", 0
    for match in HTML.finditer(text):
        if script and not _CODE.search(text, cursor, match.start()):
            for at in range(cursor, match.start()):
                if (character := shifted(text[at], script)) != text[at]:
                    yield Piece(at, at + 1, character)
        piece, cursor = _html(match), match.end()
        yield piece._replace(text=shifted(piece.text, script))
        if named := script_of((match["name"] or "").lower()):
            script = named if piece.role is Role.OPEN else ""


def _html(match: re.Match[str]) -> Piece:
    if match["entity"]:
        return Piece(*match.span(), html.unescape(match[0]))
    if name := match["name"]:
        if match[0].endswith("/>") and name.lower() not in VOID_ELEMENTS:
            return Piece(*match.span(), OBJECT, Role.CODE)
        return tag(name.lower(), *match.span(), closes=bool(match["slash"]))
    return Piece(*match.span(), OBJECT if match["code"] else "", Role.CODE)
