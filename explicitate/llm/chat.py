"""What chat templates need, the same in process and through a server."""

import re
from collections.abc import Sequence

from explicitate.llm.protocol import Message

# Llama 3's templates print today's date, which would change greedy replies from day to day.
TEMPLATE_OPTIONS = {"enable_thinking": False, "date_string": "26 Jul 2024"}

_CONTROL_TOKEN = re.compile(r"<(?=\|[^\s|<>]+\|>|/?(?:s|think|tool_call|tool_response)>)")


def as_text(text: str) -> str:
    """Break up anything that a tokeniser would take for a control token."""
    return _CONTROL_TOKEN.sub("< ", text)


def chat_turns(messages: Sequence[Message], model: str) -> list[dict[str, str]]:
    turns = [{"role": role, "content": as_text(content)} for role, content in messages]
    # SmolLM3's template has no variable for its date; this flag drops the whole header.
    if "smollm3" in model.lower() and turns[0]["role"] == "system":
        turns[0]["content"] += " /no_think /system_override"
    return turns
