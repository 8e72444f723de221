"""A model that rates glosses on the three questions of Han et al. (arXiv 2312.01308)."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, ConfigDict

from explicitate import prompts
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import parsed

MAX_TOKENS = 32


class Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    needed: bool
    right: bool
    fits: bool


def judge(passages: Sequence[tuple[str, str]], model: LanguageModel) -> Iterator[Verdict | None]:
    """A verdict on each (readers' language, passage), or `None` if the reply is unusable."""
    shots, schema = prompts.few_shot("rate"), Verdict.model_json_schema()
    requests = [
        Request((*shots, prompts.ask("rate", readers=readers, passage=passage)), MAX_TOKENS, schema)
        for readers, passage in passages
    ]
    for reply in model.generate(requests):
        yield parsed(Verdict, reply)
