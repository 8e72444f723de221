"""The model's first reading of a name: what it means here, and whether these readers know it.

Shown an entry, a small model takes it for the right one: asked about a footballer, it accepts the
writer of that surname. With no entry in sight, it says "footballer". So it reads first, and a
short name is glossed only where that reading and an entry agree.
"""

from contextlib import suppress
from enum import IntEnum

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.agents.explicitator.case import Case, pending
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.glosses.checks import RejectedError, check
from explicitate.glosses.gloss import MAX_WORDS
from explicitate.llm.protocol import LanguageModel, Message, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.tools.categories import BUILDING, PERSON, PLACE, SETTLEMENT, categories, domains
from explicitate.tools.distance import Familiarity
from explicitate.tools.lookup import Sense
from explicitate.tools.mentions import NUMERAL, is_acronym
from explicitate.tools.phrases import parse

_SCHEMA = object_schema(**{"is": phrase_schema(6), "known": {"type": "boolean"}})
_COMMON_WORDS_ZIPF = 3.4
# A model overrates what readers know, since it knows so much itself. Its odds are shifted by the
# name's frequency, and lowered by how much commoner the name is among the source's readers.
_EVEN_ZIPF = 3.2
_ODDS_PER_ZIPF = 0.2
_ODDS_PER_GAP = 0.12
_ODDS_IF_FOREIGN_TO_BOTH = 0.1


class Agreement(IntEnum):
    CONFLICT = 0
    POSSIBLE = 1
    """Nothing speaks against the entry, and little for it."""
    SAME_KIND = 2
    SAME_KIND_AND_ORIGIN = 3


class _Reading(BaseModel):
    text: str = Field(alias="is", max_length=400)
    known: bool


def read(cases: list[Case], model: LanguageModel, length: Length) -> None:
    preamble = prompts.few_shot("read")
    for case in pending(cases):
        narrow(case)
    requests = {
        case: Request((*preamble, _question(case)), MAX_TOKENS, _SCHEMA, alternatives=5)
        for case in pending(cases)
        if case.reading is None and (not is_distinctive(case) or _may_be_known(case))
    }
    for case, answer, reply in ask_each(model, requests, _Reading, "read"):
        if answer is None:
            case.leave(SkipReason.MODEL_FAILED, "read", "the reply is unusable")
            continue
        case.reading = answer.text
        known = reply.probabilities("known", ["true", "false"]).get("true", answer.known)
        if _may_be_known(case) and known + _frequency_odds(case) > 0.5:
            case.leave(SkipReason.FAMILIAR, "read", f"{known:.0%} sure that these readers know it")
        elif narrow(case) and length is Length.AUTO and _says_enough(case, answer.text):
            # The reading passes as the gloss, so the entries need not be read at all.
            with suppress(RejectedError):
                case.gloss = check(answer.text, case.senses[0], case.context, MAX_WORDS[length])
                case.choose(case.senses[0], "read")


def narrow(case: Case) -> bool:
    """Keep the senses that agree best with the reading. False if none can be meant."""
    scores = [agreement(case, sense) for sense in case.senses]
    kept = [s for s, score in zip(case.senses, scores, strict=True) if score == max(scores)]
    if max(scores) is Agreement.CONFLICT:
        case.leave(SkipReason.UNSURE, "read", "no entry agrees with the reading")
    elif _overlooks_home_town(case, kept):
        case.leave(SkipReason.UNSURE, "read", "the source's country has a town of this name too")
    case.senses = kept
    return case.skip is None


def _overlooks_home_town(case: Case, kept: list[Sense]) -> bool:
    """Lacking any clue, the model picks the bigger town; a writer more often means the nearer."""
    source = case.segment.source_locale
    countries = {country for sense in kept for country in sense.countries}
    if source is None or source.country in countries or SETTLEMENT not in kept[0].categories:
        return False
    has_clue = countries & parse(case.excerpt(24, 24), case.context.tongue.code).countries
    return not has_clue and any(
        source.country in sense.countries and sense.is_in_gazetteer for sense in case.senses
    )


