"""What a reader profile changes: how much is explained, and which field needs no explaining."""

from collections.abc import Collection, Mapping
from typing import Literal

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.core.taxonomy import Amount, SkipReason
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.pipeline.gloss import Gloss
from explicitate.pipeline.site import Site

_BIASES = {"less": Amount.GENEROUS.bias, "average": 0.0, "more": Amount.SPARING.bias / 2}
_NO_FIELD = "none"
_PROFILE_SCHEMA = object_schema(knowledge={"enum": list(_BIASES)}, field=phrase_schema(3))
_FIELD_SCHEMA = object_schema(belongs={"type": "boolean"})


class Profile(BaseModel):
    knowledge: Literal["less", "average", "more"] = "average"
    """Their general knowledge, against an average adult's."""
    field: str = Field(default=_NO_FIELD, max_length=200)

    @property
    def bias(self) -> float:
        # Outside their field, specialists are general readers.
        is_specialist = self.knowledge == "more" and self.field != _NO_FIELD
        return 0 if is_specialist else _BIASES[self.knowledge]


class _Verdict(BaseModel):
    belongs: bool


def interpret(descriptions: Collection[str], model: LanguageModel) -> dict[str, Profile]:
    preamble = prompts.few_shot("profile")
    requests = {
        text: Request(
            (*preamble, prompts.ask("profile", readers=text)), MAX_TOKENS, _PROFILE_SCHEMA
        )
        for text in descriptions
    }
    return {text: one or Profile() for text, one in ask_each(model, requests, Profile).items()}


def spare_experts(
    glosses: Mapping[Site, Gloss | SkipReason],
    model: LanguageModel,
    profiles: Mapping[str, Profile],
) -> dict[Site, Gloss | SkipReason]:
    """The glosses, without those on what lies in the readers' own field."""
    requests = {}
    for site, gloss in glosses.items():
        field = profiles.get(site.segment.audience.profile or "", Profile()).field
        if isinstance(gloss, Gloss) and not site.is_required and field != _NO_FIELD:
            question = prompts.ask("field", field=field, name=site.name, gloss=gloss.text)
            requests[site] = Request((*prompts.few_shot("field"), question), 16, _FIELD_SCHEMA)
    answers = ask_each(model, requests, _Verdict)
    known = (site for site, answer in answers.items() if answer and answer.belongs)
    return {**glosses, **dict.fromkeys(known, SkipReason.FAMILIAR)}
