"""Changing the wording, the length or the place of a gloss."""

from collections.abc import Iterator
from dataclasses import replace

from explicitate.agents.reviser import wording
from explicitate.agents.reviser.research import Research
from explicitate.agents.reviser.subject import Subject
from explicitate.agents.reviser.wording import anywhere, placed, size
from explicitate.core.result import Edit, Result
from explicitate.core.taxonomy import INLINE, MEASUREMENT_TYPES, EditType, Length, Placement
from explicitate.glosses.gloss import MAX_WORDS
from explicitate.glosses.placement import as_head_noun
from explicitate.glosses.verbatim import lead_gloss
from explicitate.tools.read import with_article


def reword(research: Research, subject: Subject, words: str) -> Result:
    if not any(map(str.isalnum, words)) or not words.isprintable():
        raise subject.refusal("a wording must be plain words")
    research.recall(subject)
    first = subject.placement
    gloss = wording.own_words(words)
    if subject.edit and subject.edit.type in MEASUREMENT_TYPES:
        gloss = replace(gloss, type=subject.edit.type)
    return subject.with_first(anywhere(subject, gloss, first), wording.NO_PLACE)


def move(research: Research, subject: Subject, edit: Edit, placement: Placement | None) -> Result:
    if placement and placement is edit.placement:
        raise subject.refusal("it is there already")
    if placement and placement not in subject.case.segment.placements:
        raise subject.refusal(f"this format allows no {placement}")
    research.recall(subject)
    wanted = {placement} if placement else INLINE - {edit.placement}
    gloss = wording.current_gloss(edit, subject.case)
    glosses = [gloss]
    # Whole sentences cannot stand inside another, and a bare noun is too little for a note.
    is_bare = placement is Placement.FOOTNOTE and edit.placement is Placement.HEAD_NOUN
    if (is_bare or edit.note == gloss.text) and not wording.is_given(edit):
        glosses = [g for g in research.glosses(subject) if size(g) <= MAX_WORDS[Length.MID]][:1]
        glosses += [gloss] if is_bare else []
    if placement is Placement.HEAD_NOUN:
        glosses = [as_head_noun(gloss, subject.case.context) or gloss for gloss in glosses]
    edits = (moved for gloss in glosses for moved in placed(subject, gloss, wanted))
    return subject.with_first(edits, "the sentence's grammar does not allow that")


def shorter(research: Research, subject: Subject, edit: Edit) -> Iterator[Edit]:
    research.recall(subject)
    now = wording.current_gloss(edit, subject.case)
    shorter = [gloss for gloss in research.glosses(subject) if size(gloss) < size(now)]
    # What it is matters more than where it is, and a word less would hardly show.
    shorter.sort(
        key=lambda g: (g.type is EditType.SPECIFICATION, 3 * size(g) > 2 * size(now), -size(g))
    )
    for gloss in shorter:
        first = Placement.HEAD_NOUN if size(gloss) == 1 and not edit.note else edit.placement
        yield from anywhere(subject, gloss, first)


def longer(research: Research, subject: Subject, edit: Edit) -> Iterator[Edit]:
    sense = research.recall(subject)
    now = wording.current_gloss(edit, subject.case)
    longer = [gloss for gloss in research.glosses(subject) if size(gloss) > size(now)]
    longer.sort(key=lambda gloss: gloss.type is EditType.SPECIFICATION)
    for gloss in longer:
        yield from anywhere(subject, gloss, edit.placement)
    code = subject.case.context.lang.code
    if sense.facts and (entity := with_article(sense.entity, code, research.knowledge)):
        lead = lead_gloss(replace(sense, entity=entity), code)
        if lead and size(lead) > size(now):
            yield from placed(subject, lead, {Placement.FOOTNOTE})
