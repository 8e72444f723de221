"""Showing other ways to gloss a name. Nothing changes until one is chosen."""

from contextlib import suppress
from functools import reduce

from explicitate.agents.assistant import answers
from explicitate.agents.assistant.editing import Editor
from explicitate.agents.assistant.phrasing import how_many
from explicitate.agents.assistant.referring import name_at, ordinal
from explicitate.agents.assistant.state import Call
from explicitate.agents.reviser.changes import (
    CannotReviseError,
    Change,
    Explain,
    Lengthen,
    Move,
    Shorten,
)
from explicitate.agents.reviser.subject import edit_at
from explicitate.core.segment import Span
from explicitate.core.taxonomy import Placement


def offer(editor: Editor, name: str) -> str:
    workspace = editor.workspace
    span, *_ = editor.find(name, must_be_clear=True)
    options = list(_options(editor, span))[: how_many(workspace.request)]
    name = name_at(span, workspace.passage.result)
    if not options:
        return f"I have no other way to explain “{name}”. You can give your own wording."
    workspace.focus = (span,)
    workspace.last_call = Call(
        tool="_choose", arguments={"among": str(len(options))}, open_argument="choice"
    )
    lines = [f"{number}. {option}" for number, option in enumerate(options, 1)]
    return "\n".join([f"For “{name}”:", *lines, "Nothing has changed. “The first” takes that one."])


def choose(editor: Editor, choice: str, among: int) -> str:
    """An option by its number. Any other words ask for another name's options."""
    workspace, index = editor.workspace, ordinal(choice)
    if index is None or not workspace.focus:
        return offer(editor, choice)
    span = workspace.focus[0]
    chosen = list(_options(editor, span).values())[:among][index:][:1]
    if not chosen:
        raise editor.question("There is no such option.", "choice")
    for change in chosen[0]:
        workspace.revise(change)
    result, workspace.last_call = workspace.passage.result, None
    edit = edit_at(span, result)
    assert edit
    return f"Changed. {answers.described(edit, result)}"


def _options(editor: Editor, span: Span) -> dict[str, list[Change]]:
    """The changes that lead to each option, by how it reads."""
    workspace, at = editor.workspace, span._asdict()
    start: list[Change] = [] if editor.edit_at(span) else [Explain(**at)]
    base = reduce(workspace.tried, start, workspace.passage.result)
    results = [(start, base)] if start else []
    others = Shorten(**at), Lengthen(**at), Move(**at), Move(**at, placement=Placement.FOOTNOTE)
    for change in others:
        with suppress(CannotReviseError):
            results.append(([*start, change], workspace.tried(base, change)))
    return {
        " ".join(filter(None, [edit.text.rstrip(","), edit.note])): changes
        for changes, result in results
        if (edit := edit_at(span, result))
    }
