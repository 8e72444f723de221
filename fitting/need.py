"""The need head."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from explicitate.llm.encoder import Encoder
from explicitate.pipeline import need
from explicitate.pipeline.candidates import distances
from explicitate.pipeline.link import link
from fitting.examples import Example
from fitting.folds import Folds
from fitting.training import Recipe, train

_RECIPE = Recipe(hidden=(56,), epochs=5, dropout=0.5, decay=0.5)
_REPEATS = {"readers": 3, "short": 2, "lone": 3}
"""The readers' set is the standard, and few rows stand alone, as a first try does."""


def fit(examples: Sequence[Example], encoder: Encoder, folds: Folds) -> dict[Example, float]:
    """Returns each example's need, by the head that did not see it."""
    repeated = [one for one in examples for _ in range(_REPEATS.get(one.corpus.name, 1))]
    rows, inputs = features(repeated, encoder, folds)
    # What was spotted in vain is as plain to the readers as what they know.
    labels = np.array([need.CLASSES.index(one.mark.need if one.mark else "known") for one in rows])
    signals = inputs.shape[1] - rows[0].site.mention.vectors.size
    trainer = partial(train, recipe=_RECIPE, signals=signals)
    odds = folds.fit("need", inputs, labels, [one.fold for one in rows], trainer)
    wanted = dict(zip(rows[::2], odds[::2, :2].sum(1), strict=True))
    is_wanted = [bool(one.mark and one.mark.need in need.CLASSES[:2]) for one in wanted]
    area = roc_auc_score(is_wanted, list(wanted.values()))
    print(f"need: of {len(wanted):,} mentions, AUC {area:.3f}")
    return wanted


def features(
    examples: Sequence[Example], encoder: Encoder, folds: Folds
) -> tuple[list[Example], np.ndarray]:
    """Each example twice: with its likeliest candidate, and as before any look-up."""
    rows, inputs = [], []
    for fold in folds:
        own = [one for one in examples if one.fold == fold and one.corpus.name != "linking"]
        found = {one.site: one.candidates for one in own}
        links = link(found, {}, encoder)
        for one in own:
            site, best = one.site, next(iter(links[one.site]), None)
            for guess, candidates in ((best, found), (None, {})):
                distance = distances({site: guess and guess.sense}, candidates)[site]
                inputs.append(need.features(site, guess, distance))
                rows.append(one)
    return rows, np.array(inputs)
