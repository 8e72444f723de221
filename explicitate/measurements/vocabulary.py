"""A language's words for numbers and units, and the cues that tell their senses apart.

CLDR names the units in any language. `data/<language>.toml` adds the rest, as lists with commas.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

import babel
from babel.units import format_unit

from explicitate.llm.encoder import UNSPACED
from explicitate.measurements.units import KINDS, REGIONAL, cldr_name

T = TypeVar("T")

_TOKEN = re.compile(
    r"""\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}(?!\d))+(?:[.,]\d+)?
      | (?:(?<![\w.])\.)?\d+(?:[.,]\d+)*
      | (?:(?!UNSPACED)[^\W\d_¼-¾⅐-⅞]|[\u0300-\u036f])+(?:(?<=m)[23](?!\d))?
      | (?<!\w)[-‐‑] | (?<=\d)[-‐‑](?=\d)  # Other hyphens only join words.
      | [^\s\-‐‑]""".replace("UNSPACED", UNSPACED.pattern),
    re.VERBOSE,
)
_PLAIN = str.maketrans("’′”″‐‑−", "''\"\"---")
_NOT_IN_CLDR = {"psi", "degree", *chain(*REGIONAL.values())}
_CLDR_NAME = rf"[\d.,]+\s*(\D{{3,}}|{UNSPACED.pattern}{{2}})"
"""Shorter names are parts of too many other words."""
_LONGEST_CUE = 40
_PLURAL_FORMS = (1, 2, 3, 5, 11, 100, 1.5)


class Token(NamedTuple):
    key: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    return [Token(fold(match[0]), *match.span()) for match in _TOKEN.finditer(text)]


def fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().translate(_PLAIN)


class Phrases(Generic[T]):
    """Runs of tokens, each with a meaning."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self._meanings = {
            tuple(token.key for token in tokenize(phrase)): meaning
            for phrase, meaning in meanings.items()
        }
        self._lengths: dict[str, int] = {}
        for keys in sorted(self._meanings, key=len):
            self._lengths[keys[0]] = len(keys)

    def at(self, tokens: Sequence[Token], start: int) -> tuple[T, int] | None:
        """The meaning of the longest phrase that starts at a token, and the token after it."""
        if start >= len(tokens) or not (longest := self._lengths.get(tokens[start].key)):
            return None
        for end in range(min(start + longest, len(tokens)), start, -1):
            if (keys := tuple(token.key for token in tokens[start:end])) in self._meanings:
                return self._meanings[keys], end
        return None


class Cue:
    """Words to look for in folded text. `*` stands for any letters, and `#` for a number."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self._choices = "|".join(map(_pattern, sorted(phrases, key=len, reverse=True))) or "(?!)"
        self._is_empty = not phrases

    def __bool__(self) -> bool:
        return not self._is_empty

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._choices)

    @cached_property
    def _ending(self) -> re.Pattern[str]:
        return re.compile(rf"(?:{self._choices})\s*$")

    def within(self, text: str) -> bool:
        return bool(self.pattern.search(text))

    def opens(self, text: str) -> bool:
        return bool(self.pattern.match(text.lstrip(" -")))

    def closes(self, text: str) -> bool:
        return bool(self._ending.search(text, len(text) - _LONGEST_CUE))

    def stripped_from(self, text: str) -> str:
        """The text without any of these words at its end."""
        while match := self._ending.search(text, len(text) - _LONGEST_CUE):
            text = text[: match.start()]
        return text


def _pattern(phrase: str) -> str:
    body = re.escape(fold(phrase)).replace(r"\ ", "[ -]").replace(r"\*", r"\w*")
    head = r"(?<![^\W\d])" if phrase[0].isalpha() else r"\b" if phrase[0] in "*#0123456789" else ""
    tail = r"\b" if phrase[-1].isalnum() else ""
    return head + body.replace(r"\#", r"\d[\d.,]*") + tail


class Vocabulary:
    def __init__(self, language: str) -> None:
        self.language = language
        self._common, self._own = _data("common"), _data(language)
        self.has_cues = bool(self._own)
        self.wording: dict[str, Any] = self._common["wording"] | self._own.get("wording", {})
        self.units = Phrases(dict(self._cldr_names()) | self._meanings("units"))
        self.marks = Phrases(self._meanings("marks"))
        self.links = Phrases(self._meanings("links"))
        self.fractions = Phrases({k: float(v) for k, v in self._meanings("fractions").items()})
        self.scales = Phrases({k: float(v) for k, v in self._meanings("scales").items()})
        self.words = cache(self._words)
        self.cue = cache(self._cue)

    def _words(self, name: str) -> Phrases[str]:
        """The words with one role inside a quantity."""
        return Phrases(dict.fromkeys(self._listed("words", name), name))

    def _cue(self, name: str, table: str = "cues") -> Cue:
        return Cue(self._listed(table, name))

    def _listed(self, table: str, name: str) -> list[str]:
        lists = (data.get(table, {}).get(name, "") for data in (self._common, self._own))
        return [phrase.strip() for phrase in ",".join(lists).split(",") if phrase.strip()]

    def _meanings(self, table: str) -> dict[str, str]:
        names = [*self._common.get(table, {}), *self._own.get(table, {})]
        return {phrase: name for name in names for phrase in self._listed(table, name)}

    def _cldr_names(self) -> Iterator[tuple[str, str]]:
        if not babel.localedata.exists(self.language):
            return
        for unit in KINDS:
            if unit in _NOT_IN_CLDR:
                continue
            for count in _PLURAL_FORMS:
                text = format_unit(count, cldr_name(unit), "long", locale=self.language)
                if (name := re.fullmatch(_CLDR_NAME, text)) and "-" + unit not in text:
                    yield name[1], unit


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language)


@cache
def _data(name: str) -> dict[str, Any]:
    path = files(__package__) / "data" / f"{name}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
