"""The model chooses, from an entry, the words that matter in this sentence."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.agents.explicitator.localising import localise
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.llm.encoder import Encoder
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.pipeline import word
from explicitate.pipeline.gloss import MAX_WORDS, Gloss
from explicitate.pipeline.site import Site
from explicitate.tools.read import Fact, Kind
from explicitate.tools.search import Sense

_FACT_WORDS = 32
_ASKED = MAX_WORDS | {Length.AUTO: 8}
"""Below the limit, since a wording that runs over is better kept than cut."""


class _Answer(BaseModel):
    gloss: str = Field(max_length=600)


def draft(
    senses: Mapping[Site, Sense], model: LanguageModel, length: Length, encoder: Encoder
) -> dict[Site, str]:
    """Wordings, for the English entries that leave anything to choose."""
    key = Length.MID if length is Length.LONG else length
    preamble = prompts.few_shot("word", lambda e: {"gloss": e["gloss"][key]}, words=_ASKED[key])
    schema = object_schema(gloss=phrase_schema(MAX_WORDS[Length.MID], commas=True))
    requests = {}
    for site, sense in senses.items():
        evidence = word.evidence_for(sense)
        entry = _entry(evidence, site)
        has_choice = len(entry) > 1 or len(" ".join(entry).split()) > MAX_WORDS[key]
        # Shown another language, a small model copies the sentence instead of the entry.
        if (
            has_choice
            and evidence.language_code == "en"
            and not word.ready(sense, site, length, encoder)
        ):
            text = site.excerpt(10, 8) if site.lang.code == "en" else None
            question = prompts.ask("word", text=text, name=site.name, entry=entry)
            requests[site] = Request((*preamble, question), MAX_TOKENS, schema)
    return {site: one.gloss for site, one in ask_each(model, requests, _Answer).items() if one}


def checked(
    senses: Mapping[Site, Sense],
    wordings: Mapping[Site, str],
    model: LanguageModel,
    length: Length,
    encoder: Encoder,
) -> dict[Site, Gloss | SkipReason]:
    """Each wording that passes, or else the evidence's own words, in the readers' language."""
    glosses: dict[Site, Gloss | SkipReason] = {}
    foreign = {}
    for site, sense in senses.items():
        evidence = word.evidence_for(sense)
        limits = evidence, site, MAX_WORDS[length], encoder
        own = [wordings[site]] if site in wordings else []
        options = chain(word.passing(own, *limits), word.from_evidence(*limits))
        if gloss := word.ready(sense, site, length, encoder):
            glosses[site] = gloss
        elif evidence is sense:
            glosses[site] = next(options, SkipReason.NO_EVIDENCE)
        else:
            foreign[site] = sense, (g for g in options if g.size > 1 or length is Length.SHORT)
    return glosses | localise(foreign, model, encoder)


def _entry(sense: Sense, site: Site) -> list[str]:
    facts = [fact for fact in sense.descriptions if fact.kind is not Kind.CLASS]
    facts = facts or sense.descriptions[:3]
    if not any(fact.phrase.countries for fact in facts):
        facts += [fact for fact in sense.of_kind(Kind.PLACE) if fact.phrase.countries]
    if sense.is_person:  # Its years are not shown, so the model could not tell that it has ended.
        facts = [replace(f, text=f"former {f.text}") if _has_ended(f) else f for f in facts]
    is_telling = not sense.is_person and site.name.lower() not in sense.label.lower()
    texts = [" ".join(fact.text.split()[:_FACT_WORDS])[:300] for fact in facts]
    return list(dict.fromkeys([sense.label] * is_telling + texts))


def _has_ended(fact: Fact) -> bool:
    grammar, core = fact.phrase.lang.grammar, {term.key for term in fact.phrase.core}
    is_recent = fact.is_past and not fact.is_history
    return is_recent and bool(core & grammar.offices) and not core & grammar.bygone
