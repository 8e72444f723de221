"""HTML's open elements, and what they make of the text within them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from explicitate.formats.documents.scripts import script_of

MAX_DEPTH = 256

CODE_ELEMENTS = frozenset({"code", "kbd", "samp", "tt", "var"})
_BLOCK_NAMES = """
    address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu
    nav ol p pre section summary table tbody td tfoot th thead tr ul
"""
BLOCK_ELEMENTS = frozenset(_BLOCK_NAMES.split())
_VOID_NAMES = "area base br col embed hr img input link meta param source track wbr"
VOID_ELEMENTS = frozenset(_VOID_NAMES.split())
_OPTIONAL_END = {"p", "li", "dt", "dd", "tr", "td", "th", "option", "rt", "rp"}

_NOT_PROSE = re.compile(
    "title|template|svg|math|pre|textarea|iframe|noscript|h[1-6]|th|nav|button|select|label"
)
_ASIDE_ELEMENTS = {"script", "style", "rt", "rp", "del", "s", "strike"}
_ASIDE_ROLE = re.compile(r"(?:doc-)?(?:noteref|pagebreak|backlink|(?:foot|end|rear)notes?)")
# As publishers' tools and style sheets name them.
_ASIDE_CLASS = re.compile(
    r"(?:x-ebookmaker-)?(?:page|line|verse)[-_]?(?:num|number|no|break)|pb"
    r"|(?:foot|end|side|margin)[-_]?note(?:[-_]?(?:ref|reference|anchor|mark))?"
    r"|(?:mso|sd)(?:foot|end)note(?:reference|anc)|note[-_]?ref|fn[-_]?(?:ref|anchor)?"
    r"|sr-only|visually-?hidden|screen-reader-text|mw-editsection"
)
_ASIDE_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_ALIGNMENT = re.compile(r"vertical-align\s*:\s*(\w+)")

Attributes = Mapping[str, str | None]


class Open(NamedTuple):
    name: str = ""
    is_prose: bool = True
    is_aside: bool = False
    """Whether it is no part of the sentence around it: a note's mark, a page number, a deletion."""
    is_protected: bool = False
    script: str = ""


class Elements:
    def __init__(self, within: Open | None = None) -> None:
        self._stack = [(within or Open())._replace(name="")]

    @property
    def innermost(self) -> Open:
        return self._stack[-1]

    def open(self, name: str, attributes: Attributes) -> bool:
        """False if it is nested too deeply to be followed."""
        while _ends(name, self.innermost.name):
            self._stack.pop()
        if has_room := len(self._stack) <= MAX_DEPTH:
            self._stack.append(_opened(name, attributes, self.innermost))
        return has_room

    def close(self, name: str) -> None:
        names = [element.name for element in self._stack]
        if name in names:
            del self._stack[len(names) - 1 - names[::-1].index(name) :]


def _ends(name: str, open_name: str) -> bool:
    """Whether a start tag ends an element whose own end tag may be left out."""
    if open_name == "p":
        return name in BLOCK_ELEMENTS
    if open_name in {"td", "th"}:
        return name in {"td", "th", "tr"}
    return open_name in _OPTIONAL_END and (name == open_name or {name, open_name} == {"dt", "dd"})


def _opened(name: str, attributes: Attributes, parent: Open) -> Open:
    def value(attribute: str) -> str:
        return (attributes.get(attribute) or "").strip().lower()

    is_block, classes = name in BLOCK_ELEMENTS, value("class").split()
    is_aside = (
        name in _ASIDE_ELEMENTS
        or "hidden" in attributes
        or any(map(_ASIDE_ROLE.fullmatch, f"{value('role')} {value('epub:type')}".split()))
        # Scripts show hidden blocks, and a block of the class "page-break" may hold a chapter.
        or (not is_block and any(map(_ASIDE_CLASS.fullmatch, classes)))
        or (not is_block and bool(_ASIDE_STYLE.search(value("style"))))
    )
    is_marked = value("translate") == "no" or "notranslate" in classes
    aligned = _ALIGNMENT.search(value("style"))
    return Open(
        name,
        parent.is_prose and not _NOT_PROSE.fullmatch(name),
        parent.is_aside or is_aside,
        parent.is_protected or is_marked or name in CODE_ELEMENTS,
        "" if is_block else script_of(aligned[1] if aligned else name) or parent.script,
    )
