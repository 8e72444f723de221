"""Han et al.'s generator (arXiv 2312.01308): thresholds decide, and the evidence is the wording."""

from collections.abc import Iterable, Iterator

from explicitate.classifier.thresholds import FITTED
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.core.taxonomy import Length, SkipReason
from explicitate.glosses.gloss import MAX_WORDS
from explicitate.glosses.verbatim import lead_gloss, location, plain_glosses
from explicitate.knowledge.base import KnowledgeBase
from explicitate.survey import edits, finding, senses
from explicitate.survey.case import Case, pending
from explicitate.survey.memory import with_memories
from explicitate.survey.namesakes import is_distinctive, is_namesake, is_regnal
from explicitate.survey.sheet import all_cases
from explicitate.tools.categories import AREA, SETTLEMENT
from explicitate.tools.read import Kind
from explicitate.tools.search import Sense

_DOMINANCE = 4
_KNOWN_ACRONYM_ZIPF = 3.2


class Rules:
    """Needs no model, not even the aligner's."""

    def __init__(self, knowledge: KnowledgeBase, settings: Settings) -> None:
        self._knowledge = knowledge
        self._settings = settings

    def __call__(self, segments: Iterable[Segment]) -> Iterator[Result]:
        knowledge, settings = self._knowledge, self._settings
        leaning = settings.amount.leaning
        for batch in with_memories(segments, settings.batch_size):
            sheets = [finding.find(*item, knowledge, settings, leaning) for item in batch]
            cases = all_cases(sheets)
            senses.look_up_all(cases, knowledge)
            senses.measure(cases, knowledge)
            for case in pending(cases):
                _decide(case)
            for case in pending(cases):
                _word(case, settings.length)
            yield from (edits.place(sheet, settings) for sheet in sheets)


def _decide(case: Case) -> None:
    sense = _link(case)
    if sense is None:
        case.leave(SkipReason.UNSURE, "link", "no entry is clearly the one meant")
    elif not case.is_required and FITTED.need(case.distance(sense)) <= 0:
        case.leave(SkipReason.FAMILIAR, "decide", str(case.distance(sense)))
    else:
        case.choose(sense, "decide")


def _link(case: Case) -> Sense | None:
    """With no reader of the sentence, only a name that can hardly mean anything else is linked."""
    near = [sense for sense in case.senses if case.is_near(sense)]
    best, *rivals = near or case.senses
    if is_namesake(case, best) or not all(_prevails(best, rival) for rival in rivals):
        return None
    is_clear = case.is_required or is_distinctive(case)
    return best if is_clear or (near and _is_usual_meaning(case, best)) else None


def _is_usual_meaning(case: Case, sense: Sense) -> bool:
    """Whether a short name, which many things bear, can be taken for its bearer at home."""
    context, distance = case.context, case.distance(sense)
    if sense.is_person:
        return " " in case.name and not is_regnal(case.name)
    if distance.is_acronym:
        return (distance.source.zipf or 0) >= _KNOWN_ACRONYM_ZIPF
    if SETTLEMENT in sense.categories:
        # Towns lend their names to clubs, firms and families, which nobody is in.
        is_locative = context.word(-1).lower in context.grammar.locatives | context.grammar.toward
        return is_locative and _is_best_known(case, sense)
    # Regions are named after rivers, and "the Loire" is more often the river.
    if AREA in sense.categories and context.word(-1).lower == context.grammar.definite_article:
        return False
    return bool(sense.categories) and _is_best_known(case, sense)


def _is_best_known(case: Case, sense: Sense) -> bool:
    return not any(_prevails(other, sense) for other in case.senses if not case.is_near(other))


def _prevails(best: Sense, rival: Sense) -> bool:
    """Whether the rival is the same thing again, or far less known."""
    if best.categories & rival.categories and best.countries == rival.countries:
        return not best.is_person
    editions = best.entity.sitelinks, rival.entity.sitelinks
    return (
        editions[0] is not None
        and editions[1] is not None
        and (editions[0] >= _DOMINANCE * editions[1])
    )


def _word(case: Case, length: Length) -> None:
    assert case.sense
    lead = lead_gloss(case.sense, case.context.lang.code) if length is Length.LONG else None
    glosses = plain_glosses(case.sense, case.context, MAX_WORDS[length])
    # A bare class ("district", "device") will do only for a short gloss.
    classes = {fact.evidence for fact in case.sense.of_kind(Kind.CLASS)}
    is_too_little = length is not Length.SHORT and not case.sense.is_person
    # Occupations come in no order, so the first may be the least of them.
    if is_too_little or (case.sense.is_person and len(classes) > 1):
        glosses = (gloss for gloss in glosses if not classes.issuperset(gloss.evidence))
    case.gloss = lead or next(glosses, None) or location(case.sense)
    if case.gloss is None:
        case.leave(SkipReason.NO_EVIDENCE, "word", "the entry says nothing usable in this language")
