"""Training a head."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from torch import nn

from explicitate.llm.heads import Head


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...] = ()
    epochs: int = 10
    batch: int = 128
    rate: float = 2e-3
    decay: float = 0.1
    dropout: float = 0.2


def train(inputs: ArrayLike, labels: ArrayLike, recipe: Recipe, signals: int = 0) -> Head:
    """`labels` are classes' numbers, or rows of their probabilities.

    The last `signals` columns are few and telling, so they are weighed up and never dropped out.
    """
    torch.manual_seed(0)
    x, y = torch.tensor(np.asarray(inputs), dtype=torch.float32), torch.tensor(np.asarray(labels))
    mean, scale = x.mean(0), x.std(0).clamp(min=0.01)
    split = x.shape[1] - signals
    if signals and split:
        scale[:split] *= (split / signals) ** 0.5
    x.sub_(mean).div_(scale)
    classes = y.shape[1] if y.ndim > 1 else int(y.max()) + 1
    layers = nn.ModuleList(nn.Linear(*io) for io in pairwise([len(mean), *recipe.hidden, classes]))
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=recipe.decay)
    steps = recipe.epochs * -(-len(x) // recipe.batch)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, recipe.rate, total_steps=steps)
    for _ in range(recipe.epochs):
        for rows in torch.randperm(len(x)).split(recipe.batch):
            states = x[rows]
            states[:, :split] = nn.functional.dropout(states[:, :split], recipe.dropout)
            for depth, layer in enumerate(layers):
                states = layer(nn.functional.dropout(states.relu(), 0.2) if depth else states)
            optimiser.zero_grad()
            nn.functional.cross_entropy(
                states, y[rows].float() if y.ndim > 1 else y[rows]
            ).backward()
            optimiser.step()
            schedule.step()
    (weight, bias), *rest = [(n.weight.detach().T.numpy(), n.bias.detach().numpy()) for n in layers]
    # Rounded as it will be stored, so that the bias centres the weights that ship.
    weight = (weight / scale.numpy()[:, None]).astype(np.float16).astype(np.float32)
    return Head([(weight, bias - mean.numpy() @ weight), *rest])


def temperature(logits: np.ndarray, labels: np.ndarray) -> float:
    """The divisor that calibrates logits, which must come from rows that were not trained on."""
    wanted = labels if labels.ndim > 1 else np.eye(logits.shape[1])[labels]

    def loss(divisor: float) -> float:
        return -(log_softmax(logits / divisor, 1) * wanted).sum()

    return float(minimize_scalar(loss, bounds=(0.3, 5), method="bounded").x)


def cooled(head: Head, divisor: float) -> Head:
    *rest, (weight, bias) = head.layers
    return Head([*rest, (weight / divisor, bias / divisor)])
