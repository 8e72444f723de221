"""The closed vocabularies of an evaluation, light enough for `--help` to import."""

import hashlib
import random
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TypeVar

Item = TypeVar("Item")


class SetLanguage(StrEnum):
    ES = "es"
    PL = "pl"


class Task(StrEnum):
    """The language in which the guesser reads the questions."""

    ENGLISH = "english"
    SOURCE = "source"


class Split(StrEnum):
    ALL = "all"
    TUNE = "tune"
    TEST = "test"

    def holds(self, id: str) -> bool:
        """A question's half depends on its id alone, so it is the same in any copy of a set."""
        is_odd = hashlib.sha256(id.encode()).digest()[-1] % 2
        return self in {Split.ALL, Split.TEST if is_odd else Split.TUNE}


class Rules(StrEnum):
    STRICT = "strict"
    PAPER = "paper"
    """Those of the scorer released by Han et al. (arXiv 2312.01308), faults included."""


class Contestant(StrEnum):
    """The detectors that a study can measure."""

    AGENT = "agent"
    CLASSIFIER = "classifier"
    MBERT_FAST = "mbert-fast"
    MBERT = "mbert"


class WikiExplTask(StrEnum):
    DETECTION = "detection"
    LANGUAGES = "languages"
    DECISION = "decision"
    CURVES = "curves"
    MINING = "mining"


class PetraTask(StrEnum):
    DETECTION = "detection"
    MINING = "mining"
    CONVERSIONS = "conversions"
    COVERAGE = "coverage"


def sample(
    items: Sequence[Item], id: Callable[[Item], str], limit: int | None, seed: int
) -> list[Item]:
    """So many items, in their order. A larger sample holds every smaller one."""
    drawn = sorted(map(id, items), key=lambda id: random.Random(f"{seed}:{id}").random())
    chosen = set(drawn[:limit])
    return [item for item in items if id(item) in chosen]
