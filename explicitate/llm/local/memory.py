"""Too little memory, as one line with the remedy."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import torch

from explicitate.core.errors import ModelError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
# Only CUDA's allocator has an exception of its own.
_EXHAUSTED = re.compile(r"out of memory|not enough memory|can(?:no|')t allocate memory", re.I)
_REMEDY = "choose a smaller one with --model, or use a model server with --base-url"


@contextmanager
def explaining_shortage(model: str, device: torch.device) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not (
            isinstance(error, MemoryError | torch.OutOfMemoryError) or _EXHAUSTED.search(str(error))
        ):
            raise
        other = "" if device.type == "cpu" else "set EXPLICITATE_DEVICE=cpu, "
        raise ModelError(f"{model} ran out of memory: {other}{_REMEDY}") from None


def check_main_memory(model: str, needed: int) -> None:
    """Refuse what can never fit: the system would kill the process, and leave no message."""
    limits = []
    with suppress(AttributeError, ValueError):  # Windows has no sysconf, and fails to allocate.
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):
        limits.append(int(_CONTAINER_LIMIT.read_text()))
    if needed > (limit := min(limits, default=needed)):
        raise ModelError(
            f"{model} needs over {needed / 1e9:.1f} GB of memory, "
            f"and there are {limit / 1e9:.1f} GB: {_REMEDY}"
        )
