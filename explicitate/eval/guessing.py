"""Putting every system's prefixes to the guesser, each distinct one once."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from explicitate.agents.evaluator.guesser import Guesser
from explicitate.core.errors import ModelError
from explicitate.eval.prefixes import prefix
from explicitate.eval.run import Guess, Item, Reading, Trial

log = logging.getLogger(__name__)

# Few enough that the back end still holds their tokens when the right answers are scored.
CHUNK_PREFIXES = 200


class _Probe(NamedTuple):
    prefix: str
    answer: str


class _Series(NamedTuple):
    """One version of a question, and the list that its guesses go to."""

    probes: list[_Probe]
    guesses: list[Guess]


def play(
    items: Sequence[Item],
    trials: Sequence[Trial],
    guesser: Guesser,
    on_progress: Callable[[int, int], None],
) -> None:
    """Fill in the trials' guesses. `on_progress` gets the questions done, and their number."""
    can_score = True
    for done, chunk in _chunks(items, trials):
        probes = list(dict.fromkeys(probe for series in chunk for probe in series.probes))
        prefixes = list(dict.fromkeys(probe.prefix for probe in probes))
        answers = dict(zip(prefixes, guesser.guess(prefixes), strict=True))
        logprobs: dict[_Probe, float] = {}
        if can_score:
            try:
                logprobs = dict(zip(probes, guesser.logprobs(probes), strict=True))
            except ModelError as error:
                log.warning("Going on without the right answer's log-probability: %s", error)
                can_score = False
        for series in chunk:
            for probe in series.probes:
                text, confidence = answers[probe.prefix]
                guess = Guess(text=text, confidence=confidence, logprob=logprobs.get(probe))
                series.guesses.append(guess)
        on_progress(done, len(items))


def _chunks(items: Sequence[Item], trials: Sequence[Trial]) -> Iterator[tuple[int, list[_Series]]]:
    """Whole questions, whose versions share tokens; each chunk with the questions so far."""
    chunk: list[_Series] = []
    for index, item in enumerate(items):
        own = [series for trial in trials for series in _series(item, trial.readings[index])]
        if chunk and len({p for series in chunk + own for p in series.probes}) > CHUNK_PREFIXES:
            yield index, chunk
            chunk = []
        chunk += own
    yield len(items), chunk


def _series(item: Item, reading: Reading) -> Iterator[_Series]:
    harmless = [change for change in reading.changes if not change.leaks]
    for changes, guesses in ((reading.changes, reading.guesses), (harmless, reading.leak_free)):
        prefixes = (prefix(item.text, changes, position) for position in item.positions)
        yield _Series([_Probe(text, item.answer.wording) for text in prefixes], guesses)
