"""Hiding what gives a text's origin away without being a matter of wording."""

import re
import unicodedata
from collections.abc import Sequence

from explicitate.core.segment import Span
from explicitate.languages import language
from explicitate.languages.grammar import words
from explicitate.llm.encoder import Encoder
from explicitate.tools.spot import find_names

Text = tuple[str, str]
"""A text, and its language."""

# Each translation agency has its own quotation marks, dashes and spaces.
_TYPOGRAPHY = {
    re.compile(r"«\s*(.*?)\s*»"): r'"\1"',
    re.compile(r"[“”„«»]"): '"',
    re.compile(r"[‘’‚´`]"): "'",
    re.compile(r"[‐‑–—]"): "-",
    re.compile(r"\s+"): " ",
    re.compile(r" (?=[:;?!%])"): "",
}
_WORD = re.compile(r"[^\W\d]+|[$€£]")
# English capitalises these, so they count as names there. Most others are also a language's name.
_OF_A_PLACE = words("""
    $ € £ euro dollar
    amerikanisch australisch belgisch britisch europäisch indisch kanadisch österreichisch
    américain australien autrichien belge britannique canadien européen indien
""")


def plain(text: str) -> str:
    """In one typography."""
    text = unicodedata.normalize("NFC", text)
    for pattern, replacement in _TYPOGRAPHY.items():
        text = pattern.sub(replacement, text)
    return text.strip()


def mask_names(texts: Sequence[Text], mask: str, encoder: Encoder | None = None) -> list[str]:
    """With one `mask` for each run of names, nationalities, months, weekdays and currencies."""
    found = zip(texts, find_names([text for text, _ in texts], encoder), strict=True)
    return [_masked(*text, [name.span for name in names], mask) for text, names in found]


def _masked(text: str, code: str, names: list[Span], mask: str) -> str:
    others = [Span(*word.span()) for word in _WORD.finditer(text) if _is_name(word[0], code)]
    pieces: list[str] = []
    cursor = 0
    for start, end in sorted(names + others):
        if not pieces or text[cursor:start].strip(" -"):
            pieces += [text[cursor:start], mask]
        cursor = max(cursor, end)
    return "".join([*pieces, text[cursor:]])


def _is_name(word: str, code: str) -> bool:
    """What needs no gloss, so that the spotter may let it pass, and yet tells an origin."""
    lang = language(code)
    lemma = lang.lemma(word)
    if word[1:] != word[1:].lower() or lemma in _OF_A_PLACE:
        return True
    return word.lower() not in lang.stop_words and any(map(lang.is_common_name, (word, lemma)))
