"""Asking, once, whether names may be sent to Wikimedia, and with which contact address."""

import sys
from contextlib import suppress

import tomlkit
import typer

from explicitate.cli.display import err, notice
from explicitate.core.errors import InputError
from explicitate.core.files import replacing
from explicitate.core.settings import Settings
from explicitate.knowledge.wikimedia.contact import REMEDY, check_contact, is_contact


def with_consent(settings: Settings) -> Settings:
    """The settings with the user's answers, where one is missing and someone is there to ask."""
    if settings.system == "plain":
        return settings
    if sys.stdin.isatty() and sys.stderr.isatty() and (answers := _ask(settings)):
        _save(answers, settings)
        settings = Settings.load(**settings.model_dump(exclude_unset=True) | answers)
    if settings.online:
        check_contact(settings.contact)
        if settings.contact is None:
            notice(f"Wikimedia asks for a contact address, and may refuse without one: {REMEDY}.")
    return settings


def _ask(settings: Settings) -> dict[str, bool | str]:
    answers: dict[str, bool | str] = {}
    if settings.online is None:
        err.print(
            "explicitate can look names up on Wikidata and Wikipedia. "
            "It sends the names only, never your sentences."
        )
        answers["online"] = typer.confirm("Look names up online?", default=False, err=True)
    if answers.get("online", settings.online) and not is_contact(settings.contact):
        answers["contact"] = _ask_contact()
    return answers


def _ask_contact() -> str:
    err.print("Wikimedia needs a way to reach you. It goes with each request, and to nobody else.")
    while True:
        contact: str = typer.prompt("Your e-mail address or web page", err=True).strip()
        with suppress(InputError):
            if is_contact(Settings.load(contact=contact).contact):
                return contact
        notice("Give one such as me@example.org or https://example.org/me, in ASCII.", "red")


def _save(answers: dict[str, bool | str], settings: Settings) -> None:
    path = settings.config_path
    path.parent.mkdir(parents=True, exist_ok=True)
    config = tomlkit.parse(path.read_text(encoding="utf-8") if path.exists() else "")
    config.update(answers)
    with replacing(path) as draft:
        draft.write_text(tomlkit.dumps(config), encoding="utf-8")
    notice(f"Saved in {path}. --online and --offline override it.")
