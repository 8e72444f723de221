"""An answer's other names, from the knowledge base. A doubtful one is left out."""

import logging
from collections.abc import Collection

from explicitate.eval.answers import Answer, normalise, unqualified
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity, Name, name_key
from explicitate.tools.search import bears

log = logging.getLogger(__name__)

_SHORTEST_ALIAS = 4


def resolve(
    titles: Collection[str], source: str, task: str, knowledge: KnowledgeBase
) -> dict[str, Answer]:
    """Each title with its names in English and the source language, the same in both tasks."""
    codes = ("en", source)
    if failed := knowledge.fetch({Name(title, "en") for title in titles}, codes):
        log.warning("The look-up failed for %d answers, which may lack aliases.", len(failed))
    taken = {normalise(title) for title in titles}
    answers = {}
    for title in titles:
        entity = _subject(title, knowledge) or Entity(id=title)
        names = {code: entity.titles.get(code) or entity.label(code) for code in codes}
        aliases = [
            alias
            for code in codes
            for alias in entity.aliases.get(code, [])
            if normalise(alias) not in taken and _is_distinctive(alias, entity, knowledge)
        ]
        wording = unqualified(title if task == "en" else names[task] or title)
        answers[title] = Answer(
            title=title,
            wording=wording[0].upper() + wording[1:],
            aliases=sorted({*filter(None, names.values()), *aliases} - {title}),
        )
    return answers


def _subject(title: str, knowledge: KnowledgeBase) -> Entity | None:
    """The entity with this page; failing that, the only or best-known one with this label."""
    found = knowledge.find(title)
    if owner := next((entity for entity in found if entity.titles.get("en") == title), None):
        return owner
    labelled = [
        entity
        for entity in found
        if "en" not in entity.titles
        and (entity.label("en") or "").casefold() == title.casefold()
        and bears(entity, title.lower())
    ]
    best = max(labelled, key=lambda entity: entity.sitelinks or 0, default=None)
    return best if best and (len(labelled) == 1 or best.sitelinks) else None


def _is_distinctive(alias: str, entity: Entity, knowledge: KnowledgeBase) -> bool:
    """Not a code, a common word for a proper name, or the title of another entity's page."""
    is_code = sum(map(str.isalpha, alias)) < _SHORTEST_ALIAS
    if is_code or (alias.islower() and not entity.labels.get("en", "").islower()):
        return False
    return not any(
        other.id != entity.id
        and name_key(alias) in map(name_key, other.titles.values())
        and bears(other, alias.lower())
        for other in knowledge.find(alias)
    )
