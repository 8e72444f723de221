"""Finding the names of a segment, and settling those that the text alone can."""

import re
from dataclasses import replace

from explicitate.core.result import Evidence
from explicitate.core.segment import Ranges, Segment, Span
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import EditType, SkipReason
from explicitate.glosses import existing
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import GLOSS_TYPES, Gloss
from explicitate.glosses.slots import has_room, is_attributive
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity, name_key
from explicitate.languages import language
from explicitate.llm.encoder import shared_encoder
from explicitate.measurements.offers import offers as quantity_offers
from explicitate.measurements.settling import Quantities
from explicitate.survey.case import Case
from explicitate.survey.memory import Memory
from explicitate.survey.sheet import Sheet
from explicitate.tools.distance import Familiarity
from explicitate.tools.search import Sense
from explicitate.tools.spot import Mention, find_mentions, is_acronym
from explicitate.tools.terms import TermTest

# A footnote, or an editor's words in square brackets.
_NOTE = re.compile(r"^[ \t]*\[\d+\] .*|(?<=\w )\[[^\[\]\n]{1,80}\]", re.MULTILINE)
_LIST_GAP = re.compile(r",?\s*(\w{1,3}|&)?\s*")


def find(
    segment: Segment, memory: Memory, knowledge: KnowledgeBase, settings: Settings, leaning: float
) -> Sheet:
    """The segment's names, terms and measurements. What the text alone can settle is settled."""
    notes = Ranges(Span(*note.span()) for note in _NOTE.finditer(segment.translation))
    quantities = Quantities(
        segment, shared_encoder(settings.device) if settings.system == "agent" else None
    )
    offers = [
        replace(offer, edits=(), skip=SkipReason.INSIDE_GLOSS)
        if notes.overlaps(offer.span)
        else offer
        for offer in quantity_offers(quantities, settings.types, replace=settings.replace)
    ]
    mentions = mentions_in(segment, knowledge, settings)
    # A unit is no name, though it may have a capital: "Celsius", "US$".
    measures = Ranges(quantity.span for quantity in (quantities.found if mentions else []))
    lang = language(segment.audience.language)
    cases = [
        Case(segment, Context.of(mention, lang, segment.translation), leaning=leaning)
        for mention in mentions
        if not measures.overlaps(mention.span)
    ]
    _settle_all(segment, cases, notes, memory, knowledge)
    return Sheet(segment, memory, memory.read(segment.translation), cases, offers)


def mentions_in(segment: Segment, knowledge: KnowledgeBase, settings: Settings) -> list[Mention]:
    audience, source, glossary = segment.audience.locale, segment.source_locale, knowledge.glossary
    if not settings.types & GLOSS_TYPES and not glossary:
        return []
    return find_mentions(
        segment.translation,
        audience.language,
        known=knowledge.knows,
        listed=(lambda term: bool(glossary.rule(term, audience))) if glossary else None,
        terms=TermTest.of(knowledge, audience, source, segment.source) if source else None,
        pipeline=settings.spacy_pipeline,
    )


def _settle_all(
    segment: Segment, cases: list[Case], notes: Ranges, memory: Memory, knowledge: KnowledgeBase
) -> None:
    text, protected = segment.translation, Ranges(segment.protected)
    gloss_end, list_end = 0, None
    for case in cases:
        context = case.context
        case.rule = knowledge.glossary.rule(case.name, segment.audience.locale)
        case.full_name = memory.full_names.get(name_key(case.name))
        in_list = list_end is not None and _LIST_GAP.fullmatch(text, list_end, case.span.start)
        if protected.overlaps(case.span):
            case.obstacle = SkipReason.PROTECTED
        elif case.span.start < gloss_end or notes.overlaps(case.span):
            case.obstacle = SkipReason.INSIDE_GLOSS
        if reason := _settle(case, memory, bool(in_list)):
            case.leave(reason, "find", "from the text alone")
        elif case.rule and case.rule.gloss:
            use_wording(case, case.rule.gloss)
        # Where this mention could not be glossed, the next one may be.
        if reason in {SkipReason.PROTECTED, SkipReason.NO_PLACE, SkipReason.INSIDE_GLOSS}:
            memory.pass_by(context)
        else:
            memory.meet(context)
        if (aside := existing.aside(context)) and _could_have_gloss(case, knowledge):
            gloss_end = max(gloss_end, aside.end)
        list_end = case.span.end if in_list or existing.heads_described_list(context) else None


def _could_have_gloss(case: Case, knowledge: KnowledgeBase) -> bool:
    """Whether an earlier run may have written its aside. If not, names in it are the author's."""
    source = case.segment.source
    has_other_spelling = bool(source) and case.name not in source
    is_known = knowledge.knows(case.name) or knowledge.places(case.name)
    return bool(case.rule or has_other_spelling or is_known or is_acronym(case.name))


def _settle(case: Case, memory: Memory, in_list: bool) -> SkipReason | None:
    context = case.context
    if case.rule and not case.rule.explain:
        return SkipReason.GLOSSARY
    if case.obstacle:
        return case.obstacle
    is_repeat = memory.has_met(context, exactly=case.is_required)
    if not (is_repeat or case.rule) and (
        context.lang.is_common_name(case.name)
        or case.distance().familiarity is Familiarity.FAMILIAR
    ):
        return SkipReason.FAMILIAR
    case.obstacle = _obstacle(case, in_list)
    return SkipReason.REPEAT if is_repeat else case.obstacle


def _obstacle(case: Case, in_list: bool) -> SkipReason | None:
    context, rule = case.context, case.rule
    if rule:
        is_worded = rule.gloss and name_key(rule.gloss) in name_key(case.excerpt(24, 24))
        if is_worded or existing.has_aside(context):
            return SkipReason.ALREADY_EXPLAINED
        return None if has_room(context) else SkipReason.NO_PLACE
    if in_list or existing.is_explained(context):
        return SkipReason.ALREADY_EXPLAINED
    return None if has_room(context) and not is_attributive(context) else SkipReason.NO_PLACE


def use_wording(case: Case, wording: str) -> None:
    evidence = Evidence(source="glossary", text=wording)
    case.sense = Sense(Entity(id=f"glossary:{name_key(case.name)}"), case.name, ())
    case.gloss = Gloss(wording, EditType.DESCRIPTION, (evidence,), is_verbatim=True)
    case.note("find", "worded by the glossary")
