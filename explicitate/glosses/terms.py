"""PETra's types for glosses on terms, which are not those for names."""

from dataclasses import replace

from explicitate.core.taxonomy import EditType
from explicitate.glosses.context import Context
from explicitate.glosses.gloss import Gloss
from explicitate.tools.categories import SYSTEMS
from explicitate.tools.search import Sense

_IN_A_SYSTEM = {
    EditType.ACRONYM: EditType.TERM_ACRONYM,
    EditType.TRANSLATION: EditType.EQUIVALENT,
}
_ELSEWHERE = {
    EditType.ACRONYM: EditType.TERM_ACRONYM,
    EditType.TRANSLATION: EditType.TRANSLATION,
    EditType.HYPERNYM: EditType.BROADER_TERM,
}


def typed(gloss: Gloss, sense: Sense, context: Context) -> Gloss:
    """The gloss, retyped if it explains a kind of thing rather than one thing."""
    if not (context.is_term or sense.entity.is_class):
        return gloss
    if sense.categories & SYSTEMS:
        return replace(gloss, type=_IN_A_SYSTEM.get(gloss.type, EditType.SYSTEM))
    return replace(gloss, type=_ELSEWHERE.get(gloss.type, EditType.BACKGROUND))
