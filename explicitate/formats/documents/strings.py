"""Strings for programs: their flags, as gettext and Weblate write them, and their escapes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from explicitate.formats.documents.embedded import PRINTF
from explicitate.formats.documents.passage import Passage, Piece, Role

_Escapes = dict[str, str]

_PERCENT = {"%": "%%"}
_NOTHING: _Escapes = {}
_TILDE = {"~": "~~"}
_BRACES = {"{": "{{", "}": "}}"}
_MESSAGE_FORMAT = {"'": "''", "{": "'{'", "}": "'}'"}
# Where a syntax has no escapes, or is not known for sure, look-alikes are safe.
_NO_BRACES = {"{": "(", "}": ")"}
_NO_DOLLAR = {"$": "＄"}
_FORMATS: dict[str, _Escapes] = {
    **dict.fromkeys(("java", "icu-message"), _MESSAGE_FORMAT),
    **dict.fromkeys(("python-brace", "csharp", "c-sharp", "c++", "rust"), _BRACES),
    **dict.fromkeys(("lisp", "scheme"), _TILDE),
    **dict.fromkeys(("perl-brace", "vue"), _NO_BRACES),
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit"), _NOTHING),
    "sh": _NO_DOLLAR,
}
"""The other formats are like printf."""
_FORMAT_FLAG = re.compile(r"(no-|possible-)?(.+)-format")
_VARIABLE = re.compile(r"\$(?:(?P<number>\d)(?![.,]?\d)|[A-Za-z_]\w*+\$?)")


class Flags(NamedTuple):
    is_locked: bool = False
    length: int | None = None
    """The most characters. It is 0 for a limit that cannot be counted, as in pixels."""
    formats: frozenset[str] = frozenset()
    is_literal: bool = False
    """Whether what looks like printf is said not to be."""

    @classmethod
    def parse(cls, lists: Iterable[str]) -> Self:
        """Each is a list with commas, as in "fuzzy, c-format, max-length:30"."""
        flags = [flag.strip().partition(":") for text in lists for flag in text.split(",")]
        values = {name.strip(): value.strip() for name, _, value in flags}
        named = [match for name in values if (match := _FORMAT_FLAG.fullmatch(name))]
        limits = [number(values["max-length"])] if "max-length" in values else []
        return cls(
            "read-only" in values,
            0 if "max-size" in values else min(limits, default=None),
            frozenset(match[2] for match in named if match[1] != "no-"),
            any(match[1] == "no-" and match[2] not in _FORMATS for match in named),
        )


def number(limit: str) -> int:
    return int(limit[:9]) if limit.isdecimal() else 0


def read_placeholders(passage: Passage, flags: Flags) -> Passage:
    """Protect `$1` and `$name`, and read a doubled apostrophe as one."""
    if any(_FORMATS.get(name) is _MESSAGE_FORMAT for name in flags.formats):
        pairs = re.finditer("''", passage.text)
        passage = passage.reread(
            Piece(*pair.span(), "'") for pair in pairs if not passage.is_protected(*pair.span())
        )
    return passage.reread(p for p in _variables(passage.text) if not passage.is_protected(*p[:2]))


def _variables(text: str) -> Iterator[Piece]:
    found = list(_VARIABLE.finditer(text))
    is_numbered = any(match["number"] in {"0", "1"} for match in found)  # Or they are prices.
    return (Piece(*m.span(), m[0], Role.CODE) for m in found if is_numbered or not m["number"])


def escapes(passage: Passage, flags: Flags) -> dict[int, str]:
    """For `str.translate`: by the string's flags or, failing those, by its placeholders."""
    codes = [span.of(passage.text) for span in passage.protected]
    table: _Escapes = {}
    if not flags.is_literal and any(re.fullmatch(PRINTF, code) for code in codes):
        table |= _PERCENT
    if not flags.formats and any(re.match(r"\{.*\w", code) for code in codes):
        table |= _NO_BRACES | {"'": "’"}
    if any(map(_VARIABLE.fullmatch, codes)):
        table |= _NO_DOLLAR
    for name in sorted(flags.formats):
        table |= _FORMATS.get(name, _PERCENT)
    return {ord(sign): escape for sign, escape in table.items()}
