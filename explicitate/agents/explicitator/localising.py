"""Putting a gloss that was worded from foreign evidence into the readers' language."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.core.locale import Locale
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.languages.phrases import Phrase, parse
from explicitate.llm.encoder import Encoder
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.pipeline.check import RejectedError
from explicitate.pipeline.gloss import MAX_WORDS, NAMES, Gloss
from explicitate.pipeline.site import Site
from explicitate.pipeline.translated import check_language, check_round_trip
from explicitate.pipeline.word import from_evidence
from explicitate.tools.search import Sense

_SCHEMA = object_schema(translation=phrase_schema(MAX_WORDS[Length.MID] + 2, commas=True))
_TRIES = 2
_FEMININE = re.compile(r"\b(she|her|actress|queen|princess|woman|women|wife|daughter)\b", re.I)
_MASCULINE = re.compile(r"\b(he|his|him)\b", re.I)


class _Translation(BaseModel):
    translation: str = Field(max_length=600)


class _Draft(NamedTuple):
    site: Site
    sense: Sense
    gloss: Gloss

    @property
    def phrase(self) -> Phrase:
        return parse(self.gloss.text, self.sense.fullest.language_code)

    @property
    def wording(self) -> str:
        """A name goes as a description. For a name, a small model makes up an official one."""
        text, phrase = self.gloss.text, self.phrase
        for term in phrase.content if self.gloss.type in NAMES else []:
            if not term.is_country and phrase.lang.is_common_word(term.text):
                text = re.sub(rf"\b{re.escape(term.text)}\b", term.text.lower(), text)
        return text


def localise(
    options: Mapping[Site, tuple[Sense, Iterator[Gloss]]], model: LanguageModel, encoder: Encoder
) -> dict[Site, Gloss | SkipReason]:
    """The first of each site's foreign glosses that survives translation, there and back."""
    glosses: dict[Site, Gloss | SkipReason] = dict.fromkeys(options, SkipReason.NO_EVIDENCE)
    tried: dict[Site, Gloss] = {}
    for _ in range(_TRIES):
        drafts = [
            _Draft(site, sense, gloss)
            for site, (sense, rest) in options.items()
            if glosses[site] is SkipReason.NO_EVIDENCE
            and (gloss := next((other for other in rest if other != tried.get(site)), None))
        ]
        tried |= {draft.site: draft.gloss for draft in drafts}
        glosses |= _translated(drafts, model)
    for site, (sense, _) in options.items():
        if glosses[site] is SkipReason.NO_EVIDENCE:  # Where a town is can be said in any language.
            where = from_evidence(sense, site, MAX_WORDS[Length.MID], encoder)
            glosses[site] = next(where, SkipReason.NO_EVIDENCE)
    return glosses


def _translated(drafts: list[_Draft], model: LanguageModel) -> dict[Site, Gloss | SkipReason]:
    """Without those that fail the checks."""
    glosses: dict[Site, Gloss | SkipReason] = {}
    there = {n: _request(draft, draft.wording, back=False) for n, draft in enumerate(drafts)}
    wordings = {}
    for n, answer in ask_each(model, there, _Translation).items():
        if answer is None:
            glosses[drafts[n].site] = SkipReason.MODEL_FAILED
            continue
        with suppress(RejectedError):
            wordings[n] = check_language(answer.translation, drafts[n].phrase, drafts[n].site.lang)
    back = {n: _request(drafts[n], wording, back=True) for n, wording in wordings.items()}
    for n, answer in ask_each(model, back, _Translation).items():
        with suppress(RejectedError):
            check_round_trip(answer.translation if answer else "", drafts[n].phrase)
            glosses[drafts[n].site] = replace(drafts[n].gloss, text=wordings[n])
    return glosses


def _request(draft: _Draft, text: str, *, back: bool) -> Request:
    codes = [draft.sense.fullest.language_code, draft.site.lang.code]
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
    question = prompts.ask("localise", **_values(text, target, None if back else _about(draft)))
    return Request((*prompts.few_shot("localise", shots=examples), question), MAX_TOKENS, _SCHEMA)


def _values(text: str, target: str, about: str | None) -> dict[str, str | None]:
    return {"text": text, "language": Locale(target).language_name, "about": about}


def _about(draft: _Draft) -> str | None:
    """Who is described, so that the nouns agree."""
    site, sense, _ = draft
    if not sense.is_person:
        return None
    lead = sense.entity.summaries.get("en")
    said = f"{sense.outline} {lead.text if lead else ''}"
    she, he = len(_FEMININE.findall(said)), len(_MASCULINE.findall(said))
    return site.name if she == he else f"{site.name}, a {'woman' if she > he else 'man'}"
