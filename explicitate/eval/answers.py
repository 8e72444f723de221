"""What counts as the right answer."""

import re
from functools import lru_cache

from pydantic import BaseModel

from explicitate.knowledge.entity import name_key

_QUALIFIER = re.compile(r"(?<=\S)\s+\([^()]*\)\W*$")
_ARTICLE = re.compile(r"^(the|an?|el|la|los|las) ")
_PLURAL = re.compile(r"(?<=\w{4})s$")
_SHORTEST_STEM = 4


def unqualified(title: str) -> str:
    """A title without the brackets that tell it from its namesakes."""
    return _QUALIFIER.sub("", title)


@lru_cache(maxsize=100_000)
def normalise(name: str) -> str:
    """No case, accents, punctuation, qualifier, leading article or plural -s."""
    return _PLURAL.sub("", _ARTICLE.sub("", _plain_words(unqualified(name))))


def _plain_words(text: str) -> str:
    return " ".join(re.findall(r"\w+", name_key(text)))


class Answer(BaseModel):
    title: str
    """The English Wikipedia page."""
    wording: str
    """How the guesser would write it in the task's language."""
    aliases: list[str] = []

    @property
    def _names(self) -> set[str]:
        return {normalise(name) for name in (self.title, self.wording, *self.aliases)} - {""}

    def accepts(self, guess: str) -> bool:
        return normalise(guess) in self._names

    def has_substring(self, guess: str) -> bool:
        """The lenient match, under which even "a" is right."""
        key = normalise(guess)
        return bool(key) and any(key in name for name in self._names)

    def occurs_in(self, text: str) -> bool:
        """Whether the text names it, perhaps with an ending: "Tunisian" gives Tunisia away."""
        words = f" {_plain_words(text)} "
        return any(
            (f" {name}" if len(name) >= _SHORTEST_STEM else f" {name} ") in words
            for name in self._names
        )
