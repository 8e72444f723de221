"""Lasting rules, in the glossary or in one conversation. They hold from the next turn on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from explicitate.agents.assistant.editing import Editor
from explicitate.agents.assistant.referring import is_vague, name_at, refer
from explicitate.agents.assistant.state import State
from explicitate.agents.assistant.workspace import Means
from explicitate.agents.reviser.changes import CannotReviseError, Explain, Reject, Reword
from explicitate.core.locale import Locale
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.glossary import Glossary, Rule, check_cells, glossary_path


def make_rule(editor: Editor, name: str, *, explain: bool, wording: str = "") -> str:
    workspace, passage = editor.workspace, editor.workspace.state.passage
    wording = "" if wording == name else wording
    editor.refuse_question(wording)
    is_here = is_vague(name) or (passage and refer(name, passage.result, workspace.focus))
    spans = editor.find(name, must_be_clear=True) if is_here else []
    locale, lines = workspace.state.audience.locale, []
    terms = [name_at(span, workspace.passage.result) for span in spans]
    for term in terms or [name.removeprefix("the ")]:
        # A narrower rule would beat the new one, and a wording suits one language only.
        old = workspace.means.knowledge.glossary.rule(term, locale)
        audience = (old and old.audience) or (Locale(locale.language) if wording else None)
        rule = check_cells(Rule(term, explain, wording or None, audience))
        workspace.state = workspace.state.with_rule(rule, is_saved=workspace.saves_rules)
        how = f"explain “{term}”" + (f" as “{wording}”" if wording else "")
        lines.append(f"From now on I will {how if explain else f'leave “{term}” alone'}.")
    for start, end in spans:
        with suppress(CannotReviseError):
            if wording:
                workspace.revise(Reword(start=start, end=end, wording=wording))
            else:
                workspace.revise((Explain if explain else Reject)(start=start, end=end))
    if not workspace.saves_rules:
        return f"{' '.join(lines)} That holds in this conversation only."
    return f"{' '.join(lines)} That is saved in {glossary_path(workspace.means.settings).name}."


@contextmanager
def following(rules: Sequence[Rule], knowledge: KnowledgeBase) -> Iterator[None]:
    """Lay a conversation's own rules over the glossary. Others must be locked out meanwhile."""
    shared = knowledge.glossary
    if rules:
        knowledge.glossary = Glossary([*shared, *rules])
    try:
        yield
    finally:
        knowledge.glossary = shared


def save_rules(before: State, after: State, means: Means) -> State:
    """Bring the glossary from one state to the next, which learns what its new rules replaced."""
    if before.amendments == after.amendments:
        return after
    pairs = zip(before.amendments, after.amendments, strict=False)
    kept = next((at for at, (old, new) in enumerate(pairs) if old != new), None)
    kept = min(len(before.amendments), len(after.amendments)) if kept is None else kept
    with means.lock:
        glossary, settings = means.knowledge.glossary, means.settings
        for old in reversed(before.amendments[kept:]):
            glossary.amend(settings, old.earlier or old.rule, remove=old.earlier is None)
        made = [
            new.but(earlier=glossary.amend(settings, new.rule)) for new in after.amendments[kept:]
        ]
    return after.but(amendments=(*after.amendments[:kept], *made))
