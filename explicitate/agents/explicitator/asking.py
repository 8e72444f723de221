"""Putting one question a name to the model."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import parsed

MAX_TOKENS = 64

_Key = TypeVar("_Key")
_Answer = TypeVar("_Answer", bound=BaseModel)


def phrase_schema(words: int, *, commas: bool = False) -> dict[str, Any]:
    """A phrase with no clause marks, which are what a small model starts to ramble with."""
    word = r'[^"\\ \n,;:()]{1,30}'
    gap = ",? " if commas else " "
    # With slack: a grammar that cuts a phrase short makes nonsense, where a check rejects it.
    return {"type": "string", "pattern": f"^{word}({gap}{word}){{0,{words + 3}}}$"}


def ask_each(
    model: LanguageModel, requests: Mapping[_Key, Request], answer: type[_Answer]
) -> dict[_Key, _Answer | None]:
    """Each parsed answer, or `None` where the reply is unusable."""
    replies = model.generate(list(requests.values()))
    return {key: parsed(answer, reply) for key, reply in zip(requests, replies, strict=True)}
