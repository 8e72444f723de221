"""Attention over a pool of keys and values, in which sequences share their prefixes.

A forward pass packs the new tokens of many sequences into one row, with no padding. Each token
has a slot in the pool, and a sequence is a path of slots.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

Path = NDArray[np.int64]

_DECODING_RUN = 8


def common_length(a: Path, b: Path) -> int:
    size = min(len(a), len(b))
    differences = np.flatnonzero(a[:size] != b[:size])
    return int(differences[0]) if len(differences) else size


class Pool:
    """Reference-counted slots, each with one token's keys and values in every layer."""

    def __init__(self) -> None:
        self._users = np.zeros(0, dtype=np.int64)
        self._layers: dict[int, Tensor] = {}

    @property
    def used(self) -> int:
        return int(np.count_nonzero(self._users))

    def allocate(self, count: int) -> Path:
        if len(self._users) - self.used < count:
            self._users = np.pad(self._users, (0, max(count, 2048)))
        return self.share(np.flatnonzero(self._users == 0)[:count])

    def share(self, path: Path) -> Path:
        self._users[path] += 1
        return path

    def release(self, path: Path) -> None:
        self._users[path] -= 1

    def write(self, layer: int, slots: Tensor, states: Tensor) -> Tensor:
        """Store `states` [2, heads, tokens, dim], and return the layer's whole store."""
        store = self._layers.get(layer, states[:, :, :0])
        if (missing := len(self._users) - store.shape[2]) > 0:
            store = self._layers[layer] = nn.functional.pad(store, (0, 0, 0, missing))
        return store.index_copy_(2, slots, states)


class Run(NamedTuple):
    """A sequence in one pass: its path, of which the last `new` slots are computed now."""

    path: Path
    new: int


@dataclass(frozen=True, slots=True)
class _Group:
    """Runs that attend together: to one shared trunk, and each to its own padded branch."""

    rows: Tensor  # [tokens]: the group's places in the packed row
    trunk: Tensor  # [trunk]
    branches: Tensor  # [runs, branch]
    tiles: Tensor  # [runs, new]: indices into `rows`
    real: Tensor  # [tokens]: the places in `tiles`, flattened, that are not padding
    hidden: Tensor  # [tokens, branch]: the causal mask

    @classmethod
    def of(cls, runs: Sequence[tuple[int, Run]], device: torch.device) -> "_Group":
        first = runs[0][1].path
        trunk = min(min(common_length(first, r.path), len(r.path) - r.new) for _, r in runs)
        counts = torch.tensor([run.new for _, run in runs])
        branches = pad_sequence([torch.from_numpy(run.path[trunk:]) for _, run in runs], True)
        last_visible = torch.cat([torch.arange(-r.new, 0) + len(r.path) - trunk for _, r in runs])
        tensors = (
            torch.cat([torch.arange(row, row + run.new) for row, run in runs]),
            torch.from_numpy(first[:trunk]),
            branches,
            pad_sequence(list(torch.arange(int(counts.sum())).split(counts.tolist())), True),
            (torch.arange(int(counts.max())) < counts[:, None]).flatten().nonzero()[:, 0],
            torch.arange(branches.shape[1]) > last_visible[:, None],
        )
        return cls(*(tensor.to(device) for tensor in tensors))

    def attend(self, queries: Tensor, store: Tensor) -> Tensor:
        """`queries` is [key heads, tokens, queries per key head, dim], and so is the result."""
        heads, tokens, fan, dim = queries.shape
        runs, branch = self.branches.shape
        trunk_keys, trunk_values = store.index_select(2, self.trunk)
        keys, values = store.index_select(2, self.branches.flatten()).unflatten(2, (runs, branch))

        def tile(x: Tensor) -> Tensor:
            return x.index_select(1, self.tiles.flatten()).view(heads, runs, -1, x.shape[-1])

        def untile(x: Tensor) -> Tensor:
            return x.view(heads, -1, fan, x.shape[-1]).index_select(1, self.real)

        on_trunk = (queries.flatten(1, 2) @ trunk_keys.mT).unflatten(1, (tokens, fan))
        on_branch = untile(tile(queries) @ keys.mT).masked_fill_(self.hidden[:, None], -torch.inf)
        weights = torch.cat([on_trunk, on_branch], -1).softmax(-1)
        to_trunk, to_branch = weights.split([len(self.trunk), branch], -1)
        from_trunk = (to_trunk.flatten(1, 2) @ trunk_values).view(heads, tokens, fan, dim)
        return torch.add(from_trunk, untile(tile(to_branch) @ values))


class Packing:
    """The layout of one forward pass, worked out once for all layers."""

    def __init__(self, runs: Sequence[Run], pool: Pool, device: torch.device) -> None:
        self.pool = pool
        self.slots = torch.from_numpy(np.concatenate([r.path[-r.new :] for r in runs])).to(device)
        positions = [torch.arange(len(run.path) - run.new, len(run.path)) for run in runs]
        self.positions = torch.cat(positions)[None].to(device)
        # Runs that decode would be mostly padding beside runs that read a prompt.
        groups: dict[bool, list[tuple[int, Run]]] = {}
        row = 0
        for run in runs:
            groups.setdefault(run.new <= _DECODING_RUN, []).append((row, run))
            row += run.new
        self.groups = [_Group.of(group, device) for group in groups.values()]


def pooled_attention(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    scaling: float,
    packing: Packing,
    **_: Any,
) -> tuple[Tensor, None]:
    """An attention function for transformers' `AttentionInterface`."""
    store = packing.pool.write(module.layer_idx, packing.slots, torch.cat([key, value]))
    queries = (query[0] * scaling).unflatten(0, (key.shape[1], -1)).transpose(1, 2)
    output = torch.empty_like(queries)
    for group in packing.groups:
        output.index_copy_(1, group.rows, group.attend(queries.index_select(1, group.rows), store))
    return output.transpose(0, 1).flatten(1, 2)[None], None
