"""What each dialect of XLIFF forbids: locks, sign-offs and limits on length."""

from collections.abc import Iterator
from typing import NamedTuple

from explicitate.formats.documents.strings import number
from explicitate.formats.documents.xmltree import Element

# XLIFF's own states, then those of Trados and of memoQ.
_APPROVED = {
    *("final", "signed-off", "reviewed"),
    *("approvedtranslation", "approvedsignoff"),
    *("proofread", "reviewer1confirmed", "reviewer2confirmed"),
}
_SIZES = ("size-unit", "maxwidth", "maxbytes")
_WIDEST_CHARACTER = 4
"""In bytes, in any encoding."""


class Limit(NamedTuple):
    size: int
    encoding: str | None = None
    """Of the bytes that it counts. Without one, it counts characters."""

    def room(self, text: str) -> int:
        if self.encoding:
            return max(self.size - len(text.encode(self.encoding)), 0) // _WIDEST_CHARACTER
        return max(self.size - len(text), 0)


def is_approved(state: str) -> bool:
    return state.lower() in _APPROVED


def is_closed(element: Element) -> bool:
    """Whether a group, a unit, a segment or a target is locked or signed off."""
    return (
        element.get("approved") == "yes"
        or element.local("locked").lower() in {"true", "yes", "1", "locked"}
        or element.get("subState").lower().endswith(":locked")
        or any(is_approved(element.local(name)) for name in ("state", "conf", "status"))
    )


def closed_segments(unit: Element) -> set[str]:
    """The `mid` of each such segment. Trados lists them beside the target."""
    segments = (seg for listed in unit.all("seg-defs") for seg in listed.all("seg"))
    return {seg.get("id").replace(" ", "_x0020_") for seg in segments if is_closed(seg)}


def sizes(element: Element) -> dict[str, str]:
    """The limits of XLIFF 1.2, which a group hands down to each of its units."""
    return {name: element.get(name) for name in _SIZES if element.get(name)}


def limits(
    element: Element, inherited: dict[str, str], profiles: Element | None
) -> Iterator[Limit]:
    """On all the targets within an element. One in pixels or an unknown profile leaves no room."""
    if element.name == "trans-unit":
        if width := inherited.get("maxwidth"):
            unit = inherited.get("size-unit")
            size = number(width) if unit in {"char", "byte"} else 0
            yield Limit(size, "utf_8" if unit == "byte" else None)
        if most := inherited.get("maxbytes"):
            yield Limit(number(most), "utf_8")
        if most_characters := number(element.local("maxlengthchars")):  # memoQ writes -1 for none.
            yield Limit(most_characters)
    general, storage = (
        profiles.get(f"{p}Profile") if profiles else "" for p in ("general", "storage")
    )
    if (most := _maximum(element.local("sizeRestriction"))) != "*":
        yield Limit(number(most) if general in {"", "xliff:codepoints"} else 0)
    if (most := _maximum(element.local("storageRestriction"))) != "*":
        known = {"xliff:utf8": "utf_8", "xliff:utf16": "utf_16_le", "xliff:utf32": "utf_32_le"}
        yield Limit(number(most), known[storage]) if storage in known else Limit(0)


def _maximum(restriction: str) -> str:
    return restriction.rpartition(",")[2].strip() or "*"
