"""Greedy decoding of one request, under its schema."""

import json
from collections.abc import Collection
from typing import Any, Literal

import torch
from llguidance import LLMatcher, LLTokenizer
from torch import Tensor

from explicitate.llm.protocol import Reply, Request, Token


def compile_schema(request: Request, vocabulary: LLTokenizer) -> LLMatcher:
    grammar = LLMatcher.grammar_from_json_schema(
        json.dumps(request.schema), defaults={"whitespace_flexible": False}
    )
    matcher = LLMatcher(vocabulary, grammar, log_level=0)
    if matcher.is_error():
        raise ValueError(f"unsupported schema: {matcher.get_error()}")
    return matcher


class Decoder:
    """Tokens that the schema forces are appended unasked, and cost no pass of their own."""

    def __init__(
        self, request: Request, tokenizer: Any, ends: Collection[int], matcher: LLMatcher | None
    ) -> None:
        self._request = request
        self._tokenizer = tokenizer
        self._ends = ends
        self._matcher = matcher
        self._tokens: list[Token] = []
        self._finish: Literal["stop", "length"] = "stop"
        self.ids: list[int] = []

    @property
    def is_free(self) -> bool:
        """Whether it writes prose, under no schema."""
        return self._matcher is None

    def forced(self) -> list[int]:
        if self._matcher is None:
            return []
        ids = self._matcher.compute_ff_tokens()
        self._matcher.consume_tokens(ids)
        self.ids += ids
        self._tokens += [Token(self._decode([id]), 0.0) for id in ids]
        return ids

    def step(self, logprobs: Tensor) -> list[int]:
        """Choose the next token. Returns the tokens for the model to read, or none at the end."""
        scores = logprobs[0]
        if self._matcher is not None:
            allowed = torch.frombuffer(
                bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8
            )
            scores = scores.masked_fill(allowed == 0, -torch.inf)
        id = int(scores.argmax())
        if id in self._ends:
            return []
        best = scores.topk(self._request.alternatives)
        alternatives = tuple(
            (self._decode([other]), logprob)
            for logprob, other in zip(best.values.tolist(), best.indices.tolist(), strict=True)
            if logprob > -torch.inf
        )
        self.ids.append(id)
        self._tokens.append(Token(self._decode([id]), float(scores[id]), alternatives))
        if self._matcher is not None:
            self._matcher.consume_token(id)
        unread = [id, *self.forced()]
        if self._matcher is not None and self._matcher.is_stopped():
            return []
        if any(stop in self._decode(self.ids) for stop in self._request.stop):
            return []
        if len(self.ids) >= self._request.max_tokens:
            self._finish = "length"
            return []
        return unread

    def reply(self) -> Reply:
        text = self._decode(self.ids)
        for stop in self._request.stop:
            text = text.partition(stop)[0]
        return Reply(text, self._finish, tuple(self._tokens))

    def _decode(self, ids: list[int]) -> str:
        return str(self._tokenizer.decode(ids, clean_up_tokenization_spaces=False))
