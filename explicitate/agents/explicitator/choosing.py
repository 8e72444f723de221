"""With the entries before it, the model picks a sense or none, and words the gloss."""

from typing import Any

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.agreement import Agreement, agreement
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.core.locale import Locale
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.glosses.checks import RejectedError
from explicitate.glosses.gloss import MAX_WORDS
from explicitate.glosses.verbatim import lead_gloss, plain_glosses
from explicitate.llm.protocol import LanguageModel, Message, Reply, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.survey.case import Case, pending
from explicitate.survey.namesakes import is_distinctive
from explicitate.tools.categories import PLACE, domains
from explicitate.tools.read import Kind
from explicitate.tools.search import Sense
from explicitate.tools.spot import is_acronym

_LETTERS = "ABCD"
_NONE = "none"
_ENTRY_WORDS = 14
# The probability that the model must give an entry, by how much else speaks for it. A rare name of
# several words nearly always means its entry, and the model refuses such entries too readily.
_NEEDED = {Agreement.POSSIBLE: 0.9, Agreement.SAME_KIND: 0.5}
_NEEDED_FOR_RARE_NAME = {Agreement.DOUBTFUL: 0.5, Agreement.POSSIBLE: 0.1}
_NEEDED_AMONG_PLACES = 0.6


class _Choice(BaseModel):
    entry: str
    gloss: str = Field(default="", max_length=600)


def choose(cases: list[Case], model: LanguageModel, length: Length) -> None:
    preamble = _preamble(length)
    requests = {}
    for case in pending(cases):
        case.exchange = (*preamble, _question(case))
        requests[case] = _request(case, _letters(case), length, may_refuse=not _is_confirmed(case))
    overruled = {}
    for case, answer, reply in ask_each(model, requests, _Choice, "choose"):
        letters = _letters(case)
        odds = reply.probabilities("entry", [*letters, _NONE])
        if answer is None or answer.entry not in odds:
            case.leave(SkipReason.MODEL_FAILED, "choose", "the reply is unusable")
            continue
        letter = max(letters, key=odds.__getitem__) if answer.entry == _NONE else answer.entry
        if odds[letter] < _needed_confidence(case, answer.gloss, length):
            case.leave(SkipReason.UNSURE, "choose", f"only {odds[letter]:.0%} for entry {letter}")
            continue
        case.choose(case.senses[letters.index(letter)], "choose")
        if answer.entry != _NONE:
            _take_wording(case, answer, reply)
        elif case.skip is None:
            overruled[case] = _request(case, letter, length, may_refuse=False)
    for case, answer, reply in ask_each(model, overruled, _Choice, "choose"):
        _take_wording(case, answer, reply)


def _take_wording(case: Case, answer: _Choice | None, reply: Reply) -> None:
    case.wording = answer.gloss if answer else ""
    case.exchange += (Message("assistant", reply.text),)


def verify(cases: list[Case], model: LanguageModel, length: Length) -> None:
    """Check each wording: one repair, then a plainer gloss from the evidence, then nothing."""
    requests = {}
    for case in pending(cases):
        assert case.sense
        if (problem := _accept(case, length)) and case.sense.fullest.descriptions:
            case.exchange += (Message("user", prompts.render("choose", "repair", problem=problem)),)
            letter = _LETTERS[case.senses.index(case.sense)]
            requests[case] = _request(case, letter, length, may_refuse=False)
    for case, answer, _ in ask_each(model, requests, _Choice, "repair"):
        if answer:
            case.wording = answer.gloss
            _accept(case, length)
    for case in pending(cases):
        assert case.sense
        case.gloss = next(
            plain_glosses(case.sense.fullest, case.context_of(case.sense), MAX_WORDS[length]), None
        )
        if case.gloss is None:
            case.leave(SkipReason.NO_EVIDENCE, "check", "the entry says nothing usable")


def entry(sense: Sense, name: str) -> str:
    """A sense on one line: its best description or two, and its country."""
    sense = sense.fullest
    facts = sense.descriptions
    is_bare = bool(facts) and (facts[0].kind is Kind.OFFICE or len(facts[0].phrase.content) < 2)
    texts = [_shortened(fact.text) for fact in facts[: 1 + is_bare]]
    if not any(fact.phrase.countries for fact in facts[: 1 + is_bare]):
        texts += [fact.text for fact in sense.of_kind(Kind.PLACE) if fact.phrase.countries]
    label = "" if sense.label == name else f"{_shortened(sense.label)}: "
    return label + ("; ".join(dict.fromkeys(texts)) or "no description")


def _shortened(text: str) -> str:
    return " ".join(text.split()[:_ENTRY_WORDS])[:200]


def _accept(case: Case, length: Length) -> str | None:
    """Turn the wording into the gloss, or say what is wrong with it."""
    assert case.sense
    if length is Length.LONG and (lead := lead_gloss(case.sense, case.context.lang.code)):
        case.gloss = lead
        return None
    try:
        case.gloss = case.check(case.wording, case.sense, MAX_WORDS[length])
    except RejectedError as problem:
        case.note("check", f"{case.wording!r}: {problem}")
        return str(problem)
    return None


def _is_confirmed(case: Case) -> bool:
    """Whether the reading has already vouched for the entries."""
    bar = Agreement.SAME_KIND if is_distinctive(case) else Agreement.CONFIRMED
    return agreement(case, case.senses[0]) >= bar


def _needed_confidence(case: Case, wording: str, length: Length) -> float:
    if not _is_confirmed(case):
        needed = _NEEDED_FOR_RARE_NAME if is_distinctive(case) else _NEEDED
        return needed[agreement(case, case.senses[0])]
    # Entries that all fit the reading are mostly one thing twice, unless they are places.
    if PLACE not in domains(case.senses[0].categories):
        return 0
    try:
        for sense in case.senses:
            case.check(wording, sense, MAX_WORDS[length])
    except RejectedError:
        return _NEEDED_AMONG_PLACES
    return 0


def _letters(case: Case) -> str:
    return _LETTERS[: len(case.senses)]


def _question(case: Case) -> Message:
    locale = Locale(case.context_of(case.senses[0]).lang.code)
    return prompts.ask(
        "choose",
        # After a reading that fits, the sentence has done its work.
        text=case.excerpt(2, 1) if _is_confirmed(case) else case.excerpt(10, 6),
        name=case.name,
        entries=[entry(sense, case.name) for sense in case.senses[: len(_LETTERS)]],
        language=None if locale.language == "en" else locale.language_name,
    )


def _request(case: Case, letters: str, length: Length, *, may_refuse: bool) -> Request:
    words = MAX_WORDS[Length.MID if is_acronym(case.name) else length]
    schema: dict[str, Any] = object_schema(
        entry={"enum": list(letters)}, gloss=phrase_schema(words)
    )
    if may_refuse:
        schema = {"anyOf": [schema, object_schema(entry={"const": _NONE})]}
    return Request(case.exchange, MAX_TOKENS, schema, alternatives=5)


def _preamble(length: Length) -> tuple[Message, ...]:
    key = Length.MID if length is Length.LONG else length

    def answer(example: prompts.Example) -> dict[str, str]:
        gloss = {"gloss": example["gloss"][key]} if "gloss" in example else {}
        return {"entry": example["entry"], **gloss}

    return prompts.few_shot("choose", answer, words=MAX_WORDS[length])
