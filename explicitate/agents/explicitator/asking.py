"""Putting one question a name to the model."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from explicitate.llm.protocol import LanguageModel, Reply, Request
from explicitate.llm.tool_calls import parsed
from explicitate.survey.case import Case

MAX_TOKENS = 64

_Answer = TypeVar("_Answer", bound=BaseModel)


def phrase_schema(words: int) -> dict[str, Any]:
    """A phrase with no clause marks, which are what a small model starts to ramble with."""
    word = r'[^"\\ \n,;:()]{1,30}'
    # With slack: a grammar that cuts a phrase short makes nonsense, where a check rejects it.
    return {"type": "string", "pattern": f"^{word}( {word}){{0,{words + 3}}}$"}


def ask_each(
    model: LanguageModel, requests: Mapping[Case, Request], answer: type[_Answer], stage: str
) -> Iterator[tuple[Case, _Answer | None, Reply]]:
    """Each case with its parsed answer, or with `None` if the reply is unusable."""
    for case, reply in zip(requests, model.generate(list(requests.values())), strict=True):
        case.note(stage, reply.text[:300] or reply.finish)
        yield case, parsed(answer, reply), reply
