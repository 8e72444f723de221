"""What a reader profile changes: how much is explained, and which field needs no explaining."""

from collections.abc import Collection
from typing import Literal

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.core.taxonomy import SkipReason
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema, parsed
from explicitate.survey.case import Case

_LEANINGS = {"less": 0.9, "average": 0.0, "more": -0.4}
_NO_FIELD = "none"
_PROFILE_SCHEMA = object_schema(knowledge={"enum": list(_LEANINGS)}, field=phrase_schema(3))
_FIELD_SCHEMA = object_schema(belongs={"type": "boolean"})


class Profile(BaseModel):
    knowledge: Literal["less", "average", "more"] = "average"
    """Their general knowledge, against an average adult's."""
    field: str = Field(default=_NO_FIELD, max_length=200)

    @property
    def leaning(self) -> float:
        # Outside their field, specialists are general readers.
        is_specialist = self.knowledge == "more" and self.field != _NO_FIELD
        return 0 if is_specialist else _LEANINGS[self.knowledge]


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
    replies = model.generate(list(requests.values()))
    return {
        text: parsed(Profile, reply) or Profile()
        for text, reply in zip(requests, replies, strict=True)
    }


def spare_experts(cases: list[Case], model: LanguageModel, profiles: dict[str, Profile]) -> None:
    """Drop the glosses on what lies in the readers' own field."""
    requests = {}
    for case in cases:
        field = profiles.get(case.segment.audience.profile or "", Profile()).field
        if case.gloss and case.skip is None and not case.is_required and field != _NO_FIELD:
            question = prompts.ask("field", field=field, name=case.name, gloss=case.gloss.text)
            requests[case] = Request((*prompts.few_shot("field"), question), 16, _FIELD_SCHEMA)
    for case, answer, _ in ask_each(model, requests, _Verdict, "profile"):
        if answer and answer.belongs:
            case.leave(SkipReason.FAMILIAR, "profile", "it lies in these readers' field")
