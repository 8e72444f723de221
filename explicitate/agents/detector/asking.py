"""The one question for the model: what sort of phrase is this?

A small model cannot tell whether marked words explain something, nor whether the source has them.
But it tells a job from a given name, and a place from an action, in any language that it reads.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.detection.additions import Addition
from explicitate.detection.clues import Clue
from explicitate.llm.protocol import LanguageModel, Message, Reply, Request
from explicitate.llm.tool_calls import object_schema, parsed

_CONTEXT = 4
_LONGEST_PHRASE = 12
_MAX_TOKENS = 16
# The weight of an answer that comes with no probabilities. The rest is spread over all sorts.
_TRUST = 0.5


class Sort(StrEnum):
    """No two begin alike, as they are weighed by their first token."""

    PLACE = "place"
    NATIONALITY = "nationality"
    TITLE = "title"
    KIND = "kind"
    INSTITUTION = "institution"
    SOMEBODY = "somebody"
    ACTION = "action"
    OTHER = "other"


class _Answer(BaseModel):
    sort: Sort = Field(alias="is")


Opinion = Mapping[str, float]
"""The probability of each sort. It is empty if the reply is unusable."""

_SORTS = [sort.value for sort in Sort]
_SCHEMA = object_schema(**{"is": {"enum": _SORTS}})


def ask(clues: Sequence[Clue], model: LanguageModel) -> dict[Clue, Opinion]:
    preamble = prompts.few_shot("detect")
    requests = [
        Request((*preamble, _question(clue.addition)), _MAX_TOKENS, _SCHEMA, alternatives=10)
        for clue in clues
    ]
    replies = zip(clues, model.generate(requests), strict=True)
    return {clue: _opinion(reply) for clue, reply in replies}


def _opinion(reply: Reply) -> Opinion:
    if not (answer := parsed(_Answer, reply)):
        return {}
    hedged = {s: _TRUST * (s == answer.sort) + (1 - _TRUST) / len(_SORTS) for s in _SORTS}
    return reply.probabilities("is", _SORTS) or hedged


def _question(addition: Addition) -> Message:
    words, text = addition.aligned.target, addition.aligned.pair.translation
    places = addition.places[:_LONGEST_PHRASE]

    def excerpt(margin: int) -> str:
        shown = words[max(places.start - margin, 0) : places.stop + margin]
        return " ".join(text[shown[0].start : shown[-1].end].split())

    return prompts.ask("detect", text=excerpt(_CONTEXT), phrase=excerpt(0))
