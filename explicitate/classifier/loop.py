"""The training loop, as BERT is usually fine-tuned (arXiv 1810.04805)."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from explicitate.classifier.choices import Regimen

_WARM_UP = 0.1

_Example = TypeVar("_Example")

log = logging.getLogger(__name__)


def fit(
    network: nn.Module,
    examples: Sequence[_Example],
    loss: Callable[[list[_Example]], Tensor],
    regimen: Regimen,
) -> None:
    """Lower a batch's mean `loss`, and leave the network ready for use."""
    # Half of the encoder or more is its vocabulary, of which a batch touches a few hundred rows.
    sparse = set()
    for name, module in network.named_modules():
        if isinstance(module, nn.Embedding) and name.endswith("word_embeddings"):
            module.sparse = True
            sparse.add(module.weight)
    dense = [weight for weight in network.parameters() if weight not in sparse]
    optimisers = [
        torch.optim.AdamW(dense, regimen.learning_rate, fused=True),
        *(torch.optim.SparseAdam([weight], regimen.learning_rate) for weight in sparse),
    ]
    steps = regimen.epochs * -(-len(examples) // regimen.batch_size)
    schedules = [
        get_linear_schedule_with_warmup(optimiser, int(_WARM_UP * steps), steps)
        for optimiser in optimisers
    ]
    network.train()
    for epoch in range(1, regimen.epochs + 1):
        total = 0.0
        for batch in torch.randperm(len(examples)).split(regimen.batch_size):
            mean = loss([examples[n] for n in batch])
            mean.backward()
            total += mean.item() * len(batch)
            nn.utils.clip_grad_norm_(dense, 1.0)
            for optimiser, schedule in zip(optimisers, schedules, strict=True):
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
        log.info("Epoch %d of %d: loss %.3f.", epoch, regimen.epochs, total / len(examples))
    network.eval()
