"""Replies kept on disk, so that no request is paid for twice."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from explicitate.core.sqlite import connect
from explicitate.llm.protocol import Continuation, LanguageModel, Reply, Request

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
        return self._through(self._model.generate, requests, _REPLY)

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        return self._through(self._model.score, continuations, _SCORE)

    def close(self) -> None:
        self._db.close()
        self._model.close()

    def _through(
        self,
        ask: Callable[[Sequence[_Item]], list[_Answer]],
        items: Sequence[_Item],
        codec: TypeAdapter[_Answer],
    ) -> list[_Answer]:
        keys = [hashlib.sha256(to_json([self.name, item])).digest() for item in items]
        answers = {
            key: codec.validate_json(stored)
            for key in keys
            for (stored,) in self._db.execute("SELECT reply FROM replies WHERE key = ?", [key])
        }
        if missing := {k: item for k, item in zip(keys, items, strict=True) if k not in answers}:
            answers |= zip(missing, ask(list(missing.values())), strict=True)
            # A server may come back with a larger window.
            keep = [key for key in missing if answers[key] != Reply("", "overflow")]
            with self._db:
                self._db.executemany(
                    "REPLACE INTO replies VALUES (?, ?)",
                    ((key, codec.dump_json(answers[key])) for key in keep),
                )
        return [answers[key] for key in keys]
