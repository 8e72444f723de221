"""Glosses straight from the evidence, with no model."""

import re
from collections.abc import Iterator
from contextlib import suppress

from explicitate.core.taxonomy import EditType
from explicitate.glosses.checks import RejectedError, check
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import Gloss
from explicitate.tools.categories import BUILDING, SETTLEMENT
from explicitate.tools.read import Fact, Kind, lead_evidence
from explicitate.tools.search import Sense
from explicitate.tools.spot import is_acronym

_NOTE_WORDS = 70


def plain_glosses(sense: Sense, context: Context, max_words: int) -> Iterator[Gloss]:
    """Every cut of the evidence that passes the checks, the fullest first."""
    # A full name that is foreign itself explains no more than its letters do.
    foreign = {fact.text for fact in sense.original.of_kind(Kind.NAME)} if sense.original else set()
    full = sense.of_kind(Kind.NAME) if is_acronym(context.name) else []
    names = [fact.text for fact in full if fact.text not in foreign]
    facts = sorted(sense.descriptions, key=lambda fact: fact.kind is Kind.CLASS)
    cuts = [text for fact in facts for cut in _cuts(fact) for text in _dated(cut, fact)]
    # A region or a peninsula may reach beyond the one place that its entry claims.
    is_spot = sense.categories & {SETTLEMENT, BUILDING} and not context.is_term
    places = [fact.text for fact in sense.of_kind(Kind.PLACE)] if is_spot else []
    for text in dict.fromkeys([*names[:1], *cuts, *places]):
        with suppress(RejectedError):
            yield check(text, sense, context, max_words)


def location(sense: Sense) -> Gloss | None:
    """Just where a town is, which can be said in any language: "Arizona, Estados Unidos"."""
    facts = sense.of_kind(Kind.PLACE)
    country = next((fact for fact in facts if fact.phrase.countries), None)
    if SETTLEMENT not in sense.categories or country is None:
        return None
    areas = [fact for fact in facts if fact.evidence.source == "geonames" and fact is not country]
    used = [*areas[:1], country]
    evidence = tuple(dict.fromkeys(fact.evidence for fact in used))
    return Gloss(", ".join(fact.text for fact in used), EditType.SPECIFICATION, evidence)


def lead_gloss(sense: Sense, code: str) -> Gloss | None:
    """Up to three whole sentences from the opening of the article."""
    for sentences in (3, 2, 1):
        lead = lead_evidence(sense.entity, code, sentences)
        is_whole = lead and lead.text[0].isupper() and lead.text.endswith((".", "!", "?"))
        if lead and is_whole and (sentences == 1 or len(lead.text.split()) <= _NOTE_WORDS):
            return Gloss(lead.text, EditType.DESCRIPTION, (lead,), is_verbatim=True)
    return None


def _dated(cut: str, fact: Fact) -> list[str]:
    """The cut, and for an office that has ended, the form that the checks will ask for."""
    former = fact.phrase.lang.grammar.former
    return [cut, f"{former} {cut}"] if former and fact.is_recent_past else [cut]


def _cuts(fact: Fact) -> Iterator[str]:
    """The whole phrase; up to its first comma; up to each later phrase; its core; its noun."""
    clause = fact.text.partition(";")[0]
    core, heads = fact.phrase.core, fact.phrase.heads
    if fact.kind is not Kind.LEAD:
        yield clause
    grammar = fact.phrase.lang.grammar
    # A genitive completes its noun, so the text may not stop before one.
    openers = (grammar.prepositions - grammar.genitives) | grammar.relatives
    words = clause.partition(",")[0].split()
    for end in range(len(words), 0, -1):
        ends_name = words[end - 1][0].isupper() or end == len(words)
        if ends_name and (end == len(words) or words[end] in openers):
            yield " ".join(words[:end])
    if grammar.is_head_first:
        return  # Here a compound goes on after its noun: "jugador de tenis", "homme politique".
    for last in [*core[-1:], *heads[:1]]:
        if found := re.search(rf"^.*?\b{re.escape(last.text)}\b", clause):
            yield found[0]
    yield from (head.text for head in heads[:1])
