"""Finding the names of a segment, and settling those that the text alone can."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from explicitate.core.result import Evidence
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import EditType, SkipReason
from explicitate.glosses import existing
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import Gloss
from explicitate.glosses.placement import has_room, is_attributive
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity, name_key
from explicitate.languages import language
from explicitate.survey.case import Case
from explicitate.survey.memory import Memory
from explicitate.tools.distance import Familiarity
from explicitate.tools.lookup import Sense
from explicitate.tools.mentions import find_mentions, is_acronym

_NOTE = re.compile(r"^[ \t]*\[\d+\] .*", re.MULTILINE)
_LIST_GAP = re.compile(r",?\s*(\w{1,3}|&)?\s*")


def find(
    segment: Segment, memory: Memory, knowledge: KnowledgeBase, pipeline: str | None
) -> Iterator[Case]:
    """A case for every name. Those that the text alone can settle come back settled."""
    text, audience = segment.translation, segment.audience
    glossary = knowledge.glossary
    mentions = find_mentions(
        text,
        audience.language,
        known=knowledge.knows,
        listed=(lambda term: bool(glossary.rule(term, audience.locale))) if glossary else None,
        pipeline=pipeline,
    )
    notes = [Span(*note.span()) for note in _NOTE.finditer(text)]
    gloss_end, list_end = 0, None
    for mention in mentions:
        context = Context.of(mention, language(audience.language))
        case = Case(segment, context, glossary.rule(mention.text, audience.locale))
        note = bisect_left(notes, context.span) - 1
        in_gloss = context.span.start < max(gloss_end, notes[note].end if note >= 0 else 0)
        in_list = list_end is not None and _LIST_GAP.fullmatch(text, list_end, context.span.start)
        if reason := _settle(case, memory, in_gloss, bool(in_list)):
            case.leave(reason, "find", "from the text alone")
        elif case.rule and case.rule.gloss:
            _use_wording(case, case.rule.gloss)
        # Where this mention could not be glossed, the next one may be.
        if reason not in {SkipReason.PROTECTED, SkipReason.NO_PLACE, SkipReason.INSIDE_GLOSS}:
            memory.meet(context)
        if (aside := existing.aside(context)) and _could_have_gloss(case, knowledge):
            gloss_end = max(gloss_end, aside.end)
        list_end = context.span.end if in_list or existing.heads_described_list(context) else None
        yield case


def _could_have_gloss(case: Case, knowledge: KnowledgeBase) -> bool:
    """Whether an earlier run may have written its aside. If not, names in it are the author's."""
    source = case.segment.source
    has_other_spelling = bool(source) and case.name not in source
    is_known = knowledge.knows(case.name) or knowledge.places(case.name)
    return bool(case.rule or has_other_spelling or is_known or is_acronym(case.name))


def _settle(case: Case, memory: Memory, in_gloss: bool, in_list: bool) -> SkipReason | None:
    context, rule = case.context, case.rule
    if rule and not rule.explain:
        return SkipReason.GLOSSARY
    if any(context.span.overlaps(span) for span in case.segment.protected):
        return SkipReason.PROTECTED
    if in_gloss:
        return SkipReason.INSIDE_GLOSS
    if memory.has_met(context, exactly=case.is_required):
        return SkipReason.REPEAT
    if rule:
        is_worded = rule.gloss and name_key(rule.gloss) in name_key(case.excerpt(24, 24))
        if is_worded or existing.has_aside(context):
            return SkipReason.ALREADY_EXPLAINED
        return None if has_room(context) else SkipReason.NO_PLACE
    if (
        context.tongue.is_common_name(case.name)
        or case.distance().familiarity is Familiarity.FAMILIAR
    ):
        return SkipReason.FAMILIAR
    if in_list or existing.is_explained(context):
        return SkipReason.ALREADY_EXPLAINED
    return None if has_room(context) and not is_attributive(context) else SkipReason.NO_PLACE


def _use_wording(case: Case, wording: str) -> None:
    evidence = Evidence(source="glossary", text=wording)
    case.sense = Sense(Entity(id=f"glossary:{name_key(case.name)}"), case.name, ())
    case.gloss = Gloss(wording, EditType.DESCRIPTION, (evidence,), is_verbatim=True)
    case.note("find", "worded by the glossary")
