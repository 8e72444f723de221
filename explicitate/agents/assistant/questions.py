"""Answering "who is that?" and "who would not know it?", which changes nothing."""

import re
from dataclasses import replace

from explicitate.agents.assistant import answers, readers
from explicitate.agents.assistant.editing import Editor
from explicitate.agents.assistant.referring import is_vague, name_at, refer
from explicitate.agents.assistant.workspace import Workspace
from explicitate.core.errors import InputError, LookupFailedError
from explicitate.core.locale import Locale
from explicitate.core.segment import Span
from explicitate.knowledge.entity import Name
from explicitate.tools import search


def look_up(editor: Editor, name: str) -> str:
    """A name means what it means in the passage, or in an earlier one; or else anything."""
    workspace, passage = editor.workspace, editor.workspace.state.passage
    if passage and refer(name, passage.result, workspace.focus):
        return "\n".join(_in_passage(editor, span) for span in editor.find(name))
    if is_vague(name):
        raise InputError("Which name shall I look up?")
    knowledge, state = workspace.means.knowledge, workspace.state
    name = re.sub("^(?:the|an?) ", "", name)
    earlier = knowledge.get(state.met(name)[:1])
    senses = search.describe(knowledge, earlier.values(), "en")
    if not senses:
        failed = knowledge.fetch([Name(name, "en")], {"en"})
        senses = search.look_up(knowledge, [name], Locale("en"), state.source_locale)
        if failed and not senses:
            raise LookupFailedError(f"I could not look “{name}” up: Wikimedia gave no answer.")
    return answers.about(name, senses, knowledge)


def unfamiliar(workspace: Workspace, phrase: str) -> str:
    """Other readers are only supposed, and read the same translation."""
    segment, result = workspace.passage.segment, workspace.passage.result
    wish = readers.as_readers(phrase, workspace.means.knowledge)._replace(language=None)
    audience = segment.audience
    if any(wish):
        audience = readers.audience_for(wish, audience, keeps_language=True)
    if audience != segment.audience:
        result = workspace.run(replace(segment, translation=result.translation, audience=audience))
    return answers.unfamiliar(result, audience)


def _in_passage(editor: Editor, span: Span) -> str:
    passage, means = editor.workspace.passage, editor.workspace.means
    name, edit = name_at(span, passage.result), editor.edit_at(span)
    if edit and not edit.entity:
        return answers.why(span, passage)
    ids = [edit.entity] if edit and edit.entity else editor.workspace.state.met(name)[:1]
    senses = search.describe(means.knowledge, means.knowledge.get(ids).values(), "en")
    senses = senses or means.reviser.senses(passage.segment, passage.result, span)
    if len(senses) > 1:
        editor.await_meaning()
    return answers.about(name, senses, means.knowledge)
