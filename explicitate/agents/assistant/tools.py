"""The assistant's tools. Their arguments are the user's own words, and they return the reply."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from langchain_core.tools import BaseTool, StructuredTool

from explicitate.agents.assistant import alternatives, answers, setting
from explicitate.agents.assistant.editing import Editor
from explicitate.agents.assistant.questions import look_up, unfamiliar
from explicitate.agents.assistant.referring import is_vague, refer
from explicitate.agents.assistant.rules import make_rule
from explicitate.agents.assistant.style import allow, ban
from explicitate.agents.assistant.workspace import Workspace
from explicitate.agents.reviser import changes
from explicitate.agents.reviser.subject import span_of
from explicitate.core.taxonomy import Placement

PLACEMENTS = {
    "footnote": Placement.FOOTNOTE,
    "brackets": Placement.PARENTHESIS,
    "commas": Placement.APPOSITIVE,
    "before": Placement.PREMODIFIER,
}


class Tools:
    """Docstrings are what the model reads."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._editor = workspace, Editor(workspace)

    def as_langchain(self) -> list[BaseTool]:
        names = [n for n in vars(Tools) if not n.startswith("_") and n != "as_langchain"]
        return [StructuredTool.from_function(getattr(self, name)) for name in names]

    def why(self, name: str) -> str:
        """Give the reason or source for a gloss, or for leaving a name alone."""
        workspace = self._workspace
        spans = self._editor.find(name, may_be_none=True)
        reasons = "\n".join(answers.why(span, workspace.passage) for span in spans)
        return reasons or answers.summary(workspace.passage)

    def look_up(self, name: str) -> str:
        """Answer who, what or where something is. Changes nothing."""
        return look_up(self._editor, name)

    def unfamiliar(self, readers: str) -> str:
        """List the names that the readers would not know. Changes nothing."""
        return unfamiliar(self._workspace, readers)

    def alternatives(self, name: str) -> str:
        """List other ways to gloss a name. Changes nothing."""
        return alternatives.offer(self._editor, name)

    def explain(self, name: str) -> str:
        """Add a gloss for a name."""
        workspace, passage = self._workspace, self._workspace.state.passage
        spans = refer(name, passage.result, workspace.focus) if passage else []
        edited = [span_of(edit) for edit in passage.result.edits] if passage else []
        if not is_vague(name) and all(span in edited for span in spans):
            return self.look_up(name)  # It has its gloss, or is not in the passage.
        if spans and all(span in edited for span in spans):
            return self.why(name)
        return self._editor.each(name, changes.Explain, "Added")

    def remove(self, name: str) -> str:
        """Take a gloss out of this passage."""
        return self._editor.remove(self._editor.find(name, must_be_clear=True))

    def keep_only(self, name: str) -> str:
        """Take all the other glosses out."""
        kept = self._editor.find(name, must_be_clear=True)
        others = [
            span_of(e) for e in self._workspace.passage.result.edits if span_of(e) not in kept
        ]
        return self._editor.remove(others) or "There are no other glosses."

    def shorten(self, name: str) -> str:
        """Make a gloss shorter."""
        return self._editor.each(name, changes.Shorten, "Shortened")

    def lengthen(self, name: str) -> str:
        """Make a gloss longer, with more detail."""
        return self._editor.each(name, changes.Lengthen, "Lengthened")

    def move(
        self, name: str, to: Literal["footnote", "brackets", "commas", "before", "text"]
    ) -> str:
        """Move a gloss to: footnote, brackets, commas, before (the name), text (inline)."""
        self._editor.find(name)
        placement = PLACEMENTS.get(to)
        return allow(self._editor, placement) + self._editor.move(name, placement)

    def avoid(self, style: Literal["footnote", "brackets", "commas"]) -> str:
        """The user or their house style never wants: footnote, brackets (parentheses), commas."""
        return ban(self._editor, PLACEMENTS[style])

    def reword(self, wording: str, name: str) -> str:
        """Use the user's own words as the gloss."""
        self._editor.refuse_question(wording)
        name = "" if name == wording else name
        self._editor.find(name, must_be_clear=True)
        if not wording:
            raise self._editor.question("What should it say?", "wording")
        return self._editor.each(name, partial(changes.Reword, wording=wording), "Reworded")

    def change_sense(self, meaning: str, name: str) -> str:
        """The name means another person, place or thing than its gloss says."""
        return self._editor.reinterpret(name, meaning)

    def same_for(self, name: str) -> str:
        """Do the last thing again for this name; or a bare name in answer to a question."""
        if (call := self._workspace.last_call) is None:
            return self.look_up(name)
        tool: Callable[..., str] = getattr(self, call.tool)
        arguments = call.arguments | {call.open_argument: name}
        self._workspace.last_call = call.but(arguments=arguments, open_argument="name")
        return tool(**arguments)

    def save_rule(self, name: str, rule: Literal["leave alone", "explain"], gloss: str) -> str:
        """A lasting rule (always, never, from now on) for a name: leave alone, or explain."""
        explain = rule == "explain"
        return make_rule(self._editor, name, explain=explain, wording=gloss if explain else "")

    def set_readers(self, readers: str) -> str:
        """Who the readers are, or where they live."""
        return setting.set_readers(self._workspace, readers)

    def set_source(self, language: str) -> str:
        """The language or country that the original comes from."""
        return setting.set_source(self._workspace, language)

    def translate(self, language: str) -> str:
        """Translate the passage."""
        return setting.translate(self._workspace, language)

    def undo(self) -> str:
        """Take back the last change."""
        rules = self._workspace.state.amendments
        if not self._workspace.undo():
            return "There is nothing to undo."
        return (
            "Undone, in the glossary too."
            if rules != self._workspace.state.amendments
            else "Undone."
        )

    def show(self) -> str:
        """Show the passage as it stands, and what was skipped."""
        self._workspace.shows_passage = True
        return answers.summary(self._workspace.passage)

    def acknowledge(self) -> str:
        """Thanks, approval, or just handing a passage over."""
        return ""

    def help(self) -> str:
        """Greetings, questions about you, and anything else."""
        return answers.HELP

    def _choose(self, choice: str, among: str) -> str:
        """Only `same_for` calls it, with the answer to a list of alternatives."""
        return alternatives.choose(self._editor, choice, int(among))
