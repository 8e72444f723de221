"""What every measurement is given, and what it reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")


@dataclass(frozen=True)
class Bench:
    data: Path
    """The evaluation sets, a folder each."""
    pack: Path
    home: Path
    """An EXPLICITATE_HOME of this run's own, in which the pack is already indexed."""
    quick: bool
    seed: int
    vllm: str | None = None
    """The address of a vLLM server with the same model, on the same cores."""

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full


class Target(NamedTuple):
    value: float
    unit: str
    is_ceiling: bool = False

    def is_met(self, value: float) -> bool:
        return value <= self.value if self.is_ceiling else value >= self.value


class Row(NamedTuple):
    work: str
    """With its n."""
    ours: str
    against: str
    """The alternative and its figure, if there is one."""
    value: float
    """In the target's unit."""
    target: Target


def timed(work: Callable[[], _T]) -> tuple[float, _T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result
