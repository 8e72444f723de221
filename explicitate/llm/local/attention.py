"""Attention over a pool of keys and values, in which sequences share their prefixes.

A forward pass packs the new tokens of many sequences into one row, with no padding. Each token
has a slot in the pool, and a sequence is a path of slots.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from explicitate.llm.local.precision import attention_weights

Path = NDArray[np.int64]

# A group's size and waste. A CPU wants its scores to fit the cache, and a GPU few kernel launches.
_CPU_GROUP = 96, 384
_GPU_GROUP = 1024, 4096


class Pool:
    """Reference-counted slots, each with one token's keys and values in every layer."""

    def __init__(self, growth: int) -> None:
        self._growth = growth
        self._users = np.zeros(0, dtype=np.int64)
        self._layers: dict[int, Tensor] = {}

    @property
    def used(self) -> int:
        return int(np.count_nonzero(self._users))

    def allocate(self, count: int) -> Path:
        if len(self._users) - self.used < count:
            self._users = np.pad(self._users, (0, max(count, self._growth)))
        return self.share(np.flatnonzero(self._users == 0)[:count])

    def share(self, path: Path) -> Path:
        self._users[path] += 1
        return path

    def release(self, path: Path) -> None:
        self._users[path] -= 1

    def write(self, layer: int, slots: Tensor, states: Tensor) -> Tensor:
        """Store `states` [heads, tokens, dim], and return the layer's whole store."""
        store = self._layers.get(layer, states[:, :0])
        if store.shape[1] < len(self._users):
            old, store = store, states.new_empty(len(states), len(self._users), states.shape[2])
            store[:, : old.shape[1]], self._layers[layer] = old, store
        return store.index_copy_(1, slots, states)


class Run(NamedTuple):
    """A sequence in one pass: its path, of which the last `new` slots are computed now."""

    path: Path
    new: int


class Packing:
    """The layout of one forward pass, worked out once for all layers.

    Neighbouring runs attend together, to all of their slots under a mask, so that a shared prefix
    is fetched once. `fan` is the number of query heads to a key head.
    """

    def __init__(self, runs: Sequence[Run], pool: Pool, fan: int, device: torch.device) -> None:
        self._pool = pool
        self._slots = torch.from_numpy(np.concatenate([r.path[-r.new :] for r in runs])).to(device)
        positions = [torch.arange(len(run.path) - run.new, len(run.path)) for run in runs]
        self.positions = torch.cat(positions).to(device)
        self._groups: list[tuple[Tensor, Tensor]] = []
        for group, slots in _groups(runs, *(_CPU_GROUP if device.type == "cpu" else _GPU_GROUP)):
            is_hidden = torch.from_numpy(np.concatenate([_hidden(run, slots) for run in group]))
            mask = torch.where(is_hidden.to(device), -torch.inf, 0)
            self._groups.append(
                (torch.from_numpy(slots).to(device), mask.repeat_interleave(fan, 0))
            )

    def attend(self, layer: int, queries: Tensor, states: Tensor) -> Tensor:
        """Both are [tokens, heads, dim]; `states` has the key heads, then the value heads."""
        store = self._pool.write(layer, self._slots, states.transpose(0, 1))
        tokens, heads, dim = states.shape
        # Queries that share a key head become rows of one product.
        rows = queries.view(tokens, heads // 2, -1, dim).transpose(0, 1).flatten(1, 2)
        parts = (rows.float() * dim**-0.5).split([len(mask) for _, mask in self._groups], 1)
        outputs = []
        for part, (slots, mask) in zip(parts, self._groups, strict=True):
            keys, values = store.index_select(1, slots).chunk(2)
            # In bfloat16 on a CPU, this is twice as fast as the fused attention kernel.
            outputs.append(attention_weights(part, keys, mask) @ values)
        return torch.cat(outputs, 1).view(heads // 2, tokens, -1).transpose(0, 1).flatten(1)


def _groups(runs: Sequence[Run], size: int, waste: int) -> Iterator[tuple[list[Run], Path]]:
    """Up to `size` neighbouring tokens, none of which masks over `waste` of the others' slots."""
    first, *pieces = (
        Run(run.path[: len(run.path) - max(left - size, 0)], min(left, size))
        for run in runs
        for left in range(run.new, 0, -size)
    )
    group, slots = [first], np.sort(first.path)
    for piece in pieces:
        grown, joined = [*group, piece], np.union1d(slots, piece.path)
        is_wasteful = len(joined) - min(len(run.path) for run in grown) > waste
        if is_wasteful or sum(run.new for run in grown) > size:
            yield group, slots
            grown, joined = [piece], np.sort(piece.path)
        group, slots = grown, joined
    yield group, slots


def _hidden(run: Run, slots: Path) -> NDArray[np.bool]:
    """For each new token, the slots that are not on its path or that come after it."""
    length = len(run.path)
    positions = np.full(len(slots), length)
    positions[np.searchsorted(slots, run.path)] = np.arange(length)
    return positions > np.arange(length - run.new, length)[:, None]
