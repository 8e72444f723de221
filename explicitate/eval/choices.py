"""The closed vocabularies of an evaluation, light enough for `--help` to import."""

import hashlib
from enum import StrEnum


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
