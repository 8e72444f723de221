"""The model's reading of a mention: its full name, and what it is.

Shown an entry, a small model takes it for the right one: asked about a footballer, it accepts the
writer of that surname. With no entry in sight, it says "footballer". So it reads first, and the
link score holds the entries against that reading.
"""

from collections.abc import Iterable

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.core.locale import country_name
from explicitate.llm.protocol import LanguageModel, Message, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.pipeline.link import Reading
from explicitate.pipeline.site import Site

_SCHEMA = object_schema(**{"name": phrase_schema(9), "is": phrase_schema(12)})


class _Answer(BaseModel):
    name: str = Field(max_length=400)
    description: str = Field(alias="is", max_length=400)


def read(sites: Iterable[Site], model: LanguageModel) -> dict[Site, Reading | None]:
    preamble = prompts.few_shot("read")
    requests = {site: Request((*preamble, _question(site)), MAX_TOKENS, _SCHEMA) for site in sites}
    answers = ask_each(model, requests, _Answer)
    return {site: Reading(a.name, a.description) if a else None for site, a in answers.items()}


def _question(site: Site) -> Message:
    source, context = site.segment.source_locale, site.context
    region = f" ({country_name(source.region, 'en')})" if source and source.region else ""
    return prompts.ask(
        "read",
        source=source and source.language_name + region,
        text=f"{context.earlier} {context.passage}".strip(),
        name=site.name,
    )
