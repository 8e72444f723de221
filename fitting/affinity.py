"""Two projections that bring a mention near the description of what it means.

The wrong descriptions are other mentions' right ones, so an entry's style tells nothing.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout, normalize

from explicitate.llm.encoder import Encoder
from explicitate.llm.heads import Head
from explicitate.pipeline.link import described, encoded
from fitting.corpus import FOLDS
from fitting.examples import Example
from fitting.folds import Folds

_SIZE, _EPOCHS, _BATCH, _SHARPNESS = 56, 20, 256, 12


def fit(examples: Sequence[Example], encoder: Encoder, folds: Folds) -> None:
    pairs = [
        (one, sense.outline)
        for one in examples
        for sense in described(one.candidates)
        if sense.entity.id in one.referents
    ]
    vectors = encoded((outline for _, outline in pairs), encoder)
    mentions = np.array([one.site.mention.vectors.ravel() for one, _ in pairs])
    entries = np.array([vectors[outline].mean for _, outline in pairs])
    own = np.array([one.fold for one, _ in pairs])
    # No row is in the last fold, whose heads ship.
    towers = [_train(mentions[own != fold], entries[own != fold]) for fold in range(FOLDS + 1)]
    for name, heads in zip(("mention", "entry"), zip(*towers, strict=True), strict=True):
        folds.keep(name, heads)


def _train(*sides: np.ndarray) -> list[Head]:
    torch.manual_seed(0)
    scales = [side.std() for side in sides]
    inputs = [torch.tensor((s - s.mean(0)) / scale) for s, scale in zip(sides, scales, strict=True)]
    weights = [(torch.randn(side.shape[1], _SIZE) * 0.003).requires_grad_() for side in sides]
    optimiser = torch.optim.AdamW(weights, 3e-4, weight_decay=1)
    for _ in range(_EPOCHS):
        for rows in torch.randperm(len(sides[0])).split(_BATCH):
            a, b = (
                normalize(dropout(x[rows], 0.3) @ w) for x, w in zip(inputs, weights, strict=True)
            )
            logits, right = _SHARPNESS * a @ b.T, torch.arange(len(rows))
            optimiser.zero_grad()
            (cross_entropy(logits, right) + cross_entropy(logits.T, right)).backward()
            optimiser.step()
    scaled = [w.detach().numpy() / scale for w, scale in zip(weights, scales, strict=True)]
    return [Head([(w, -side.mean(0) @ w)]) for w, side in zip(scaled, sides, strict=True)]
