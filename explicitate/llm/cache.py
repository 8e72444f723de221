"""Usable replies kept on disk, so that none is paid for twice."""

import hashlib
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from explicitate.core.sqlite import connect
from explicitate.llm.protocol import Continuation, LanguageModel, Reply, Request
from explicitate.llm.usability import is_usable

_Item = TypeVar("_Item", Request, Continuation)
_Answer = TypeVar("_Answer")

FORMAT_VERSION = 1
_SCHEMA = "CREATE TABLE IF NOT EXISTS replies (key BLOB PRIMARY KEY, reply BLOB NOT NULL);"
_REPLY = TypeAdapter(Reply)
_SCORE = TypeAdapter(float)


class CachedModel:
    """Requests are stored only as hashes; replies are stored whole."""

    def __init__(self, model: LanguageModel, path: Path) -> None:
        self._model = model
        self._db = connect(path, _SCHEMA, FORMAT_VERSION)
        self.usage = model.usage

    @property
    def name(self) -> str:
        return self._model.name

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return self._through(self._model.generate, requests, _REPLY, is_usable)

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        return self._through(
            self._model.score, continuations, _SCORE, lambda _, score: math.isfinite(score)
        )

    def close(self) -> None:
        self._db.close()
        self._model.close()

    def _through(
        self,
        ask: Callable[[Sequence[_Item]], list[_Answer]],
        items: Sequence[_Item],
        codec: TypeAdapter[_Answer],
        is_worth_keeping: Callable[[_Item, _Answer], bool],
    ) -> list[_Answer]:
        keys = [hashlib.sha256(to_json([self.name, item])).digest() for item in items]
        asked = dict(zip(keys, items, strict=True))
        # Judged on the way out too: 0.3.0 kept whatever came.
        answers = {
            key: answer
            for key, item in asked.items()
            for (stored,) in self._db.execute("SELECT reply FROM replies WHERE key = ?", [key])
            if (answer := _decoded(stored, codec)) is not None and is_worth_keeping(item, answer)
        }
        if missing := {key: item for key, item in asked.items() if key not in answers}:
            answers |= zip(missing, ask(list(missing.values())), strict=True)
            keep = [key for key, item in missing.items() if is_worth_keeping(item, answers[key])]
            with self._db:
                self._db.executemany(
                    "REPLACE INTO replies VALUES (?, ?)",
                    ((key, codec.dump_json(answers[key])) for key in keep),
                )
        return [answers[key] for key in keys]


def _decoded(stored: bytes, codec: TypeAdapter[_Answer]) -> _Answer | None:
    """`None` for a row that holds no answer, such as a list in place of the text."""
    try:
        return codec.validate_json(stored)
    except ValidationError:
        return None
