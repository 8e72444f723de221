"""The steps that need no language model: find, align, look up and measure."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from explicitate.agents.explicitator.case import Case, pending
from explicitate.agents.explicitator.memory import Memory
from explicitate.core.locale import Locale
from explicitate.core.result import Evidence
from explicitate.core.segment import Segment, Span
from explicitate.core.taxonomy import EditType, SkipReason
from explicitate.glosses import existing
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import Gloss
from explicitate.glosses.placement import has_room, is_attributive
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity, Name, name_key
from explicitate.languages import language
from explicitate.tools.alignment import Aligner, Links
from explicitate.tools.distance import Familiarity
from explicitate.tools.facts import Kind
from explicitate.tools.lookup import Sense, look_up
from explicitate.tools.mentions import Word, find_mentions, is_acronym, split_words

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


def align(cases: list[Case], aligner: Aligner) -> None:
    """Learn each name's source spelling, and whether the translator has added to it."""
    groups = [list(group) for _, group in groupby(pending(cases), lambda case: id(case.segment))]
    groups = [group for group in groups if _needs_alignment(group)]
    texts = [_words(group[0].segment) for group in groups]
    pairs = [([w.text for w in source], [w.text for w in target]) for source, target in texts]
    for group, (source, target), links in zip(groups, texts, aligner.align(pairs), strict=True):
        _read_alignment(group, source, target, links)


def _needs_alignment(cases: list[Case]) -> bool:
    """Not if every name stands in the source as it is, with no noun beside it."""
    source = cases[0].segment.source
    return bool(source.strip()) and any(
        case.name not in source
        or any(case.context.is_nominal(case.context.word(n)) for n in (-1, 1))
        for case in cases
    )


def _words(segment: Segment) -> tuple[list[Word], list[Word]]:
    origin = segment.source_locale.language if segment.source_locale else "xx"
    source = split_words(segment.source, origin)
    return source, split_words(segment.translation, segment.audience.language)


def _read_alignment(
    cases: list[Case], source: list[Word], target: list[Word], links: Links
) -> None:
    segment = cases[0].segment
    origins = defaultdict(list)
    for i, j in links:
        origins[target[j].start].append(source[i])
    starts = [word.start for word in target]
    unaligned = set(starts) - set(origins)
    for case in cases:
        span = case.context.span
        own = starts[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        linked = [word for start in own for word in origins.get(start, [])]
        if linked and not case.is_required and existing.is_added_to(case.context, unaligned):
            case.leave(SkipReason.ALREADY_EXPLAINED, "align", "the translator added a word to it")
        elif spelling := _source_spelling(linked, source, segment.source):
            case.source_name = spelling
            case.note("align", f"the source has {spelling!r}")


def _source_spelling(linked: list[Word], source: Sequence[Word], text: str) -> str | None:
    """The aligned words, if they make up one whole name."""
    if not any(word.is_capitalised for word in linked):
        return None
    places = [bisect_left(source, word.start, key=lambda w: w.start) for word in linked]
    first, last = min(places), max(places)
    beside = [*source[max(first - 1, 1) : first], *source[last + 1 : last + 2]]
    if last - first > 2 * len(linked) or any(word.is_capitalised for word in beside):
        return None
    return " ".join(text[source[first].start : source[last].end].split())


def look_up_all(cases: list[Case], knowledge: KnowledgeBase) -> None:
    """Find each name's senses, with one round of requests for the whole batch."""
    wanted = {case: _spellings(case) for case in pending(cases)}
    names = {name for spellings in wanted.values() for name in spellings}
    failed = knowledge.fetch(names, {name.language for name in names})
    for case, spellings in wanted.items():
        segment = case.segment
        case.senses = look_up(
            knowledge,
            [name.text for name in spellings],
            segment.audience.locale,
            segment.source_locale,
        )
        if failed.intersection(spellings):
            case.lookup_failed = True
        if not case.senses:
            case.leave(SkipReason.NOT_FOUND, "look up", "no entry has this name")
            continue
        case.note("look up", "; ".join(f"{s.entity.id} {s.label}" for s in case.senses))
        is_located = existing.is_located(case.context, case.senses[0], segment.translation)
        is_described = any(existing.is_described(case.context, sense) for sense in case.senses)
        if is_described or (is_located and len(case.senses) == 1 and not case.is_required):
            case.leave(SkipReason.ALREADY_EXPLAINED, "look up", "the text says what or where it is")
        elif not any(sense.descriptions or sense.of_kind(Kind.PLACE) for sense in case.senses):
            case.leave(SkipReason.NO_EVIDENCE, "look up", "no entry describes it in this language")


def _spellings(case: Case) -> list[Name]:
    names = {case.name: Name(case.name, case.segment.audience.language)}
    # A source spelling with fewer words is a part of the name, unless it is an acronym.
    spelling, parts = case.source_name or "", sum(word[0].isupper() for word in case.name.split())
    if case.segment.source_locale and (len(spelling.split()) >= parts > 0 or is_acronym(spelling)):
        code = case.segment.source_locale.language
        names.setdefault(spelling, Name(spelling, code))
    return list(names.values())


def measure(cases: list[Case], knowledge: KnowledgeBase) -> None:
    """Measure every sense's distance. A name stops here if all of them are familiar."""
    cases = pending(cases)
    hops = _hops(cases, knowledge)
    for case in cases:
        case.distances = {s.entity.id: case.measure(s, hops) for s in case.senses}
        familiar = [case.distance(s).familiarity is Familiarity.FAMILIAR for s in case.senses]
        case.note("measure", str(case.distance(case.senses[0])))
        if all(familiar) and not case.is_required:
            case.leave(SkipReason.FAMILIAR, "measure", "in every sense")


def _hops(cases: list[Case], knowledge: KnowledgeBase) -> dict[Locale, dict[str, int]]:
    if knowledge.wikimedia is None:
        return {}
    ids: dict[Locale, set[str]] = defaultdict(set)
    for case in cases:
        for readers in filter(None, (case.segment.audience.locale, case.segment.source_locale)):
            ids[readers].update(sense.entity.id for sense in case.senses)
    return {readers: knowledge.wikimedia.hops(ids[readers], readers.countries) for readers in ids}
