"""A saved run: all that scoring needs, so that it needs no model and no knowledge base."""

from itertools import compress
from typing import Self

from pydantic import BaseModel, Field, model_validator

from explicitate.core.errors import InputError
from explicitate.eval.answers import Answer
from explicitate.eval.choices import Rules, Split
from explicitate.eval.prefixes import Change

FORMAT_VERSION = 1


class Signature(BaseModel):
    """What a number depends on, apart from the system. Hashes are SHA-256, cut short."""

    version: str
    lang: str
    """The set."""
    task: str
    """The language that the guesser read."""
    data: str
    split: Split
    limit: int | None
    seed: int
    guesser: str
    prompt: str
    positions: int | None
    """How many a question; `None` for the ends of names."""
    rules: Rules
    knowledge: list[str]

    def __str__(self) -> str:
        fields = self.model_dump(mode="json", exclude_none=True)
        fields["positions"] = self.positions or "names"
        fields["knowledge"] = "+".join(self.knowledge) or "none"
        return "|".join(f"{name}:{value}" for name, value in fields.items())


class Cost(BaseModel):
    seconds: float = 0
    """Wall clock, with the loading of whatever was not yet loaded."""
    requests: int = 0
    cached: int = 0
    """Further requests that a cache answered. If there are any, the rest understates the cost."""
    tokens_read: int = 0
    tokens_written: int = 0


class Item(BaseModel):
    """A question as it was asked."""

    id: str
    text: str
    answer: Answer
    positions: list[int] = Field(min_length=1)

    @property
    def shares(self) -> list[float]:
        """How much of the original text has been read at each position."""
        return [position / self.positions[-1] for position in self.positions]


class Guess(BaseModel):
    text: str
    confidence: float
    logprob: float | None = None
    """That of the right answer, if the back end can score it."""


class Reading(BaseModel):
    """One system's version of one question, and a guess for each position."""

    changes: list[Change] = []
    guesses: list[Guess] = []
    leak_free: list[Guess] = []
    """The guesses without the changes that leak."""
    missing: bool = False
    """The system's file lacks this question, which counts as unedited."""
    failed: bool = False
    """A look-up or the system's model failed on it."""


class Trial(BaseModel):
    """One system on every question."""

    name: str
    origin: str
    """Its model and settings, or its file's hash."""
    readings: list[Reading]
    cost: Cost | None = None


class Run(BaseModel):
    format: int
    signature: Signature
    items: list[Item] = Field(min_length=1)
    baseline: Trial
    trials: list[Trial] = Field(min_length=1)
    guessing: Cost | None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        shape = [(len(item.positions),) * 2 for item in self.items]
        for trial in (self.baseline, *self.trials):
            if [(len(r.guesses), len(r.leak_free)) for r in trial.readings] != shape:
                raise ValueError(f"{trial.name} does not have a guess at every position")
        return self

    def narrow(self, split: Split) -> None:
        """Keep one half of the set. Costs go, since they were the whole run's."""
        keep = [split.holds(item.id) for item in self.items]
        if not any(keep):
            raise InputError(f"a run has no question in the {split} split")
        if not all(keep):
            self.items, self.guessing = list(compress(self.items, keep)), None
            for trial in (self.baseline, *self.trials):
                trial.readings, trial.cost = list(compress(trial.readings, keep)), None
            self.signature.split = split
