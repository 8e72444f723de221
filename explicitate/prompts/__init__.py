"""Prompts, as Jinja files of macros, and their examples."""

import json
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from operator import itemgetter
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from explicitate.llm.protocol import Message

Example = Mapping[str, Any]

_TEMPLATES = Environment(
    loader=PackageLoader(__name__, "."),
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)


def render(template: str, macro: str, **values: object) -> str:
    module = _TEMPLATES.get_template(f"{template}.jinja").module
    return str(getattr(module, macro)(**values)).strip()


@cache
def examples(template: str) -> list[Example]:
    text = files(__name__).joinpath(f"{template}.toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text)["example"])


def few_shot(
    template: str,
    answer: Callable[[Example], object] = itemgetter("answer"),
    shots: Sequence[Example] = (),
    **values: object,
) -> tuple[Message, ...]:
    """Instructions and examples: the prefix that all of a template's requests share."""
    messages = [Message("system", render(template, "system", **values))]
    for example in shots or examples(template):
        reply = json.dumps(answer(example), ensure_ascii=False, separators=(",", ":"))
        messages += [ask(template, **example["question"]), Message("assistant", reply)]
    return tuple(messages)


def ask(template: str, **values: object) -> Message:
    return Message("user", render(template, "question", **values))
