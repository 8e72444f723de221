"""The model chooses, from an entry, the words that matter in this sentence."""

from collections.abc import Mapping
from itertools import chain

from pydantic import BaseModel, Field

from explicitate import prompts
from explicitate.agents.explicitator.asking import MAX_TOKENS, ask_each, phrase_schema
from explicitate.agents.explicitator.localising import localise
from explicitate.core.locale import Locale
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.llm.encoder import Encoder
from explicitate.llm.protocol import LanguageModel, Request
from explicitate.llm.tool_calls import object_schema
from explicitate.pipeline import word
from explicitate.pipeline.gloss import MAX_WORDS, Gloss
from explicitate.pipeline.site import Site
from explicitate.tools.read import Kind
from explicitate.tools.search import Sense

_FACT_WORDS = 32


class _Answer(BaseModel):
    gloss: str = Field(max_length=600)


def draft(senses: Mapping[Site, Sense], model: LanguageModel, length: Length) -> dict[Site, str]:
    """Wordings, in the evidence's language, for the entries that leave anything to choose."""
    key = Length.MID if length is Length.LONG else length
    preamble = prompts.few_shot("word", lambda e: {"gloss": e["gloss"][key]}, words=MAX_WORDS[key])
    schema = object_schema(gloss=phrase_schema(MAX_WORDS[Length.MID], commas=True))
    requests = {}
    for site, sense in senses.items():
        evidence = word.evidence_for(sense)
        entry = _entry(evidence, site)
        is_note = length is Length.LONG and word.from_article(sense)
        if not is_note and (len(entry) > 1 or len(" ".join(entry).split()) > MAX_WORDS[key]):
            code = evidence.language_code
            question = prompts.ask(
                "word",
                text=site.excerpt(10, 8),
                name=site.name,
                entry=entry,
                language=None if code == site.lang.code == "en" else Locale(code).language_name,
            )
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
        if length is Length.LONG and (lead := word.from_article(sense)):
            glosses[site] = lead
        elif evidence is sense:
            glosses[site] = next(options, SkipReason.NO_EVIDENCE)
        else:
            foreign[site] = sense, options
    return glosses | localise(foreign, model, encoder)


def _entry(sense: Sense, site: Site) -> list[str]:
    facts = [fact for fact in sense.descriptions if fact.kind is not Kind.CLASS]
    facts = facts or sense.descriptions[:3]
    if not any(fact.phrase.countries for fact in facts):
        facts += [fact for fact in sense.of_kind(Kind.PLACE) if fact.phrase.countries]
    is_telling = not sense.is_person and site.name.lower() not in sense.label.lower()
    texts = [" ".join(fact.text.split()[:_FACT_WORDS])[:300] for fact in facts]
    return list(dict.fromkeys([sense.label] * is_telling + texts))
