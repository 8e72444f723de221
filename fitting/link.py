"""The two link heads: the prior, and the one that also has the model's reading."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from explicitate.agents.explicitator.reading import read
from explicitate.llm.encoder import Encoder
from explicitate.llm.protocol import LanguageModel
from explicitate.pipeline import link
from explicitate.pipeline.candidates import Candidates, with_proposals
from explicitate.pipeline.need import WANTED
from explicitate.pipeline.site import Site
from fitting.examples import Example
from fitting.folds import Folds
from fitting.training import Recipe, train

_RECIPES = {
    "prior": Recipe(hidden=(32,), epochs=8, batch=512, rate=5e-3, dropout=0),
    "link": Recipe(hidden=(48,), epochs=25, rate=5e-3, decay=0.5, dropout=0),
}
_PERCENT_READ = {"readers": 100, "linking": 8}


def fit_prior(examples: Sequence[Example], encoder: Encoder, folds: Folds) -> None:
    found = {one.site: one.candidates for one in examples}
    vectors = link.encoded(link.outlines(found), encoder)
    rows = [
        (signals, sense.entity.id in one.referents, one.fold)
        for one, own in _variants(examples, found, folds)
        for sense, signals in zip(
            link.described(own), link.prior_signals(one.site, own, vectors), strict=True
        )
    ]
    _fit("prior", rows, folds)


def worth_reading(examples: Sequence[Example], needs: Mapping[Example, float]) -> list[Example]:
    """Those that a run might read. Few weights are fitted, so a share of the documents will do."""
    return [
        one
        for one in examples
        if one.site.is_open
        and one.has_known_referent
        and needs.get(one, not one.site.mention.is_term) >= 0.7 * WANTED
        and zlib.crc32(f"read {one.site.segment.doc or one.site.name}".encode()) % 100
        < _PERCENT_READ.get(one.corpus.name, 15)
    ]


def fit_link(
    examples: Sequence[Example], model: LanguageModel, encoder: Encoder, folds: Folds
) -> None:
    readings = {site: one for site, one in read([e.site for e in examples], model).items() if one}
    examples, found = [one for one in examples if one.site in readings], {}
    for one in examples:
        proposal = {one.site: readings[one.site].name}
        found |= with_proposals({one.site: one.candidates}, proposal, one.corpus.knowledge)
    said = [reading.description for reading in readings.values()]
    vectors = link.encoded([*link.outlines(found), *said], encoder)
    rows = []
    for one, own in _variants(examples, found, folds):
        priors = link.prior_signals(one.site, own, vectors)
        signals = link.reading_signals(one.site, own, priors, readings[one.site], vectors)
        for sense, row in zip(link.described(own), signals, strict=True):
            rows.append((row, sense.entity.id in one.referents, one.fold))
    _fit("link", rows, folds)


def _variants(
    examples: Sequence[Example], found: Mapping[Site, Candidates], folds: Folds
) -> Iterator[tuple[Example, Candidates]]:
    """Half come again without their right entries, which teaches the score to abstain."""
    for fold in folds:
        for number, one in enumerate(examples):
            if one.fold == fold and one.has_known_referent:
                yield one, found[one.site]
                if number % 2 and one.referents:
                    yield one, one.thinned(found[one.site])


def _fit(name: str, rows: Sequence[tuple[link.Signals, bool, int]], folds: Folds) -> None:
    signals, right, own = zip(*rows, strict=True)
    inputs, labels = np.array([list(row.values()) for row in signals], float), np.array(right, int)
    odds = folds.fit(name, inputs, labels, own, partial(train, recipe=_RECIPES[name]))[:, 1]
    kept = odds >= link.LIKELY
    print(
        f"{name}: of {len(rows):,} candidates, AUC {roc_auc_score(labels, odds):.3f}; at the "
        f"threshold, precision {labels[kept].mean():.3f}, recall {kept[labels == 1].mean():.3f}"
    )
