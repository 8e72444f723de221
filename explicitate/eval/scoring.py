"""From saved runs to gains with intervals. No model is needed."""

import logging
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from explicitate.core.errors import InputError
from explicitate.eval.bootstrap import Array, interval
from explicitate.eval.measures import Measures, Referee
from explicitate.eval.prefixes import prefix
from explicitate.eval.run import Cost, Item, Reading, Run, Signature, Trial

log = logging.getLogger(__name__)

CURVE = [part / 8 for part in range(1, 9)]

Rates = dict[str, float | None]
Translationese = Callable[[str, str], float]
"""The probability that a text, in a language, is a translation."""


class Gain(BaseModel):
    value: float
    low: float
    high: float
    relative: float | None
    """As a share of the baseline's score, if that is positive."""


class Contrast(BaseModel):
    """By measure, with `None` for one that the back end could not give."""

    baseline: Rates
    system: Rates
    gain: dict[str, Gain | None]


class View(Contrast):
    """`gain` also holds the headline: `leak_free`, the leak-free gain in averaged EW."""

    n: int
    leak_free: Contrast


class GlossCounts(BaseModel):
    count: int
    added_words: int
    words_per_gloss: float | None
    leaking: int
    leak_share: float | None


class Shift(BaseModel):
    """The mean probability of translationese, on the questions whose two versions differ."""

    n: int
    baseline: float
    system: float
    shift: Gain | None


class Comparison(View):
    """One system against the baseline, on all questions of one run or of several."""

    name: str
    against: str
    title: str
    edited: View | None
    """Only the questions that the system changed."""
    glosses: GlossCounts
    translationese: Shift | None
    accuracy_by_position: dict[str, list[float]]
    """At each eighth of the question."""
    missing: int
    failed: int
    cost: Cost | None
    origin: list[str]
    signature: list[Signature]


class Entry(NamedTuple):
    run: Run
    baseline: Trial
    trial: Trial


class _Pair(NamedTuple):
    referee: Referee
    item: Item
    baseline: Reading
    system: Reading


def referee(run: Run) -> Referee:
    return Referee(run.signature.rules, run.signature.lang)


def title(*runs: Run) -> str:
    sets = " + ".join(f"XQB-{run.signature.lang}" for run in runs)
    task = {"en": "English", "es": "Spanish", "pl": "Polish"}[runs[0].signature.task]
    return f"{sets}, {task} task"


def score(
    runs: Sequence[Run], against: str | None = None, detector: Translationese | None = None
) -> list[list[Comparison]]:
    """A table for each run, then one that pools the sets of the English task, if there are two."""
    entries = [list(_entries(run, against)) for run in runs]
    tables = [[_compare([entry], detector) for entry in own] for own in entries]
    by_system = defaultdict(list)
    for entry in (e for own in entries for e in own if e.run.signature.task == "en"):
        by_system[entry.trial.name].append(entry)
    pooled = [_compare(group, detector) for group in by_system.values() if _can_pool(group)]
    return [table for table in (*tables, pooled) if table]


def _entries(run: Run, against: str | None) -> Iterator[Entry]:
    baseline = run.baseline
    if against:
        by_name = {trial.name: trial for trial in (run.baseline, *run.trials)}
        if against not in by_name:
            raise InputError(f"the run on {title(run)} has no system named {against}")
        baseline = by_name[against]
    return (Entry(run, baseline, trial) for trial in run.trials if trial is not baseline)


def _can_pool(entries: Sequence[Entry]) -> bool:
    signatures = [entry.run.signature for entry in entries]
    sets = {signature.lang for signature in signatures}
    if len(sets) < 2:
        return False
    if len(sets) < len(entries):
        reason = "it has two runs on one set"
    elif len({(s.guesser, s.prompt, s.positions, s.rules) for s in signatures}) > 1:
        reason = "its runs differ in guesser, prompt, positions or rules"
    else:
        return True
    log.warning("%s is not pooled: %s.", entries[0].trial.name, reason)
    return False


