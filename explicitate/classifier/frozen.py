"""The fast recipe: logistic regression on frozen mBERT's vectors of the unaligned subwords.

A few hundred labels cannot teach a transformer to compare two sentences, but alignment has
already done that. What is left to learn is which added words explain something.
"""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json
from scipy.ndimage import convolve1d, maximum_filter1d
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler, normalize

from explicitate.classifier.base import PairClassifier, Vectors
from explicitate.core.pair import Pair
from explicitate.core.settings import Settings
from explicitate.core.sqlite import connect
from explicitate.tools.align import EmbeddingAligner, Links, Subwords

CACHE_VERSION = 1
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL);"
_CHUNK = 512
_AMOUNTS = 4
_AMOUNT_WEIGHT = 4
"""Else the few numbers on how much was added would drown among the dimensions on what."""
_C = 1.0
_FOLDS = 5

log = logging.getLogger(__name__)


class Frozen(PairClassifier):
    def __init__(self, settings: Settings) -> None:
        self._aligner = EmbeddingAligner(settings.aligner, settings.device)
        self._cache = settings.home / "vectors.sqlite" if settings.cache else None
        self._head: dict[str, Vectors] = {}

    def _fit(self, pairs: Sequence[Pair], labels: Sequence[bool], seed: int) -> None:
        features = self._features(pairs)
        scaler = StandardScaler().fit(features)
        scale = scaler.scale_ * np.sqrt(features.shape[1])
        scale[-_AMOUNTS:] /= _AMOUNT_WEIGHT
        weight, bias = _regress((features - scaler.mean_) / scale, np.array(labels, bool))
        head = {"mean": scaler.mean_, "scale": scale, "weight": weight, "bias": bias}
        self._head = {name: value.astype(np.float32) for name, value in head.items()}

    def embeddings(self, pairs: Sequence[Pair]) -> Vectors:
        features = self._features(pairs).reshape(len(pairs), len(self._head["mean"]))
        return (features - self._head["mean"]) / self._head["scale"]

    def score(self, embeddings: Vectors) -> Vectors:
        return np.asarray(expit(embeddings @ self._head["weight"] + self._head["bias"]))

    def weights(self) -> dict[str, Vectors]:
        return self._head

    def restore(self, weights: dict[str, Vectors]) -> None:
        self._head = weights

    def _features(self, pairs: Sequence[Pair]) -> Vectors:
        rows = self._cached(pairs, self._cache) if self._cache else self._computed(pairs)
        return np.array([np.frombuffer(row, np.float16) for row in rows], np.float32)

    def _cached(self, pairs: Sequence[Pair], path: Path) -> list[bytes]:
        """Pairs are stored only as hashes."""
        texts = (
            [CACHE_VERSION, self._aligner.name, pair.source, pair.translation] for pair in pairs
        )
        keys = [hashlib.sha256(to_json(text)).digest() for text in texts]
        with closing(connect(path, _SCHEMA, CACHE_VERSION)) as db:
            query = "SELECT key, vector FROM vectors WHERE key = ?"
            rows = dict(row for key in keys for row in db.execute(query, [key]))
            missing = [item for item in zip(keys, pairs, strict=True) if item[0] not in rows]
            if len(missing) > _CHUNK:
                log.info("Reading %s new pairs, which takes a while once.", f"{len(missing):,}")
            for at in range(0, len(missing), _CHUNK):
                chunk = dict(missing[at : at + _CHUNK])
                new = dict(zip(chunk, self._computed(list(chunk.values())), strict=True))
                with db:
                    db.executemany("REPLACE INTO vectors VALUES (?, ?)", new.items())
                rows |= new
        return [rows[key] for key in keys]

    def _computed(self, pairs: Sequence[Pair]) -> list[bytes]:
        words = [(pair.source.split(), pair.translation.split()) for pair in pairs]
        aligned = self._aligner.align_subwords(words)
        return [
            _pool(translation, *alignment).astype(np.float16).tobytes()
            for (_, translation), alignment in zip(words, aligned, strict=True)
        ]


def _regress(features: Vectors, labels: NDArray[np.bool]) -> tuple[Vectors, Vectors]:
    model = LogisticRegression(C=_C, class_weight="balanced").fit(features, labels)
    # Unseen positives score lower than the few that were learnt by heart. So the boundary goes
    # midway between the classes as they score when held out.
    if (folds := min(_FOLDS, labels.sum(), (~labels).sum())) > 1:
        scores = cross_val_predict(model, features, labels, cv=folds, method="decision_function")
        model.intercept_ -= (scores[labels].mean() + scores[~labels].mean()) / 2
    return model.coef_[0], model.intercept_


def _pool(words: list[str], source: Subwords, target: Subwords, links: Links) -> Vectors:
    """What was added, what was added beside a capital letter, and how much."""
    vectors = target.vectors.numpy()
    unaligned = np.ones(len(vectors))
    unaligned[[j for _, j in links]] = 0
    # A lone subword is more often the aligner's miss, so those in a run weigh more.
    in_run = unaligned * convolve1d(unaligned, np.ones(3), mode="constant")
    capitals = np.array([words[n] != words[n].lower() for n in target.words], float)
    by_name = unaligned * maximum_filter1d(capitals, 5)
    pooled = normalize(np.stack([in_run, by_name]) @ vectors)
    added, dropped = len(vectors) - len(links), len(source.words) - len(links)
    amounts = np.log1p([added, dropped, in_run.sum(), len(links)])
    return np.concatenate([*pooled, amounts])
