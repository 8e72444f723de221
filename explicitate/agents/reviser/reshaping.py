"""Changing the wording, the length or the place of a gloss."""

from collections.abc import Iterator
from dataclasses import replace

from explicitate.agents.reviser.changes import CannotReviseError
from explicitate.agents.reviser.research import Research
from explicitate.agents.reviser.subject import Subject
from explicitate.core.result import USER, Edit, Result
from explicitate.core.taxonomy import MEASUREMENT_TYPES, EditType, Length, Placement
from explicitate.languages.words import split_sentences
from explicitate.pipeline import word
from explicitate.pipeline.gloss import MAX_WORDS, Gloss
from explicitate.tools.read import with_article

_LONGEST = 2 * MAX_WORDS[Length.MID]


def reword(research: Research, subject: Subject, words: str) -> Result:
    if not any(map(str.isalnum, words)) or not words.isprintable():
        raise subject.refusal("a wording must be plain words")
    gloss, edit = word.given(words, USER), subject.edit
    if edit and edit.type in MEASUREMENT_TYPES:
        gloss = replace(gloss, type=edit.type)
    return subject.with_first(subject.anywhere(gloss, research.recall(edit, subject.site)))


def move(research: Research, subject: Subject, edit: Edit, placement: Placement | None) -> Result:
    site = subject.site
    if placement and placement is edit.placement:
        raise subject.refusal("it is there already")
    if placement and placement not in site.segment.placements:
        raise subject.refusal(f"this format allows no {placement}")
    link, glosses = research.recall(edit, site), [_gloss(edit)]
    # Whole sentences cannot stand inside another, and a bare noun is too little for a note.
    is_bare = placement is Placement.FOOTNOTE and edit.placement is Placement.HEAD_NOUN
    if link and not edit.is_given and (is_bare or _is_article(edit)):
        glosses = [*research.phrases(site, link.sense), *glosses * is_bare][:1]
    if placement is Placement.HEAD_NOUN:
        glosses = [word.as_noun(gloss, site.lang.code) for gloss in glosses]
    edits = (
        moved
        for gloss in glosses
        for moved in subject.placed(
            gloss, link, [placement] if placement else subject.inline(gloss)
        )
        if moved.placement is not edit.placement
    )
    return subject.with_first(edits, "the sentence's grammar does not allow that")


def shorter(research: Research, subject: Subject, edit: Edit) -> Iterator[Edit]:
    """Cuts of the same gloss."""
    link, gloss, code = research.recall(edit, subject.site), _gloss(edit), subject.site.lang.code
    if _is_article(edit):
        for sentence in list(split_sentences(gloss.text, code))[-2::-1]:
            cut = replace(gloss, text=gloss.text[: sentence[-1].end])
            yield from subject.placed(cut, link, [Placement.FOOTNOTE])
    for cut in word.shortened(gloss, code, research.encoder):
        if cut.size == 1 and not edit.note:
            yield from subject.placed(cut, link, [Placement.HEAD_NOUN])
        yield from subject.anywhere(cut, link)


def longer(research: Research, subject: Subject, edit: Edit) -> Iterator[Edit]:
    site, size = subject.site, _gloss(edit).size
    if (link := research.recall(edit, site)) is None:
        return
    for gloss in research.phrases(site, link.sense, _LONGEST):
        if gloss.size > size:
            yield from subject.anywhere(gloss, link)
    entity = with_article(link.sense.entity, site.lang.code, research.knowledge)
    lead = word.from_article(replace(link.sense, entity=entity)) if entity else None
    if lead and lead.size > size:
        yield from subject.placed(lead, link, [Placement.FOOTNOTE])


def _gloss(edit: Edit) -> Gloss:
    if not edit.gloss or not edit.gloss.strip():
        raise CannotReviseError("That edit adds no words.")
    kind = edit.type or EditType.DESCRIPTION
    is_verbatim = not edit.entity or edit.is_given or _is_article(edit)
    return Gloss(edit.gloss, kind, tuple(edit.evidence), is_verbatim)


def _is_article(edit: Edit) -> bool:
    return bool(edit.entity) and edit.note == edit.gloss and not edit.is_given
