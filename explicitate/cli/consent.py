"""Asking, once, whether names may be sent to Wikimedia."""

import sys

import tomlkit
import typer

from explicitate.cli.display import err, notice
from explicitate.core.errors import InputError
from explicitate.core.files import replacing
from explicitate.core.settings import Settings


def with_consent(settings: Settings) -> Settings:
    """The settings with the user's answer, if there is none yet and someone is there to ask."""
    is_open = settings.online is None and settings.system != "plain"
    if is_open and sys.stdin.isatty() and sys.stderr.isatty():
        answers = _ask()
        _save(answers, settings)
        settings = Settings.load(**settings.model_dump(exclude_unset=True) | answers)
    if settings.online and not settings.contact:
        notice(
            "Wikimedia allows 10 requests a minute without a contact address, and 200 with one: "
            "set EXPLICITATE_CONTACT to your e-mail address or web page."
        )
    return settings


def _ask() -> dict[str, bool | str]:
    err.print(
        "explicitate can look names up on Wikidata and Wikipedia. "
        "It sends the names only, never your sentences."
    )
    if not typer.confirm("Look names up online?", default=False, err=True):
        return {"online": False}
    while True:
        question = "Your e-mail address or web page, for Wikimedia's higher rate limit (optional)"
        contact = typer.prompt(question, default="", show_default=False, err=True).strip()
        try:
            Settings.load(contact=contact or None)
        except InputError as error:
            notice(str(error), "red")
        else:
            return {"online": True} | ({"contact": contact} if contact else {})


def _save(answers: dict[str, bool | str], settings: Settings) -> None:
    path = settings.config_path
    path.parent.mkdir(parents=True, exist_ok=True)
    config = tomlkit.parse(path.read_text(encoding="utf-8") if path.exists() else "")
    config.update(answers)
    with replacing(path) as draft:
        draft.write_text(tomlkit.dumps(config), encoding="utf-8")
    notice(f"Saved in {path}. --online and --offline override it.")
