"""A quiz bowl player who sees the beginning of a question, and nothing else."""

import math
from collections.abc import Sequence
from itertools import takewhile

from explicitate import prompts
from explicitate.core.errors import ModelError
from explicitate.llm.protocol import Continuation, LanguageModel, Reply, Request
from explicitate.llm.usability import requiring

MAX_TOKENS = 10


class Guesser:
    """The prompt is raw text with a short cue, since each prefix pays for whatever follows it."""

    def __init__(self, model: LanguageModel, language: str) -> None:
        self.model = model
        self._shots = next(e for e in prompts.examples("guess") if e["language"] == language)

    def prompt(self, prefix: str) -> str:
        words, examples = self._shots["words"], self._shots["examples"]
        text = " ".join(prefix.split())
        return prompts.render("guess", "question", text=text, words=words, examples=examples)

    def guess(self, prefixes: Sequence[str]) -> list[tuple[str, float]]:
        """The greedy answer to each prefix, and its probability."""
        requests = [Request(self.prompt(prefix), MAX_TOKENS, stop=("\n",)) for prefix in prefixes]
        with requiring(lambda _, reply: bool(reply.tokens)):
            return [self._read(reply) for reply in self.model.generate(requests)]

    def logprobs(self, answers: Sequence[tuple[str, str]]) -> list[float]:
        """The log-probability of each (prefix, answer). It has no bearing on any guess."""
        return self.model.score(
            [Continuation(self.prompt(prefix), f" {answer}") for prefix, answer in answers]
        )

    def _read(self, reply: Reply) -> tuple[str, float]:
        if reply.finish == "overflow":
            raise ModelError(f"a question does not fit the window of {self.model.name}")
        answer = reply.text.partition("\n")[0].strip()
        if not answer:
            return "", 0.0
        if not reply.tokens:
            raise ModelError(f"{self.model.name} gives no log-probabilities, which buzzing needs")
        # Only some back ends report the token that ends the line, so it never counts.
        tokens = takewhile(lambda token: "\n" not in token.text, reply.tokens)
        return answer, math.exp(sum(token.logprob for token in tokens))
