"""The model's first reading of a name: what it means here, and whether these readers know it.

Shown an entry, a small model takes it for the right one: asked about a footballer, it accepts the
writer of that surname. With no entry in sight, it says "footballer". So it reads first, and the
entries are then held against that reading.
"""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.agreement import Agreement, agreement, narrow
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.glosses.checks import RejectedError
from explicitate.glosses.gloss import MAX_WORDS
from explicitate.languages.phrases import parse
from explicitate.llm.protocol import LanguageModel, Message, Reply, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.survey.case import Case, pending
from explicitate.survey.namesakes import is_regnal
from explicitate.tools.categories import SETTLEMENT
from explicitate.tools.distance import Familiarity
from explicitate.tools.spot import is_acronym

_SCHEMA = object_schema(**{"is": phrase_schema(6), "known": {"type": "boolean"}})
# A model overrates what readers know, since it knows so much itself. Its odds are shifted by the
# name's frequency, and lowered by how much commoner the name is among the source's readers.
_EVEN_ZIPF = 3.2
_ODDS_PER_ZIPF = 0.2
_ODDS_PER_GAP = 0.12
_ODDS_IF_FOREIGN_TO_BOTH = 0.1
_ODDS_PER_LEANING = 0.6
_FAMOUS_RULER_EDITIONS = 150


class _Reading(BaseModel):
    text: str = Field(alias="is", max_length=400)
    known: bool


def read(cases: list[Case], model: LanguageModel, length: Length) -> None:
    unread = [case for case in pending(cases) if case.reading is None]
    for case, answer, reply in _ask(unread, model):
        if answer is None:
            case.leave(SkipReason.MODEL_FAILED, "read", "the reply is unusable")
            continue
        case.reading = answer.text
        known = _known(case, answer, reply)
        if _may_be_known(case) and known > 0.5:
            case.leave(SkipReason.FAMILIAR, "read", f"these readers know it, by {known:.2f}")
        elif narrow(case) and length is Length.AUTO and _says_enough(case, answer.text):
            # The reading passes as the gloss, so the entries need not be read at all.
            with suppress(RejectedError):
                case.gloss = case.check(answer.text, case.senses[0], MAX_WORDS[length])
                case.choose(case.senses[0], "read")


def needs(cases: list[Case], model: LanguageModel) -> list[float]:
    """How much the agent thinks that each name needs a gloss, whether or not it could give one."""
    return [
        1 - _known(c, answer, reply) if answer else 0 for c, answer, reply in _ask(cases, model)
    ]


def _ask(cases: list[Case], model: LanguageModel) -> Iterator[tuple[Case, _Reading | None, Reply]]:
    preamble = prompts.few_shot("read")
    requests = {
        case: Request((*preamble, _question(case)), MAX_TOKENS, _SCHEMA, alternatives=5)
        for case in cases
    }
    return ask_each(model, requests, _Reading, "read")


def _known(case: Case, answer: _Reading, reply: Reply) -> float:
    belief = reply.probabilities("known", ["true", "false"]).get("true", answer.known)
    return belief + _frequency_odds(case) - case.leaning * _ODDS_PER_LEANING


def _says_enough(case: Case, reading: str) -> bool:
    """Whether the reading leaves one sense, and calls it what its best description does."""
    sense = case.senses[0]
    if sense.fullest.language_code != "en" or is_acronym(case.name):
        return False
    if agreement(case, sense) < Agreement.CONFIRMED:
        return False
    best = {head.key for head in sense.outline[0].phrase.heads}
    is_best = bool(best & parse(reading, "en").keys) or SETTLEMENT in sense.categories
    return is_best and len(case.senses) == 1


def _may_be_known(case: Case) -> bool:
    distance = case.distance(case.senses[0])
    # Readers know the name Louis, and that does not tell them who Louis VIII was.
    is_minor = distance.editions is not None and distance.editions < _FAMOUS_RULER_EDITIONS
    is_minor_ruler = is_minor and is_regnal(case.name)
    is_distant = is_minor_ruler or distance.familiarity is Familiarity.DISTANT
    return not case.is_required and not is_distant


def _frequency_odds(case: Case) -> float:
    distance = case.distance()
    if distance.audience.zipf is None:
        return 0
    shift = (distance.audience.zipf - _EVEN_ZIPF) * _ODDS_PER_ZIPF
    # For several words the frequency is only a bound, so a high one shows little.
    shift = shift if distance.is_one_word else min(shift, _ODDS_PER_ZIPF / 2)
    # What is as foreign to the source's readers was not explained to them either.
    is_foreign = any(not case.is_near(sense) for sense in case.senses[:1])
    shift += _ODDS_IF_FOREIGN_TO_BOTH * (distance.is_one_word and is_foreign)
    return shift - max(distance.gap, 0) * _ODDS_PER_GAP


def _in_english(case: Case) -> str | None:
    """The name in an English source, which a small model reads better than the translation."""
    segment = case.segment
    if case.source_language != "English" or segment.audience.language == "en":
        return None
    before, name, after = segment.source.partition(case.name)
    if not name or name in after:
        return None
    return " ".join(
        f"{' '.join(before.split(' ')[-20:])}{name}{' '.join(after.split(' ')[:12])}".split()
    )


def _question(case: Case) -> Message:
    return prompts.ask(
        "read",
        readers=case.segment.audience,
        source=case.source_language,
        text=_in_english(case) or case.excerpt(14, 8),
        name=case.name,
    )
