"""Changing who reads a passage, and where it comes from."""

from explicitate.agents.assistant import readers
from explicitate.agents.assistant.workspace import Workspace
from explicitate.core.errors import InputError
from explicitate.core.locale import Locale

_PROFILE_CHARACTERS = 200


def set_readers(workspace: Workspace, phrase: str) -> str:
    if not phrase:
        return f"I am writing for {readers.in_words(workspace.state.audience)}."
    wish = readers.as_readers(phrase[:_PROFILE_CHARACTERS], workspace.means.knowledge)
    return _set_audience(workspace, wish)


def translate(workspace: Workspace, phrase: str) -> str:
    wish = readers.as_language(phrase, workspace.means.knowledge)
    if wish.language or wish.country:
        return _set_audience(workspace, wish)
    if phrase:
        raise InputError(f"I know no language called “{phrase}”.")
    now = workspace.state.audience.locale.language_name
    return (
        "" if workspace.incoming else f"I translate into {now}, unless you name another language."
    )


def set_source(workspace: Workspace, phrase: str) -> str:
    wish = readers.as_language(phrase, workspace.means.knowledge)
    code = wish.language or (wish.country and readers.language_in(wish.country))
    if not code:
        raise InputError("Which language is the original in?")
    origin = Locale(code, wish.country)
    workspace.change_setting(source_locale=origin)
    return f"The original is in {origin.language_name} ({origin})."


def _set_audience(workspace: Workspace, wish: readers.Wish) -> str:
    now, passage = workspace.state.audience, workspace.state.passage
    is_users_own = passage is not None and not passage.segment.needs_translation
    keeps_language = is_users_own and not workspace.incoming
    audience = readers.audience_for(wish, now, keeps_language=keeps_language)
    workspace.change_setting(audience=audience)
    if audience != now and (passage or workspace.incoming):
        return ""  # The passage's summary names its readers.
    return f"I am writing in {audience.locale.language_name}, for {readers.in_words(audience)}."