def _compare(entries: Sequence[Entry], detector: Translationese | None) -> Comparison:
    pairs = [
        _Pair(referee(run), *row)
        for run, baseline, trial in entries
        for row in zip(run.items, baseline.readings, trial.readings, strict=True)
    ]
    edited = [pair for pair in pairs if pair.system.changes]
    trials = [entry.trial for entry in entries]
    return Comparison(
        **dict(_view(pairs)),
        name=trials[0].name,
        against=entries[0].baseline.name,
        title=title(*(entry.run for entry in entries)),
        edited=_view(edited) if edited else None,
        glosses=_count(pairs),
        translationese=detector and _shift(pairs, entries[0].run.signature.task, detector),
        accuracy_by_position={side: _curve(pairs, side) for side in ("baseline", "system")},
        missing=sum(pair.system.missing for pair in pairs),
        failed=sum(pair.system.failed for pair in pairs),
        cost=trials[0].cost if len(trials) == 1 else None,
        origin=[trial.origin for trial in trials],
        signature=[entry.run.signature for entry in entries],
    )


def _view(pairs: Sequence[_Pair]) -> View:
    whole, leak_free = _contrast(pairs, "guesses"), _contrast(pairs, "leak_free")
    return View(
        n=len(pairs),
        baseline=whole.baseline,
        system=whole.system,
        gain=whole.gain | {"leak_free": leak_free.gain["ew_averaged"]},
        leak_free=leak_free,
    )


def _contrast(pairs: Sequence[_Pair], series: str) -> Contrast:
    before = np.array([p.referee.measure(p.item, getattr(p.baseline, series)) for p in pairs])
    after = np.array([p.referee.measure(p.item, getattr(p.system, series)) for p in pairs])
    gains = dict(zip(Measures._fields, map(_gain, before.T, after.T), strict=True))
    return Contrast(baseline=_rates(before), system=_rates(after), gain=gains)


def _rates(scores: Array) -> Rates:
    means = zip(Measures._fields, scores.mean(axis=0), strict=True)
    return {name: None if np.isnan(mean) else mean for name, mean in means}


def _gain(before: Array, after: Array) -> Gain | None:
    differences = after - before
    if np.isnan(differences).any():
        return None
    value, base = differences.mean(), before.mean()
    low, high = interval(differences)
    return Gain(value=value, low=low, high=high, relative=value / base if base > 0 else None)


def _shift(pairs: Sequence[_Pair], language: str, detector: Translationese) -> Shift | None:
    versions = [
        [prefix(item.text, reading.changes, len(item.text)) for reading in readings]
        for _, item, *readings in pairs
    ]
    scores = [(detector(a, language), detector(b, language)) for a, b in versions if a != b]
    if not scores:
        return None
    before, after = np.array(scores).T
    shift = _gain(before, after)
    return Shift(n=len(scores), baseline=before.mean(), system=after.mean(), shift=shift)


def _count(pairs: Sequence[_Pair]) -> GlossCounts:
    changes = [(c, c.added_words(pair.item.text)) for pair in pairs for c in pair.system.changes]
    lengths = [len(words) for _, words in changes if words]
    leaking = sum(change.leaks for change, words in changes if words)
    return GlossCounts(
        count=len(lengths),
        added_words=sum(lengths),
        words_per_gloss=fmean(lengths) if lengths else None,
        leaking=leaking,
        leak_share=leaking / len(lengths) if lengths else None,
    )


def _curve(pairs: Sequence[_Pair], side: str) -> list[float]:
    def is_right(pair: _Pair, share: float) -> bool:
        so_far = getattr(pair, side).guesses[: bisect_right(pair.item.shares, share)]
        return bool(so_far) and pair.referee.is_right(pair.item, so_far[-1])

    return [fmean(is_right(pair, share) for pair in pairs) for share in CURVE]
