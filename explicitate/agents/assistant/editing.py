"""Making the changes that a user's words ask for, and saying what came of them."""

from collections.abc import Callable
from functools import partial

from explicitate.agents.assistant import answers
from explicitate.agents.assistant.phrasing import is_only_asked
from explicitate.agents.assistant.referring import (
    is_chatter,
    is_plural,
    is_vague,
    name_at,
    ordinal,
    refer,
)
from explicitate.agents.assistant.state import Call
from explicitate.agents.assistant.workspace import Workspace
from explicitate.agents.reviser import changes
from explicitate.agents.reviser.changes import (
    CannotReviseError,
    Change,
    UnknownMeaningError,
    UnsureError,
)
from explicitate.agents.reviser.subject import span_of
from explicitate.core.errors import InputError
from explicitate.core.result import Edit
from explicitate.core.segment import Span
from explicitate.core.taxonomy import Placement, SkipReason
from explicitate.languages.phrases import parse

_POINTERS = {"one", "other", "another", "different", "wrong", "not", "else"}


class Editor:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def find(
        self, name: str, *, must_be_clear: bool = False, may_be_none: bool = False
    ) -> list[Span]:
        """What the words refer to, which is then in focus. If that is unclear, a question."""
        result = self.workspace.passage.result
        spans = refer(name, result, self.workspace.focus)
        if not spans and is_chatter(name):
            name, spans = "", refer("", result, self.workspace.focus)
        if not spans and not is_vague(name):
            raise InputError(f"I cannot find “{name}” in this passage.")
        if not spans and not may_be_none:
            raise self.question("This passage has no glosses. Which name do you mean?")
        if must_be_clear and len(spans) > 1 and is_vague(name) and not is_plural(name):
            names = [f"{n}. {name_at(span_of(e), result)}" for n, e in enumerate(result.edits, 1)]
            raise self.question("\n".join(["Which one?", *names]))
        self.workspace.focus = tuple(spans)
        return spans

    def question(self, text: str, argument: str = "name") -> InputError:
        """Its answer will be this argument of the same call."""
        if self.workspace.last_call:
            self.workspace.last_call = self.workspace.last_call.but(open_argument=argument)
        return InputError(text)

    def await_meaning(self) -> None:
        self.workspace.last_call = Call(
            tool="change_sense", arguments={"name": ""}, open_argument="meaning"
        )

    def refuse_question(self, wording: str) -> None:
        if wording and is_only_asked(wording, self.workspace.request):
            self.workspace.last_call = None
            raise InputError(answers.ONLY_ASKED)

    def edit_at(self, span: Span) -> Edit | None:
        return next(
            (e for e in self.workspace.passage.result.edits if span_of(e).overlaps(span)), None
        )

    def each(self, name: str, change: Callable[..., Change], done: str) -> str:
        """Make a change wherever it can be made, and say why not elsewhere."""
        lines = []
        for span in self.find(name):
            try:
                lines.append(self._change(span, change, done))
            except CannotReviseError as error:
                lines.append(str(error))
        return "\n".join(lines)

    def move(self, name: str, placement: Placement | None) -> str:
        """To name a place for a gloss that is not there yet is to ask for the gloss."""
        for start, end in self.find(name):
            if self.edit_at(Span(start, end)) is None:
                self._change(Span(start, end), changes.Explain, "Added")
                edit = self.edit_at(Span(start, end))
                if edit and placement in {None, edit.placement}:
                    return f"Added. {answers.described(edit, self.workspace.passage.result)}"
        return self.each(name, partial(changes.Move, placement=placement), "Moved")

    def remove(self, spans: list[Span]) -> str:
        lines = []
        for span in spans:
            name, edit = name_at(span, self.workspace.passage.result), self.edit_at(span)
            if edit:
                self.workspace.revise(changes.Reject(start=edit.start, end=edit.end))
            lines.append(f"“{name}” has no gloss{' now' if edit else ''}.")
        return " ".join(lines)

    def reinterpret(self, name: str, meaning: str) -> str:
        workspace, result = self.workspace, self.workspace.passage.result
        is_unnamed = is_vague(name) or (name[1:].islower() and not refer(name, result, ()))
        if is_unnamed and not is_vague(meaning):
            # "I meant the city" is about whichever name can be a city.
            unsure = [span_of(skip) for skip in result.skipped if skip.reason is SkipReason.UNSURE]
            spans = list(dict.fromkeys([*workspace.focus, *map(span_of, result.edits), *unsure]))
        else:
            spans = self.find(name, must_be_clear=True)
        refusals = []
        for span in spans or self.find(name):
            wanted = meaning
            if (index := ordinal(meaning)) is not None:
                senses = workspace.means.reviser.senses(workspace.passage.segment, result, span)
                wanted = "".join(sense.entity.id for sense in senses[index:][:1]) or meaning
            try:
                return self._change(span, partial(changes.Reinterpret, meaning=wanted), "Corrected")
            except CannotReviseError as error:
                refusals.append(error)
        if isinstance(refusals[0], UnknownMeaningError) and not is_unnamed and self._tells(meaning):
            return self._take_as_wording(spans[0], meaning)
        self.await_meaning()
        raise refusals[0]

    def _tells(self, meaning: str) -> bool:
        """Whether it says what a thing is, and not just which: "the second", "the one in Peru"."""
        phrase = parse(meaning, "en")
        is_pointer = ordinal(meaning) is not None or _POINTERS & set(meaning.lower().split())
        has_noun = any(not head.is_country for head in phrase.heads)
        return has_noun and not (is_pointer or is_only_asked(meaning, self.workspace.request))

    def _take_as_wording(self, span: Span, meaning: str) -> str:
        before = self.workspace.state
        self.remove([span])  # Its entry was the wrong one.
        try:
            done = "No source has that meaning, so I used your words"
            return self._change(span, partial(changes.Reword, wording=meaning), done)
        except CannotReviseError:
            self.workspace.state = before
            raise

    def _change(self, span: Span, change: Callable[..., Change], done: str) -> str:
        try:
            self.workspace.revise(change(start=span.start, end=span.end))
        except UnsureError as error:
            self.await_meaning()
            raise UnsureError(f"{error} “The first” will do.") from None
        edit = self.edit_at(span)
        assert edit
        if span not in self.workspace.focus:
            self.workspace.focus = (span,)
        return f"{done}. {answers.described(edit, self.workspace.passage.result)}"
