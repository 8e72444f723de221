"""What each name may mean, and how far that is from the readers."""

from collections import defaultdict

from explicitate.core.locale import Locale
from explicitate.core.taxonomy import SkipReason
from explicitate.glosses import described
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Name
from explicitate.languages import language
from explicitate.survey.case import Case, pending
from explicitate.tools.categories import AREA, SETTLEMENT
from explicitate.tools.distance import Familiarity
from explicitate.tools.read import Kind
from explicitate.tools.search import look_up
from explicitate.tools.spot import is_acronym
from explicitate.tools.terms import is_culture_bound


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
            term=case.context.is_term and not case.is_required,
        )
        if case.context.is_term and segment.source_locale and not case.is_required:
            sides = segment.audience.locale, segment.source_locale
            case.senses = [s for s in case.senses if is_culture_bound(case.name, s, *sides)]
        if failed.intersection(spellings):
            case.lookup_failed = True
        if not case.senses:
            case.leave(SkipReason.NOT_FOUND, "look up", "no entry has this name")
            continue
        case.note("look up", "; ".join(f"{s.entity.id} {s.label}" for s in case.senses))
        if _is_explained(case, knowledge):
            case.leave(SkipReason.ALREADY_EXPLAINED, "look up", "the text says what or where it is")
        elif not any(
            sense.fullest.descriptions or sense.of_kind(Kind.PLACE) for sense in case.senses
        ):
            case.leave(SkipReason.NO_EVIDENCE, "look up", "no entry describes it")


def _is_explained(case: Case, knowledge: KnowledgeBase) -> bool:
    context, best = case.context, case.senses[0]
    if any(described.is_described(context, sense) for sense in case.senses):
        return True
    if case.is_required:
        return False
    # "Fresno, California".
    if SETTLEMENT in best.categories and (place := described.following_place(context)):
        around = look_up(knowledge, [place], case.segment.audience.locale)
        if any(AREA in s.categories and s.countries & best.countries for s in around):
            return True
    return len(case.senses) == 1 and described.is_located(context, best, case.segment.translation)


def _spellings(case: Case) -> list[Name]:
    if case.full_name and not case.is_required:
        return [Name(case.full_name, case.segment.audience.language)]
    if case.context.is_term and (source := case.segment.source_locale):
        forms = case.name.lower(), language(source.language).lemma(case.name.lower())
        return [Name(form, source.language) for form in dict.fromkeys(forms)]
    names = {case.name: Name(case.name, case.segment.audience.language)}
    # A source spelling with fewer words is a part of the name, unless it is an acronym.
    spelling, parts = case.source_name or "", sum(word[0].isupper() for word in case.name.split())
    # So is one without the hyphen of a compound: "Vell-Denkmal".
    is_whole = len(spelling.split()) >= parts > 0 and ("-" in spelling or "-" not in case.name)
    if case.segment.source_locale and (is_whole or is_acronym(spelling)):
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
    ids: dict[Locale, set[str]] = defaultdict(set)
    for case in cases:
        for readers in filter(None, (case.segment.audience.locale, case.segment.source_locale)):
            ids[readers].update(sense.entity.id for sense in case.senses)
    return knowledge.hops(ids)
