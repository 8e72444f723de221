"""Results from before 0.4.0, whose edits do not say what their gloss is."""

import re

from explicitate.core.result import Edit, Result
from explicitate.core.taxonomy import Placement
from explicitate.languages import language

_BRACKETED = re.compile(r"[(\[](.*)[)\]]", re.DOTALL)
_JOINS = " ,–—"


def upgraded(result: Result, code: str) -> Result:
    """With a `gloss` on every edit. `code` is the readers' language."""
    edits = [
        e if e.gloss else e.model_copy(update={"gloss": _gloss(e, code)}) for e in result.edits
    ]
    return result.model_copy(update={"edits": edits})


def _gloss(edit: Edit, code: str) -> str:
    if edit.is_given:
        return edit.evidence[0].text
    if edit.note:
        name, colon, rest = edit.note.partition(": ")
        is_headed = colon and name in " ".join(edit.text.split())
        return rest.removesuffix(".") if is_headed else edit.note
    if edit.before is None or edit.after is None:
        return edit.text
    added = (edit.before + edit.after).strip(_JOINS)
    if edit.placement is Placement.PARENTHESIS and (bracketed := _BRACKETED.search(added)):
        return bracketed[1]
    first, _, rest = added.partition(" ")
    has_article = edit.entity and first.lower() in language(code).grammar.articles
    return rest if has_article and rest else added
