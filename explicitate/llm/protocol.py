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
    """`length`: cut at `max_tokens`. `overflow`: the request did not fit the model's window."""
    tokens: tuple[Token, ...] = ()
    """Empty if the server gives no log-probabilities."""

    def probabilities(self, key: str, options: Sequence[str]) -> dict[str, float]:
        """How the model weighed the options for a JSON key, by their first token.

        Without log-probabilities, the option that it wrote has all the weight.
        """
        value = re.search(rf'"{re.escape(key)}"\s*:\s*"?', self.text)
        if value is None:
            return {}
        beginnings = {self.text[value.end() : value.end() + 2].rstrip('",} '): 0.0}
        start = 0
        for token in self.tokens:
            if start + len(token.text) > value.end():
                lead = self.text[start : value.end()]
                weighed = dict(token.alternatives) | {token.text: token.logprob}
                beginnings = {t[len(lead) :]: p for t, p in weighed.items() if t.startswith(lead)}
                break
            start += len(token.text)
        weights = {
            option: sum(math.exp(p) for t, p in beginnings.items() if t and option.startswith(t))
            for option in options
        }
        total = sum(weights.values())
        return {option: weight / total for option, weight in weights.items()} if total else {}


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
