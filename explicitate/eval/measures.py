"""What one series of guesses on one question is worth."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from explicitate.eval.choices import Rules
from explicitate.eval.run import Guess, Item

THRESHOLD = 0.5
_PAPER_THRESHOLDS = {"es": 0.5, "pl": 0.7}


def win_probability(share: float) -> float:
    """The chance that a human has not yet answered (Rodriguez et al., arXiv 1904.04792)."""
    return min(1.0, 0.9931 + 0.0775 * share - 1.278 * share**2 + 0.588 * share**3)


class Measures(NamedTuple):
    ew: float
    """Expected Wins, buzzing at the first confidence above a fixed threshold."""
    ew_averaged: float
    """EW averaged over every threshold from 0 to 1."""
    ewo: float
    """EW with an oracle, which buzzes at the first right guess."""
    accuracy: float
    """Whether the guess on the whole question is right."""
    logprob: float
    """The right answer's log-probability, averaged over positions; NaN if it is not known."""


class Referee(NamedTuple):
    rules: Rules
    lang: str

    @property
    def threshold(self) -> float:
        """Fixed beforehand, so that nothing is tuned on the questions that are scored."""
        return _PAPER_THRESHOLDS[self.lang] if self.rules is Rules.PAPER else THRESHOLD

    def is_right(self, item: Item, guess: Guess) -> bool:
        matches = item.answer.has_substring if self.rules is Rules.PAPER else item.answer.accepts
        return matches(guess.text)

    def buzz(self, guesses: Sequence[Guess]) -> int | None:
        return next((i for i, g in enumerate(guesses) if g.confidence > self.threshold), None)

    def measure(self, item: Item, guesses: Sequence[Guess]) -> Measures:
        right = [self.is_right(item, guess) for guess in guesses]
        wins = [win_probability(t) * ok for t, ok in zip(item.shares, right, strict=True)]
        # A guess is the buzz for all thresholds between the highest confidence so far and its own.
        averaged = highest = 0.0
        for guess, win in zip(guesses, wins, strict=True):
            averaged += win * max(guess.confidence - highest, 0)
            highest = max(highest, guess.confidence)
        buzz = self.buzz(guesses)
        unanswered = win_probability(1) if self.rules is Rules.PAPER else 0.0
        return Measures(
            ew=0.0 if buzz is None else wins[buzz],
            ew_averaged=averaged,
            ewo=next(filter(None, wins), unanswered),
            accuracy=float(right[-1]),
            logprob=fmean(math.nan if g.logprob is None else g.logprob for g in guesses),
        )
