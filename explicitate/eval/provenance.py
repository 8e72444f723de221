"""Where a result came from, and what it cost."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from explicitate import prompts
from explicitate.core.files import sha256
from explicitate.core.settings import Settings
from explicitate.eval.run import Cost
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.glossary import glossaries
from explicitate.llm.protocol import Continuation, LanguageModel, Reply, Request

_HASH_DIGITS = 12


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_HASH_DIGITS]


def file_digest(path: Path) -> str:
    return sha256(path)[:_HASH_DIGITS]


def prompts_digest() -> str:
    paths = sorted(files(prompts).iterdir(), key=str)
    return digest(b"".join(p.read_bytes() for p in paths if p.name.endswith((".jinja", ".toml"))))


def describe_system(settings: Settings, model: LanguageModel) -> str:
    if settings.system == "rules":
        return f"rules|length:{settings.length}"
    return f"{model.name}|length:{settings.length}|prompts:{prompts_digest()}"


def knowledge_snapshot(settings: Settings, knowledge: KnowledgeBase) -> list[str]:
    paths = [*settings.knowledge, *glossaries(settings)]
    sources = [f"{path.name}@{file_digest(path)}" for path in paths]
    if knowledge.store:
        sources.append(f"store@{len(knowledge.store)}-items")
    if settings.online:
        sources.append(f"wikimedia@{time.strftime('%Y-%m-%d')}")
    return sources


class MeteredModel:
    """Counts what is asked of a model. What its usage does not show, a cache has answered."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self.asked = 0
        self.usage = model.usage

    @property
    def name(self) -> str:
        return self._model.name

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        replies = self._model.generate(requests)
        self.asked += len(set(map(repr, requests)))
        return replies

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        scores = self._model.score(continuations)
        self.asked += len(set(continuations))
        return scores

    def close(self) -> None:
        """The model is only borrowed: the next system finds it loaded."""

    @contextmanager
    def measuring(self) -> Iterator[Cost]:
        """A cost that is filled in when the block ends."""
        cost, start, asked, before = Cost(), time.perf_counter(), self.asked, replace(self.usage)
        yield cost
        cost.seconds = time.perf_counter() - start
        cost.requests = self.usage.requests - before.requests
        cost.cached = max(self.asked - asked - cost.requests, 0)
        cost.tokens_read = self.usage.tokens_read - before.tokens_read
        cost.tokens_written = self.usage.tokens_written - before.tokens_written
