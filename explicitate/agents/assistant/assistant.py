"""Starting, listing and resuming conversations."""

import secrets
from threading import Lock
from weakref import WeakValueDictionary

from explicitate.agents.assistant.conversation import Conversation
from explicitate.agents.assistant.state import Record, State
from explicitate.agents.assistant.storage import Listing, Storage
from explicitate.agents.assistant.workspace import Means
from explicitate.core.errors import InputError
from explicitate.core.locale import Audience, Locale

_ID_BYTES = 16


class Assistant:
    """Conversations share the model, the knowledge and the glossary, and nothing else."""

    def __init__(self, means: Means) -> None:
        if means.settings.system == "plain":
            raise InputError("the assistant needs edits with sources: use --system agent or rules")
        self._means, self._storage = means, Storage(means.settings.home)
        self._open: WeakValueDictionary[str, Conversation] = WeakValueDictionary()
        self._opening = Lock()

    def start(
        self,
        audience: str | None = None,
        source_locale: str | None = None,
        profile: str | None = None,
        *,
        saved: bool = True,
    ) -> Conversation:
        """What is not given comes from the settings."""
        settings = self._means.settings
        origin = source_locale or settings.source_locale
        state = State(
            audience=Audience.parse(audience or settings.audience, profile or settings.profile),
            source_locale=Locale.parse(origin) if origin else None,
        )
        id, storage = secrets.token_hex(_ID_BYTES), self._storage if saved else None
        with self._opening:
            return self._open.setdefault(
                id, Conversation(id, Record(state=state), self._means, storage)
            )

    def resume(self, id: str) -> Conversation:
        with self._opening:
            return self._open.get(id) or self._open.setdefault(
                id, Conversation(id, self._storage.load(id), self._means, self._storage)
            )

    def conversations(self) -> list[Listing]:
        """The saved ones, the latest first."""
        return self._storage.listings()

    def delete(self, id: str) -> None:
        with self._opening:
            if conversation := self._open.pop(id, None):
                conversation.stop()
                conversation.forget()
            if not self._storage.delete(id) and not conversation:
                raise InputError(f"there is no conversation {id!r}")
