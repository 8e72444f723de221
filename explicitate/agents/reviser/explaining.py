"""Explaining words anew: a name that was left alone, or another of its senses."""

from collections.abc import Iterator

from explicitate.agents.explicitator import choosing, reading
from explicitate.agents.explicitator.localising import localise
from explicitate.agents.reviser import changes, wording
from explicitate.agents.reviser.meanings import listed, meant
from explicitate.agents.reviser.research import Research
from explicitate.agents.reviser.subject import Subject
from explicitate.agents.reviser.wording import anywhere, size
from explicitate.core.result import Edit, Result
from explicitate.core.taxonomy import EditType, Length, Placement
from explicitate.glosses import described, existing
from explicitate.glosses.gloss import MAX_WORDS, Gloss
from explicitate.glosses.placement import as_head_noun
from explicitate.llm.encoder import shared_encoder
from explicitate.measurements.offers import offers as quantity_offers
from explicitate.measurements.settling import Quantities
from explicitate.survey.finding import use_wording


def explain(research: Research, subject: Subject) -> Result:
    case, settings = subject.case, research.settings
    quantities = Quantities(
        case.segment, shared_encoder(settings.device) if settings.system == "agent" else None
    )
    for offer in quantity_offers(quantities, set(EditType), replace=settings.replace):
        if offer.span.overlaps(case.span):
            return subject.with_first(offer.edits, "the text already explains it")
    if existing.has_aside(case.context):
        raise subject.refusal("the text already explains it")
    rule = research.knowledge.glossary.rule(case.name, case.segment.audience.locale)
    if rule and rule.gloss:
        case.rule = rule
        use_wording(case, rule.gloss)
        assert case.gloss
        return subject.with_first(
            anywhere(subject, case.gloss, settings.placement), wording.NO_PLACE
        )
    found = research.known(subject)
    if settings.system == "agent":
        reading.read([case], research.model, settings.length)
        choosing.choose([case], research.model, settings.length)
        choosing.verify([case], research.model, settings.length)
        localise([case], research.model, settings.length)
    elif len(found) == 1:
        case.sense = found[0]
    if case.sense is None:
        options = listed(found, case.name)
        raise changes.UnsureError(f"“{case.name}” may be {options}. Please say what is meant.")
    return _explained(research, subject, None if case.skip else case.gloss)


def reinterpret(research: Research, subject: Subject, meaning: str) -> Result:
    case, now = subject.case, subject.edit and subject.edit.entity
    found = research.known(subject)
    fitting = meant(meaning, found)
    case.sense = next((sense for sense in fitting if sense.entity.id != now), None)
    if case.sense is None:
        known = f"the sources know it only as {listed(found, case.name)}"
        is_so = fitting and meaning.strip()
        raise subject.refusal("it is already explained as that" if is_so else known)
    case.skip = None
    return _explained(research, subject, None)


def _explained(research: Research, subject: Subject, gloss: Gloss | None) -> Result:
    """With the case's sense newly explained, by `gloss` if that fits."""
    case, settings = subject.case, research.settings
    assert case.sense
    if any(edit.entity == case.sense.entity.id for edit in subject.others):
        raise subject.refusal("the passage explains it at another mention")
    if described.is_described(case.context, case.sense):
        raise subject.refusal("the text already says what it is")

    def edits() -> Iterator[Edit]:
        first = settings.placement or subject.placement
        if gloss:
            is_article = gloss.is_verbatim
            noun = as_head_noun(gloss, case.context) if settings.length is Length.AUTO else None
            yield from anywhere(subject, noun or gloss, Placement.FOOTNOTE if is_article else first)
        for plain in research.glosses(subject):
            if size(plain) <= MAX_WORDS[settings.length]:
                yield from anywhere(subject, plain, first)

    return subject.with_first(edits(), "its entry says nothing usable in this language")
