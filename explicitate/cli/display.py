"""What the terminal shows. Texts are never read as markup or as escape sequences."""

import logging
import re
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from explicitate.core.result import Result

out = Console(soft_wrap=True, markup=False, emoji=False, highlight=False)
err = Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ADDED = "bold green"
_EVIDENCE_CHARACTERS = 160


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage(), "yellow" if record.levelno > logging.INFO else "dim")


def notice(message: str, style: str = "dim") -> None:
    err.print(printable(message), style=style)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def show_text(result: "Result") -> None:
    """The text and its footnotes: highlighted in a terminal, and exact in a pipe."""
    notes = "".join(f"\n{note}" for note in result.notes)
    if not out.is_terminal:
        print(result.text + (f"\n{notes}" if notes else ""), flush=True)
        return
    text, cursor = Text(), 0
    for edit in result.edits:
        text.append(printable(result.translation[cursor : edit.start]))
        if edit.before is None or edit.after is None:
            text.append(printable(result.translation[edit.start : edit.end]), "strike red")
            text.append(printable(edit.text), _ADDED)
        else:
            text.append(printable(edit.before), _ADDED)
            text.append(printable(result.translation[edit.start : edit.end]), "underline")
            text.append(printable(edit.after), _ADDED)
        cursor = edit.end
    text.append(printable(result.translation[cursor:]))
    out.print(text.append(printable(f"\n{notes}") if notes else "", _ADDED))


def show_sources(result: "Result") -> None:
    for edit in result.edits:
        for evidence in edit.evidence:
            quoted = evidence.text
            if len(quoted) > _EVIDENCE_CHARACTERS:
                quoted = quoted[:_EVIDENCE_CHARACTERS] + "…"
            where = " ".join(filter(None, [evidence.source, evidence.url]))
            notice(f"  {result.translation[edit.start : edit.end]}: {quoted} ({where})")


def show_trace(result: "Result") -> None:
    for step in result.trace:
        notice(f"  {step.name} | {step.stage} | {step.detail}", "cyan")


def printable(text: str) -> str:
    return _CONTROL.sub("", text)
