"""Putting a gloss that was worded from foreign evidence into the readers' language."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.core.locale import Locale
from explicitate.core.taxonomy import EditType, Length, SkipReason
from explicitate.glosses.checks import RejectedError
from explicitate.glosses.described import is_said
from explicitate.glosses.gloss import MAX_WORDS, Gloss
from explicitate.glosses.translated import check_language, check_round_trip
from explicitate.glosses.verbatim import location, plain_glosses
from explicitate.languages.phrases import Phrase, parse
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.survey.case import Case
from explicitate.tools.read import Kind
from explicitate.tools.search import Sense

_SCHEMA = object_schema(translation=phrase_schema(MAX_WORDS[Length.MID] + 2))
_PLAIN_WORDS = 4
_FEMININE = re.compile(r"\b(she|her|actress|queen|princess|woman|women|wife|daughter)\b", re.I)
_MASCULINE = re.compile(r"\b(he|his|him)\b", re.I)


class _Translation(BaseModel):
    translation: str = Field(max_length=600)


def localise(cases: list[Case], model: LanguageModel, length: Length) -> None:
    """Take the sources' own words where they have any; otherwise translate, there and back."""
    drafts: dict[Case, Gloss] = {}
    for case in cases:
        sense, draft = case.sense, case.gloss
        if case.skip is None and sense and sense.original and draft and not draft.is_verbatim:
            case.gloss = _native(case, sense, draft, length)
            if case.gloss is None:
                drafts[case] = draft
    failed = _translate(drafts, model)
    plainer = {case: gloss for case in failed if (gloss := _plainer(case, drafts[case], length))}
    for case in plainer:
        case.skip = None
    _translate(plainer, model)


def _translate(drafts: dict[Case, Gloss], model: LanguageModel) -> list[Case]:
    """Returns the cases whose translations failed the checks."""
    there = {case: _request(case, draft.text, back=False) for case, draft in drafts.items()}
    wordings = {}
    for case, answer, _ in ask_each(model, there, _Translation, "translate"):
        if answer is None:
            case.leave(SkipReason.MODEL_FAILED, "translate", "the reply is unusable")
            continue
        with _leaving(case):
            wordings[case] = check_language(answer.translation, _draft(case, drafts), case.context)
    back = {case: _request(case, wording, back=True) for case, wording in wordings.items()}
    for case, answer, _ in ask_each(model, back, _Translation, "translate back"):
        with _leaving(case):
            check_round_trip(answer.translation if answer else "", _draft(case, drafts))
            case.gloss = replace(drafts[case], text=wordings[case])
            if is_said(case.context, wordings[case]) and not case.is_required:
                case.leave(SkipReason.ALREADY_EXPLAINED, "translate", "the text says what it is")
    return [case for case in drafts if case.skip is SkipReason.NO_EVIDENCE]


def _plainer(case: Case, draft: Gloss, length: Length) -> Gloss | None:
    assert case.sense
    words = min(len(draft.text.split()), MAX_WORDS[length], _PLAIN_WORDS)
    glosses = plain_glosses(case.sense.fullest, case.context_of(case.sense), words)
    # A bare noun or a class's label says too little to survive translation.
    classes = {fact.evidence for fact in case.sense.fullest.of_kind(Kind.CLASS)}
    fuller = (
        g for g in glosses if g.type is EditType.DESCRIPTION and classes.isdisjoint(g.evidence)
    )
    return next((gloss for gloss in fuller if gloss.text != draft.text), None)


def _native(case: Case, sense: Sense, draft: Gloss, length: Length) -> Gloss | None:
    glosses = plain_glosses(sense, case.context, MAX_WORDS[length])
    wanted = draft.type is EditType.SPECIFICATION
    found = next((g for g in glosses if wanted or g.type is not EditType.SPECIFICATION), None)
    return found or location(sense)


def _draft(case: Case, drafts: dict[Case, Gloss]) -> Phrase:
    assert case.sense
    return parse(drafts[case].text, case.context_of(case.sense).lang.code)


@contextmanager
def _leaving(case: Case) -> Iterator[None]:
    try:
        yield
    except RejectedError as problem:
        case.leave(SkipReason.NO_EVIDENCE, "translate", str(problem))


def _request(case: Case, text: str, *, back: bool) -> Request:
    assert case.sense
    codes = [case.context_of(case.sense).lang.code, case.context.lang.code]
    origin, target = reversed(codes) if back else codes
    shots = [shot for shot in prompts.examples("localise") if origin in shot and target in shot]
    # With no examples in these languages, others still show the manner.
    sides = (origin, target) if shots else ("en", "de")
    examples = [
        {
            "question": _values(shot[sides[0]], sides[1], None if back else shot.get("about")),
            "answer": {"translation": shot[sides[1]]},
        }
        for shot in shots or prompts.examples("localise")
    ]
    question = prompts.ask("localise", **_values(text, target, None if back else _about(case)))
    return Request((*prompts.few_shot("localise", shots=examples), question), MAX_TOKENS, _SCHEMA)


def _values(text: str, target: str, about: str | None) -> dict[str, str | None]:
    return {"text": text, "language": Locale(target).language_name, "about": about}


def _about(case: Case) -> str | None:
    """Who is described, so that the nouns agree."""
    assert case.sense
    if not case.sense.is_person:
        return None
    lead = case.sense.entity.summaries.get("en")
    said = " ".join([*(fact.text for fact in case.sense.outline), lead.text if lead else ""])
    she, he = len(_FEMININE.findall(said)), len(_MASCULINE.findall(said))
    return case.name if she == he else f"{case.name}, a {'woman' if she > he else 'man'}"
