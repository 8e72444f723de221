"""Asking each question once."""

import json
import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypeVar

from explicitate.core.errors import LookupFailedError
from explicitate.knowledge.store import Store

logger = logging.getLogger(__name__)

MAX_AGE = 30 * 24 * 3600
T = TypeVar("T")


class Answers:
    """What Wikimedia has said, step by step, so that a look-up resumes where it failed."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(
        self,
        topic: str,
        scopes: Collection[str],
        keys: Iterable[str],
        ask: Callable[[list[str]], Mapping[str, T]],
        *,
        size: int = 1,
        strict: bool = False,
    ) -> dict[str, T]:
        """An answer for each key: remembered, or else from `ask`, `size` keys at a time.

        An answer is remembered for each of `scopes`, which are mostly languages, and reused if
        it covers them all. Keys whose look-up failed are absent; with `strict`, failure raises.
        """
        questions = {key: [f"{topic}:{scope}:{key}" for scope in scopes] for key in sorted(keys)}
        recalled = self._store.recall((q for qs in questions.values() for q in qs), MAX_AGE)
        answers: dict[str, T] = {
            key: json.loads(recalled[qs[0]])
            for key, qs in questions.items()
            if all(question in recalled for question in qs)
        }
        unknown = [key for key in questions if key not in answers]
        for start in range(0, len(unknown), size):
            try:
                fresh = ask(unknown[start : start + size])
            except LookupFailedError as error:
                if strict:
                    raise
                logger.debug("%s", error)
                continue
            self._store.remember(
                {q: json.dumps(answer) for key, answer in fresh.items() for q in questions[key]}
            )
            answers |= fresh
        return answers
