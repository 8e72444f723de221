"""Continuous batching: every pass is filled with whatever tokens are ready."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from explicitate.llm.local.attention import Path, Pool, Run
from explicitate.llm.local.drafting import draft
from explicitate.llm.local.network import Network
from explicitate.llm.watching import StoppedError

_POOL_SLOTS = 8192
_KEPT_PROMPTS = 256


class _Limits(NamedTuple):
    tokens_per_pass: int
    streams: int
    pool_growth: int


# Main memory costs nothing until it is written, and growing by small steps would fragment it.
_CPU = _Limits(256, 64, 2 * _POOL_SLOTS)
_GPU = _Limits(2048, 256, 2048)


@dataclass(slots=True)
class Task:
    """Tokens to read, and what to do next."""

    unread: list[int]
    step: Callable[[Tensor], list[int]]
    """Takes the log-probabilities after the last `tail` tokens. Returns more tokens, or none."""
    tail: int = 1
    path: Path = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    tokens: list[int] = field(default_factory=list)
    """Those that have been read."""


class _Prompt(NamedTuple):
    tokens: Path
    path: Path


class Scheduler:
    """Runs tasks on a decoder. Prefixes are read once, within a call and from call to call."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._limits = _CPU if network.device.type == "cpu" else _GPU
        self._pool = Pool(self._limits.pool_growth)
        self._kept: list[_Prompt] = []
        self.tokens_computed = 0

    @torch.inference_mode()
    def run(self, tasks: Sequence[Task], after_pass: Callable[[], None] = lambda: None) -> None:
        """`after_pass` may end the run with `StoppedError`, which keeps earlier runs' prefixes."""
        # In sorted order, the prompt that shares most with a task is the one just before it.
        waiting = deque(sorted(tasks, key=lambda task: task.unread))
        active: list[Task] = []
        earlier = {id(kept): kept for kept in self._kept}
        try:
            while waiting or active:
                self._pass(self._fill(active, waiting))
                active = [task for task in active if task.unread]
                after_pass()
        except StoppedError:
            unwritten = [kept.path for kept in self._kept if id(kept) not in earlier]
            for path in unwritten + [task.path for task in active]:
                self._pool.release(path)
            self._kept = [kept for kept in self._kept if id(kept) in earlier]
            raise
        except BaseException:
            # An interrupted pass leaves slots that are shared but not yet written.
            self._pool, self._kept = Pool(self._limits.pool_growth), []
            raise

    def _fill(self, active: list[Task], waiting: deque[Task]) -> list[tuple[Task, int]]:
        """Choose how many tokens each task reads in the next pass, admitting new tasks."""
        room = self._limits.tokens_per_pass
        chosen: list[tuple[Task, int]] = []
        while room > 0:
            if len(chosen) == len(active):
                # Kept prompts give way first, so only running tasks can overfill the pool.
                full = len(active) >= self._limits.streams or self._pool.used > 1.5 * _POOL_SLOTS
                if not waiting or (active and full):
                    break
                active.append(self._admit(waiting.popleft()))
            task = active[len(chosen)]
            count = room if len(task.unread) - room >= task.tail else len(task.unread)
            chosen.append((task, count))
            room -= count
        return chosen

    def _admit(self, task: Task) -> Task:
        """Give a task its slots, sharing the longest prefix that any kept prompt has."""
        tokens = np.array(task.unread)
        shared = 0
        if self._kept:
            lengths = [_common_length(tokens[: -task.tail], kept.tokens) for kept in self._kept]
            shared = max(lengths)
            task.path = self._pool.share(self._kept[lengths.index(shared)].path[:shared])
        task.tokens = task.unread[:shared]
        self._extend(task, task.unread[shared:])
        self._kept.append(_Prompt(tokens, self._pool.share(task.path)))
        while len(self._kept) > _KEPT_PROMPTS or (self._pool.used > _POOL_SLOTS and self._kept[1:]):
            self._pool.release(self._kept.pop(0).path)
        return task

    def _extend(self, task: Task, tokens: list[int]) -> None:
        task.unread = tokens
        task.path = np.concatenate([task.path, self._pool.allocate(len(tokens))])

    def _pass(self, chosen: list[tuple[Task, int]]) -> None:
        spare = (self._network.free_rows - sum(count for _, count in chosen)) // len(chosen)
        tokens: list[int] = []
        rows: list[int] = []
        runs, ready = [], []
        for task, count in chosen:
            read, task.unread = task.unread[:count], task.unread[count:]
            task.tokens += read
            guess = [] if task.unread or task.tail > 1 else draft(task.tokens, spare)
            task.path = np.concatenate([task.path, self._pool.allocate(len(guess))])
            tokens += read + guess
            runs.append(Run(task.path[: len(task.tokens) + len(guess)], count + len(guess)))
            self.tokens_computed += count
            if not task.unread:
                ready.append((task, guess))
                rows += range(len(tokens) - task.tail - len(guess), len(tokens))
        logprobs = self._network(tokens, runs, self._pool, rows)
        for task, guess in ready:
            own, logprobs = logprobs.tensor_split([task.tail + len(guess)])
            self._advance(task, guess, own)

    def _advance(self, task: Task, guess: list[int], logprobs: Tensor) -> None:
        """Step on for as long as the task chooses what was guessed, and drop the rest."""
        right = 0
        unread = task.step(logprobs[: task.tail])
        while unread and guess[right : right + len(unread)] == unread:
            right += len(unread)
            unread = task.step(logprobs[right : right + 1])
        task.tokens += guess[:right]
        self.tokens_computed += right
        task.path, dropped = np.split(task.path, [len(task.tokens) if unread else 0])
        self._pool.release(dropped)
        self._extend(task, unread)


def _common_length(a: Path, b: Path) -> int:
    size = min(len(a), len(b))
    differences = np.flatnonzero(a[:size] != b[:size])
    return int(differences[0]) if len(differences) else size
