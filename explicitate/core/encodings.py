"""Which encoding a file is in. Code pages look alike, so the text's language must choose."""

import codecs
import logging
import re
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from explicitate.core.errors import InputError
from explicitate.core.locale import Locale

log = logging.getLogger(__name__)

BOM = "\ufeff"
WESTERN = "cp1252"
CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq sr tk",
    "cp1251": "ba be bg kk ky mk mn ru sr tg tt uk",
    "cp1253": "el",
    "cp1254": "az tr uz",
    "cp1255": "he yi",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "cp950": "zh zh-HK zh-MO zh-TW",
    "gb18030": "zh zh-CN zh-SG",
}
"""What Windows saves each language in. The others are `WESTERN`."""

_WIDE = ["utf_32_le", "utf_32_be", "utf_16_le", "utf_16_be"]
_RIVALS = [WESTERN, *CODE_PAGES, "cp866", "euc_jp"]
_MUCH_MESSIER = 0.2
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Hint(NamedTuple):
    """What the run knows of a file that is not Unicode."""

    encoding: str | None = None
    language: Locale = Locale("en")
    other: Locale | None = None
    """The language that it was translated from, or is to be translated into."""

    @property
    def code_pages(self) -> list[str]:
        pages = _code_pages(self.language)
        # Other pages can write a Western language too, and may be needed for the names in it.
        return pages + _code_pages(self.other) if self.other and pages == [WESTERN] else pages

    def of_source(self) -> "Hint":
        return Hint(self.encoding, self.other, self.language) if self.other else self


def codec(name: str) -> str:
    """Python's name for a text encoding."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {name!r}: use a name such as cp1250") from None
    return codecs.lookup(name).name.removesuffix("-sig").replace("-", "_")


def encoding_of(path: Path, start: bytes, sample: bytes, hint: Hint) -> str:
    """`sample` is the first part of the file that is not plain ASCII."""
    for name in ("utf_8", *_WIDE):
        if start.startswith(BOM.encode(name)):
            return name
    if not sample:
        return hint.encoding if hint.encoding and "utf" not in hint.encoding else "utf_8"
    if _is_utf8(sample, may_be_damaged=not hint.encoding):
        return "utf_8"
    if hint.encoding:
        return hint.encoding
    expected, rivals = (_WIDE, _WIDE) if b"\0" in sample else (hint.code_pages, _RIVALS)
    matches = from_bytes(sample, cp_isolation=rivals, threshold=1, preemptive_behaviour=False)
    readings = [
        page
        for match in matches
        if match.chaos < min(rival.chaos for rival in matches) + _MUCH_MESSIER
        if (page := next((n for n in expected if n in match.could_be_from_charset), None))
    ]
    if not readings:
        cause = (
            "it has NUL bytes" if expected is _WIDE else f"it is neither UTF-8 nor {expected[0]}"
        )
        raise InputError(
            f"{path} is not text in a known encoding, as {cause}: "
            "name its encoding with --encoding, or save it as UTF-8"
        )
    if expected is _WIDE:
        return readings[0]
    if len(readings) > 1:
        raise InputError(
            f"{path} may be in {' or '.join(sorted(readings))}: "
            "say which with --encoding, or save it as UTF-8"
        )
    log.info("Reading %s as %s. If it was saved otherwise, pass --encoding.", path, readings[0])
    return readings[0]


def has_stray_byte(text: str) -> bool:
    return bool(_STRAY_BYTE.search(text))


def _is_utf8(sample: bytes, *, may_be_damaged: bool) -> bool:
    """A stray byte spoils its row, and must not make a code page of all the others."""
    wide = re.sub(r"[\x01-\x7f]+", "", sample.decode("utf_8", "surrogateescape"))
    strays = len(_STRAY_BYTE.findall(wide))
    return "\0" not in wide and strays <= may_be_damaged * len(wide) / 2


def _code_pages(locale: Locale) -> list[str]:
    for tag in (str(locale), locale.language):
        if pages := [page for page, tags in CODE_PAGES.items() if tag in tags.split()]:
            return pages
    return [WESTERN]
