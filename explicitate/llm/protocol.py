"""What the rest of the package may ask of a language model."""

import math
import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any, Literal, NamedTuple, Protocol


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    """One greedy generation. Put what requests share first: it is read only once."""

    prompt: str | tuple[Message, ...]
    """A chat, or raw text to continue."""
    max_tokens: int
    schema: Mapping[str, Any] | None = None
    """A JSON schema for the reply. Some servers ignore it, so validate what comes back."""
    stop: tuple[str, ...] = ()
    alternatives: int = 0
    """How many of the likeliest tokens to report at each position."""


class Token(NamedTuple):
    text: str
    logprob: float
    alternatives: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finish: Literal["stop", "length", "overflow"] = "stop"
    """`length`: cut off, as at `max_tokens`. `overflow`: the request did not fit the window."""
    tokens: tuple[Token, ...] = ()
    """Empty if the server gives no log-probabilities."""

    def probabilities(self, key: str, options: Sequence[str]) -> dict[str, float]:
        """How the model weighed the options for a JSON key, by their first token.

        Empty if that is unknown, as without log-probabilities: no confidence bar is then passed.
        """
        beginnings = self._beginnings(key)
        weights = {
            option: sum(p for text, p in beginnings if _can_begin(text, option))
            for option in options
        }
        if not any(weights.values()):
            return {}
        # An unreported option may be as likely as the last reported token, if that much is left.
        reported = [p for _, p in beginnings]
        if unreported := [option for option in options if not weights[option]]:
            left = max(min(*reported, 1 - sum(reported)), 0)
            weights |= dict.fromkeys(unreported, left / len(unreported))
        total = sum(weights.values())
        return {option: weight / total for option, weight in weights.items()}

    def _beginnings(self, key: str) -> list[tuple[str, float]]:
        """The ways in which a key's value might have begun, each with its probability."""
        # Tokens need not add up to the text: alone, SentencePiece's lose their leading space.
        spelt = "".join(token.text for token in self.tokens)
        value = re.search(rf'"{re.escape(key)}"\s*:\s*"?', spelt)
        start = 0
        for token in self.tokens:
            if value and start + len(token.text) > value.end():
                lead = spelt[start : value.end()].lstrip()
                weighed = list(token.alternatives)
                if token.text not in dict(weighed):
                    weighed.append((token.text, token.logprob))
                return [
                    (text[len(lead) :] if text.startswith(lead) else "", math.exp(logprob))
                    for text, logprob in ((text.lstrip(), logprob) for text, logprob in weighed)
                ]
            start += len(token.text)
        return []


def _can_begin(text: str, option: str) -> bool:
    """A token may also hold a whole option, and the marks that close it."""
    return bool(text) and (option.startswith(text) or re.split(r'\s*[",}]', text)[0] == option)


class Continuation(NamedTuple):
    """Raw text, and a fixed text that might follow it."""

    prompt: str
    text: str


@dataclass(slots=True)
class Usage:
    """Work that reached the model. Tokens of a shared prefix count once, where that is known."""

    requests: int = 0
    tokens_read: int = 0
    tokens_written: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.add, astuple(self), astuple(other)))

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.sub, astuple(self), astuple(other)))


class LanguageModel(Protocol):
    """Both methods take a batch, and answer in its order."""

    usage: Usage

    @property
    def name(self) -> str:
        """Identifies the weights and the back end, for caches and reports."""

    def generate(self, requests: Sequence[Request]) -> list[Reply]: ...

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        """The log-probability of each continuation's text."""

    def close(self) -> None: ...