def agreement(case: Case, sense: Sense) -> Agreement:
    if _is_one_of_many(case, sense):
        return Agreement.CONFLICT
    if case.reading is None:
        return Agreement.POSSIBLE
    if case.context.is_quoted and domains(sense.categories) & {PERSON, PLACE}:
        return Agreement.CONFLICT  # It is something named after them.
    found = _compare(case.reading, sense)
    if is_distinctive(case):
        # The model misremembers people more often than two share a rare name.
        return max(found, Agreement.POSSIBLE)
    is_near = _is_near(case, sense)
    # A far-off town is hardly ever a sentence's subject; a person of that name may be.
    if SETTLEMENT in sense.categories and not is_near and case.context.is_subject():
        return Agreement.CONFLICT
    # Many bear a surname or a title, and the sources hold only some of them.
    if sense.is_person and _is_regnal(case.name) and not is_near:
        return Agreement.CONFLICT
    if (
        sense.is_person
        and found is Agreement.POSSIBLE
        and (" " not in case.name or _is_regnal(case.name))
    ):
        return Agreement.CONFLICT
    return found


def is_distinctive(case: Case) -> bool:
    """Whether few things can bear the name: it has several words, one rare, and no numeral."""
    is_rare = (case.distance().audience.zipf or 0) < _COMMON_WORDS_ZIPF
    return " " in case.name and is_rare and not _is_regnal(case.name) and not case.has_many_senses


def _is_near(case: Case, sense: Sense) -> bool:
    source = case.segment.source_locale
    return source is None or bool(sense.countries & source.countries)


def _is_one_of_many(case: Case, sense: Sense) -> bool:
    """Whether the entry is "National Museum in Vell", and the text says nothing of Vell."""
    if BUILDING not in sense.categories or is_acronym(case.name):
        return False
    grammar, code = case.context.grammar, case.context.tongue.code
    *_, link, place = ["", "", *sense.label.split()]
    is_qualified = link in grammar.locatives | grammar.genitives
    return is_qualified and not parse(place, code).keys <= parse(case.excerpt(24, 24), code).keys


def _compare(reading: str, sense: Sense) -> Agreement:
    phrase = parse(reading, "en")
    stated = {key for fact in sense.outline for key in fact.phrase.keys} | sense.countries
    countries = {key for key in stated if key.isupper()}
    if phrase.countries and countries and not phrase.countries & countries:
        return Agreement.CONFLICT
    read, listed = categories([phrase]), sense.categories
    nouns = {head.key for fact in sense.outline for head in fact.phrase.heads}
    if not (read & listed or nouns & {head.key for head in phrase.heads}):
        is_vague = not read or not listed or (listed == {PERSON} and PERSON in domains(read))
        return Agreement.POSSIBLE if is_vague else Agreement.CONFLICT
    origins = {term.key for term in phrase.content if term.is_proper}
    if origins & stated:
        return Agreement.SAME_KIND_AND_ORIGIN
    # A "king of Greece" is not the Roman emperor of the same name.
    return Agreement.POSSIBLE if origins and sense.is_person else Agreement.SAME_KIND


def _says_enough(case: Case, reading: str) -> bool:
    """Whether the reading leaves one sense, and calls it what its best description does."""
    sense = case.senses[0]
    if case.segment.audience.language != "en" or is_acronym(case.name):
        return False
    if agreement(case, sense) < Agreement.SAME_KIND_AND_ORIGIN:
        return False
    best = {head.key for head in sense.outline[0].phrase.heads}
    is_best = bool(best & parse(reading, "en").keys) or SETTLEMENT in sense.categories
    return is_best and len(case.senses) == 1


def _may_be_known(case: Case) -> bool:
    is_distant = case.distance(case.senses[0]).familiarity is Familiarity.DISTANT
    # The signals describe general readers, and say little of specialists.
    return not case.is_required and (not is_distant or case.segment.audience.profile is not None)


def _frequency_odds(case: Case) -> float:
    distance = case.distance()
    if distance.audience.zipf is None or case.segment.audience.profile:
        return 0
    shift = (distance.audience.zipf - _EVEN_ZIPF) * _ODDS_PER_ZIPF
    # For several words the frequency is only a bound, so a high one shows little.
    shift = shift if distance.is_one_word else min(shift, _ODDS_PER_ZIPF / 2)
    # What is as foreign to the source's readers was not explained to them either.
    shift += 0 if _is_near(case, case.senses[0]) else _ODDS_IF_FOREIGN_TO_BOTH
    return shift - max(distance.gap, 0) * _ODDS_PER_GAP


def _is_regnal(name: str) -> bool:
    words = name.split()
    return len(words) == 2 and bool(NUMERAL.fullmatch(words[1]))


def _question(case: Case) -> Message:
    return prompts.ask(
        "read",
        readers=case.segment.audience,
        source=case.source_language,
        text=case.excerpt(14, 8),
        name=case.name,
    )
