"""From a request to tool calls.

A small model chooses well and copies badly, so every argument is an enum of the request's own
phrases. What those phrases stand for is left to code. The model thus needs nothing but the
request, and nothing in a passage or an entry can steer it.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.tools import BaseTool
from pydantic import BaseModel

from explicitate import prompts
from explicitate.agents.assistant.state import Call
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema, parsed

_MAX_CALLS = 3
_MAX_TOKENS = 160
_NAME_WORDS = 8
_WORD = re.compile(r"\w+(?:[-'’.,/&]\w+)*")
_QUOTED = re.compile(r"""["“«]([^"“”«»]+)["”»]|(?<!\w)['‘](\S.*?)['’](?!\w)""")
# A rule outlasts the conversation, so the request must say that it is to last.
_LASTING = re.compile(
    r"\b(?:always|n?ever|whenever|now on|future|forward|glossary|rule|remember|permanently|"
    r"for good|any ?more|(?:every|each|any) ?(?:time|where)|stop)\b",
    re.IGNORECASE,
)
_ANNOUNCED = re.compile(r"(?:\b(?:as|with|say)|[:=])\s*$")
_CLAUSE_END = re.compile(
    r"\s*(?:[^\w\s]|$)|\s+(?:and|but|then|instead|please|for|not|rather|after|t?here|from|too|now|in|as|so)\b"
)


class _Calls(BaseModel):
    calls: list[dict[str, str]]


def route(request: str, tools: Sequence[BaseTool], model: LanguageModel) -> list[Call]:
    """The calls that a request asks for, in its order. Empty if the reply is unusable."""
    preamble = prompts.few_shot("route", tools={tool.name: tool.description for tool in tools})
    chat = (*preamble, prompts.ask("route", request=request))
    options = _options(request)
    offered = [tool for tool in tools if tool.name != "save_rule" or _LASTING.search(request)]
    shapes = {tool.name: _arguments(tool, options) for tool in offered}
    call = {"anyOf": [object_schema(tool={"const": n}, **shape) for n, shape in shapes.items()]}
    calls = {"type": "array", "items": call, "minItems": 1, "maxItems": _MAX_CALLS}
    schema = object_schema(calls=calls) | {"$defs": {k: {"enum": v} for k, v in options.items()}}
    (reply,) = model.generate([Request(chat, _MAX_TOKENS, schema)])
    answer = parsed(_Calls, reply) or _Calls(calls=[])
    found = [Call(tool=values.pop("tool", ""), arguments=values) for values in answer.calls]
    # Some servers ignore the schema.
    valid = [c for c in found[:_MAX_CALLS] if _obeys(c, shapes, options)]
    return [call for at, call in enumerate(valid) if call not in valid[:at]]


def _arguments(tool: BaseTool, options: Mapping[str, list[str]]) -> dict[str, dict[str, Any]]:
    def shape(name: str, declared: Mapping[str, Any]) -> dict[str, Any]:
        if "enum" in declared:
            return {"enum": declared["enum"]}
        return {"$ref": f"#/$defs/{name if name in options else 'clause'}"}

    return {name: shape(name, declared) for name, declared in tool.args.items()}


def _obeys(call: Call, shapes: Mapping[str, Any], options: Mapping[str, list[str]]) -> bool:
    shape = shapes.get(call.tool)
    if shape is None or shape.keys() != call.arguments.keys():
        return False
    return all(
        value in (shape[name].get("enum") or options[shape[name]["$ref"].rpartition("/")[2]])
        for name, value in call.arguments.items()
    )


def _options(request: str) -> dict[str, list[str]]:
    """For a name, any few words. For the rest, words that run to the end of a clause."""
    words = list(_WORD.finditer(request))
    quoted = [(match[1] or match[2]).strip() for match in _QUOTED.finditer(request)]
    names, clauses, announced = [], [], []
    for at, first in enumerate(words):
        for count, last in enumerate(words[at:], 1):
            phrase = request[first.start() : last.end()]
            if count <= _NAME_WORDS:
                names += [phrase, re.sub("['’]s$", "", phrase)]
            if count == 1 or _CLAUSE_END.match(request, last.end()):
                clauses.append(phrase)
                announced += [phrase] if _ANNOUNCED.search(request, 0, first.start()) else []
    found = {"name": names + quoted, "clause": clauses + quoted, "wording": quoted or clauses}
    found["gloss"] = quoted or announced
    return {kind: list(dict.fromkeys(["", *phrases])) for kind, phrases in found.items()}
