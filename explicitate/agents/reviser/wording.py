"""From an edit back to its gloss, and from a gloss to edits."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from explicitate.agents.reviser.subject import Subject
from explicitate.core.result import Edit, Evidence
from explicitate.core.taxonomy import INLINE, EditType, Length, Placement
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import MAX_WORDS, Gloss
from explicitate.glosses.placement import Fit, fits
from explicitate.glosses.slots import has_room, is_attributive
from explicitate.glosses.terms import typed
from explicitate.glosses.verbatim import plain_glosses
from explicitate.languages.phrases import parse
from explicitate.survey.case import Case
from explicitate.survey.edits import edit_of
from explicitate.tools.categories import categories
from explicitate.tools.search import Sense

USER = "user"
"""The source of a wording that a reviewer gave."""
NO_PLACE = "no gloss fits this place in the sentence"

_ASKED = "The reviewer asked for it."
_BRACKETED = re.compile(r"[(\[](.*)[)\]]", re.DOTALL)
_JOINS = " ,–—"
_LONGEST = 2 * MAX_WORDS[Length.MID]


def gloss_of(edit: Edit) -> str:
    """What an edit says, without the name and the punctuation that joins it to the sentence."""
    if edit.note:
        name, colon, rest = edit.note.partition(": ")
        return (
            rest.removesuffix(".") if colon and name in " ".join(edit.text.split()) else edit.note
        )
    if edit.before is None or edit.after is None:
        return edit.text
    added = (edit.before + edit.after).strip(_JOINS)
    if edit.placement is Placement.PREMODIFIER and edit.entity:
        return added.partition(" ")[2] or added
    return bracketed[1] if (bracketed := _BRACKETED.fullmatch(added)) else added


def own_words(wording: str) -> Gloss:
    evidence = Evidence(source=USER, text=wording)
    return Gloss(wording, EditType.DESCRIPTION, (evidence,), is_verbatim=True)


def is_given(edit: Edit) -> bool:
    """Whether its wording is a person's, which must stand as it is."""
    return any(evidence.source in {USER, "glossary"} for evidence in edit.evidence)


def current_gloss(edit: Edit, case: Case) -> Gloss:
    text = gloss_of(edit)
    kind, evidence = edit.type or EditType.DESCRIPTION, tuple(edit.evidence)
    if edit.entity and not is_given(edit) and text != edit.note:
        return Gloss(_without_article(text, case), kind, evidence)
    return Gloss(text, kind, evidence, is_verbatim=True)


def size(gloss: Gloss) -> int:
    return len(gloss.text.split())


def all_glosses(sense: Sense, context: Context) -> list[Gloss]:
    """Every cut of a sense's evidence that passes the checks, down to its bare noun."""
    limits = _LONGEST, MAX_WORDS[Length.SHORT]
    glosses = [gloss for limit in limits for gloss in plain_glosses(sense, context, limit)]
    return [gloss for gloss in dict.fromkeys(glosses) if _tells_something(gloss, context)]


def _tells_something(gloss: Gloss, context: Context) -> bool:
    """Alone, "river" does, but not the "part" of "part of the school system"."""
    nouns = context.grammar.kinds | context.grammar.roles
    if gloss.type is not EditType.HYPERNYM or gloss.text.lower() in nouns:
        return True
    return bool(categories(parse(gloss.text, context.lang.code).heads))


def anywhere(subject: Subject, gloss: Gloss, first: Placement | None = None) -> Iterator[Edit]:
    """The gloss in the `first` place; then in the running text; then as a footnote."""
    for placements in ({first} if first else set(), INLINE, {Placement.FOOTNOTE}):
        yield from placed(subject, gloss, placements)


def placed(subject: Subject, gloss: Gloss, wanted: Collection[Placement]) -> Iterator[Edit]:
    """The grammatical edits that add a gloss, in those places that the format allows."""
    case, old = subject.case, subject.edit
    assert case.sense
    if not gloss.is_verbatim:
        gloss = typed(gloss, case.sense, case.context)
    # Words with no entry behind them have a stand-in for their sense.
    entity = case.sense.entity.id if case.sense.facts else None
    reason = old.reason if old and old.entity == entity else _ASKED
    for fit in _fits(gloss, case, _open_placements(case) & set(wanted)):
        yield edit_of(case, gloss, fit).model_copy(update={"entity": entity, "reason": reason})


def _open_placements(case: Case) -> frozenset[Placement]:
    allowed = case.segment.placements
    if not has_room(case.context):
        return allowed & {Placement.FOOTNOTE}
    if is_attributive(case.context):
        return allowed & {Placement.PARENTHESIS, Placement.FOOTNOTE}
    return allowed


def _fits(gloss: Gloss, case: Case, allowed: frozenset[Placement]) -> Iterator[Fit]:
    assert case.sense
    if gloss.is_verbatim:
        # A fixed wording joins the sentence only where that leaves it just as it was given.
        loose = replace(gloss, text=_without_article(gloss.text, case), is_verbatim=False)
        is_bare = gloss.text.split()[0].lower() not in case.context.lang.stop_words
        for fit in fits(loose, case.sense, case.context, allowed & INLINE):
            is_title = fit.placement is Placement.PREMODIFIER and is_bare
            if gloss.text[-1].isalnum() and (is_title or fit.after.strip(_JOINS) == gloss.text):
                yield fit
        allowed &= {Placement.PARENTHESIS, Placement.FOOTNOTE}
    yield from fits(gloss, case.sense, case.context, allowed)


def _without_article(text: str, case: Case) -> str:
    first, _, rest = text.partition(" ")
    return rest if rest and first in case.context.grammar.articles else text
