"""`chat`: the assistant in a terminal."""

import sys
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from explicitate.cli import INCOMPLETE, display, options
from explicitate.cli.display import notice, out, printable
from explicitate.core.errors import ExplicitateError, InputError

if TYPE_CHECKING:
    from explicitate.agents.assistant.assistant import Assistant
    from explicitate.agents.assistant.conversation import Conversation
    from explicitate.agents.assistant.events import Revised
    from explicitate.agents.assistant.storage import Listing

app = typer.Typer()

_KEYS = "Enter sends, Alt-Enter breaks the line, Ctrl-C stops a reply, and Ctrl-D leaves."
_COMMANDS = "/undo, /show, /new, /help and /quit answer at once, without the model."
_SHORT_ID = 8
_HISTORY_CONVERSATIONS = 10
_DRAFT_CHARACTERS = 600


@app.command()
@options.shared(options.SETTINGS)
def chat(
    context: typer.Context,
    resume: Annotated[
        str | None, typer.Option(help="Go on with a conversation, or the last.", metavar="ID|last")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List saved conversations.")] = False,
    delete: Annotated[str | None, typer.Option(help="Delete a conversation.", metavar="ID")] = None,
    save: Annotated[bool, typer.Option(help="Save new conversations.")] = True,
) -> None:
    """Paste a passage, see what its readers will miss, and talk it over."""
    from explicitate.agents.assistant.storage import Storage

    storage = Storage(options.settings(context).home)
    if delete is not None:
        storage.delete(_find(delete, storage.listings()))
        notice("Deleted.")
    elif listing:
        for saved in storage.listings():
            when = f"{saved.updated.astimezone():%Y-%m-%d %H:%M}"
            out.print(printable(f"{saved.id[:_SHORT_ID]}  {when}  {saved.title}"))
    else:
        id = None if resume is None else _find(resume, storage.listings())
        with options.explicitator(context) as explicitator:
            assistant = explicitator.assistant
            _talk(assistant, assistant.resume(id) if id else assistant.start(saved=save), save)


def _find(prefix: str, saved: list["Listing"]) -> str:
    ids = [listing.id for listing in saved]
    found = ids[:1] if prefix == "last" else [id for id in ids if id.startswith(prefix.lower())]
    if len(found) != 1 or not prefix:
        raise InputError(f"{prefix!r} is not one saved conversation: see explicitate chat --list")
    return found[0]


def _talk(assistant: "Assistant", conversation: "Conversation", save: bool) -> None:
    from explicitate.agents.assistant.answers import HELP

    is_typed, has_failed = sys.stdin.isatty() and out.is_terminal, False
    if conversation.turns:
        _show(conversation.current, conversation.turns[-1].reply)
    if is_typed:
        notice(f"Paste a passage for {conversation.current.audience} readers, or type /help.")
        notice(_KEYS)
    for message in filter(None, map(str.strip, _typed(assistant) if is_typed else sys.stdin)):
        try:
            match message.lower():
                case "/quit" | "/exit" | "quit" | "exit":
                    break
                case "/help":
                    _show(None, f"{HELP}\n{_KEYS}\n{_COMMANDS}")
                case "/undo":
                    undone = conversation.undo()
                    _show(undone, "Undone." if undone else "There is nothing to undo.")
                case "/show":
                    current = conversation.current
                    _show(current, "" if current.result else "There is no passage yet.")
                case "/new":
                    conversation = assistant.start(saved=save)
                    _show(None, "This is a new conversation.")
                case command if command.startswith("/") and command[1:].isalpha():
                    notice(f"There is no {command}. {_COMMANDS}", "yellow")
                case _:
                    _reply(conversation, message)
        except KeyboardInterrupt:
            if not is_typed:
                raise
            notice("Stopped.\n", "yellow")
        except ExplicitateError as error:
            notice(f"error: {error}\n", "red")
            has_failed = True
    if save and conversation.turns:
        notice(f"To go on later: explicitate chat --resume {conversation.id[:_SHORT_ID]}")
    if has_failed and not is_typed:
        raise typer.Exit(INCOMPLETE)


def _typed(assistant: "Assistant") -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import InMemoryHistory
    from prompt_toolkit.key_binding import KeyBindings

    # With no history file, deleting a conversation deletes all of it.
    recent = reversed(assistant.conversations()[:_HISTORY_CONVERSATIONS])
    history = [turn.message for saved in recent for turn in assistant.resume(saved.id).turns]
    keys = KeyBindings()
    keys.add("enter")(lambda event: event.current_buffer.validate_and_handle())
    keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
    session: PromptSession[str] = PromptSession(
        [("bold ansicyan", "> ")],
        multiline=True,
        prompt_continuation="  ",
        history=InMemoryHistory(history),
        key_bindings=keys,
    )
    while True:
        try:
            yield session.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _reply(conversation: "Conversation", message: str) -> None:
    from rich.text import Text

    from explicitate.agents.assistant import events

    revised, doing, draft, said = None, "", "", ""
    with closing(conversation.send(message)) as stream, display.err.status("") as status:
        for event in stream:
            match event:
                case events.Progress():
                    doing, draft = f"{event.text}…", ""
                case events.Draft():
                    draft += event.text
                case events.Revised():
                    revised = event
                case events.Text():
                    said += event.text
            lines = filter(None, [doing, printable(draft[-_DRAFT_CHARACTERS:])])
            status.update(Text("\n".join(lines), "dim"))
    _show(revised, said)


def _show(revised: "Revised | None", said: str) -> None:
    if revised and revised.result:
        out.print()
        display.show_text(revised.result)
    out.print(f"\n{printable(said)}\n" if said else "")
