"""A house style that bans a placement. It holds for the rest of the conversation."""

from explicitate.agents.assistant import answers
from explicitate.agents.assistant.editing import Editor
from explicitate.agents.reviser.changes import CannotReviseError, Move
from explicitate.agents.reviser.subject import span_of
from explicitate.core.segment import Span
from explicitate.core.taxonomy import Placement

_WORDS = {
    Placement.PARENTHESIS: "in parentheses",
    Placement.FOOTNOTE: "in footnotes",
    Placement.APPOSITIVE: "between commas",
}


def ban(editor: Editor, placement: Placement) -> str:
    workspace = editor.workspace
    workspace.state = state = workspace.state.but(banned=workspace.state.banned | {placement})
    edits = state.passage.result.edits if state.passage else []
    lines = [_move_out(editor, span_of(edit)) for edit in edits if edit.placement is placement]
    return "\n".join([f"In this conversation I will put no gloss {_WORDS[placement]}.", *lines])


def allow(editor: Editor, placement: Placement | None) -> str:
    """To ask for a banned placement is to lift the ban."""
    state = editor.workspace.state
    if placement is None or placement not in state.banned:
        return ""
    editor.workspace.state = state.but(banned=state.banned - {placement})
    return f"Glosses may stand {_WORDS[placement]} again.\n"


def _move_out(editor: Editor, span: Span) -> str:
    for placement in (None, Placement.FOOTNOTE):
        try:
            editor.workspace.revise(Move(start=span.start, end=span.end, placement=placement))
        except CannotReviseError:
            continue
        edit = editor.edit_at(span)
        assert edit
        return f"Moved. {answers.described(edit, editor.workspace.passage.result)}"
    return f"{editor.remove([span])} It fits nowhere else."
