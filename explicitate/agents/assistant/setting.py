"""Changing who reads a passage, and where it comes from."""

from explicitate.agents.assistant import readers
from explicitate.agents.assistant.desk import Desk
from explicitate.core.errors import InputError
from explicitate.core.locale import Locale

_PROFILE_CHARACTERS = 200


def set_readers(desk: Desk, phrase: str) -> str:
    if not phrase:
        return f"I am writing for {readers.in_words(desk.state.audience)}."
    wish = readers.as_readers(phrase[:_PROFILE_CHARACTERS], desk.means.knowledge)
    return _set_audience(desk, wish)


def translate(desk: Desk, phrase: str) -> str:
    wish = readers.as_language(phrase, desk.means.knowledge)
    if wish.language or wish.country:
        return _set_audience(desk, wish)
    if phrase:
        raise InputError(f"I know no language called “{phrase}”.")
    now = desk.state.audience.locale.language_name
    return "" if desk.incoming else f"I translate into {now}, unless you name another language."


def set_source(desk: Desk, phrase: str) -> str:
    wish = readers.as_language(phrase, desk.means.knowledge)
    code = wish.language or (wish.country and readers.language_in(wish.country))
    if not code:
        raise InputError("Which language is the original in?")
    origin = Locale(code, wish.country)
    desk.change_setting(source_locale=origin)
    return f"The original is in {origin.language_name} ({origin})."


def _set_audience(desk: Desk, wish: readers.Wish) -> str:
    now, passage = desk.state.audience, desk.state.passage
    is_users_own = passage is not None and not passage.segment.needs_translation
    keeps_language = is_users_own and not desk.incoming
    audience = readers.audience_for(wish, now, keeps_language=keeps_language)
    desk.change_setting(audience=audience)
    if audience != now and (passage or desk.incoming):
        return ""  # The passage's summary names its readers.
    return f"I am writing in {audience.locale.language_name}, for {readers.in_words(audience)}."
