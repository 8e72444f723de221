"""The names that the command line offers, apart from the heavy code behind them."""

from dataclasses import dataclass
from enum import StrEnum


class Filter(StrEnum):
    """What an unaligned word must pass to be a candidate."""

    UNALIGNED = "unaligned"
    """Nothing more."""
    PRAGEXTRA = "pragextra"
    """It is a noun, pronoun or proper noun, in a translation that has a named entity."""
    HAN = "han"
    """It is next to a name that is further from the audience than from the source's readers."""


class Step(StrEnum):
    """Each filter, and the first half of those that have two."""

    UNALIGNED = "unaligned"
    ENTITY = "entity"
    PRAGEXTRA = "pragextra"
    ADJACENT = "adjacent"
    HAN = "han"


LABEL_COLUMN = "label"
PAPERS = (Filter.PRAGEXTRA, Filter.HAN)
STEP_LABELS = {
    Step.UNALIGNED: "An unaligned word",
    Step.ENTITY: "PragExTra: and a named entity",
    Step.PRAGEXTRA: "PragExTra: and the word is a noun or pronoun",
    Step.ADJACENT: "Han et al.: the word is near a name",
    Step.HAN: "Han et al.: and the name is distant",
}


@dataclass(frozen=True, slots=True)
class Schedule:
    """How many labels active learning asks for. The defaults are PragExTra's."""

    seed_size: int = 100
    rounds: int = 8
    queries: int = 100
    uncertainty_rounds: int = 5
    uncertainty_queries: int = 50


PAPER_SCHEDULE = Schedule()


@dataclass(frozen=True, slots=True)
class Regimen:
    """How long and how fast a network is trained."""

    epochs: int
    batch_size: int = 16
    learning_rate: float = 2e-5


XLM_R = "FacebookAI/xlm-roberta-base"
DETECTOR_FILE = "translationese.safetensors"
DETECTOR_REGIMEN = Regimen(epochs=20, batch_size=64, learning_rate=1e-3)
READER_REGIMEN = Regimen(epochs=2, learning_rate=3e-5)
