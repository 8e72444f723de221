"""Tool calls, as generation under a schema.

Models' own tool syntaxes need a matching template and parser on the server, and some templates
drop earlier calls. A schema works with every model, and cannot name a tool that does not exist.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from explicitate.llm.protocol import LanguageModel, Message, Reply, Request

_MAX_TOKENS = 64

_Answer = TypeVar("_Answer", bound=BaseModel)


class ToolCall(NamedTuple):
    name: str
    arguments: BaseModel
    text: str
    """The call as the model wrote it, for the next turn."""


class _Call(BaseModel):
    tool: str
    arguments: dict[str, Any]


def call_tools(
    model: LanguageModel,
    chats: Sequence[tuple[Message, ...]],
    tools: Mapping[str, type[BaseModel]],
) -> list[ToolCall | None]:
    """One call for each chat, or `None` where the reply is no valid call."""
    schema = {
        "anyOf": [
            object_schema(tool={"const": name}, arguments=object_schema(**_parameters(arguments)))
            for name, arguments in tools.items()
        ]
    }
    replies = model.generate([Request(chat, _MAX_TOKENS, schema) for chat in chats])
    return [_parse(reply.text, tools) for reply in replies]


def object_schema(**properties: Mapping[str, Any]) -> dict[str, Any]:
    """The schema of an object with just these properties, in this order."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _parameters(arguments: type[BaseModel]) -> dict[str, Any]:
    return dict(arguments.model_json_schema()["properties"])


def _parse(text: str, tools: Mapping[str, type[BaseModel]]) -> ToolCall | None:
    try:
        call = _Call.model_validate_json(text)
        return ToolCall(call.tool, tools[call.tool].model_validate(call.arguments), text)
    except (ValidationError, KeyError):
        return None


def parsed(answer: type[_Answer], reply: Reply) -> _Answer | None:
    try:
        return answer.model_validate_json(reply.text)
    except ValidationError:
        return None
