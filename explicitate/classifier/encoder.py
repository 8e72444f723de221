"""BERT and XLM-R on a batch that is laid end to end, so that nothing is padded."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, BertModel, XLMRobertaModel

from explicitate.core.errors import InputError
from explicitate.llm.local.hub import load_pretrained
from explicitate.llm.local.precision import float_type

Ids = Sequence[Sequence[int]]


def load_encoder(name: str) -> Any:
    encoder = load_pretrained(AutoModel, name, dtype=torch.float32)
    if not isinstance(encoder, BertModel | XLMRobertaModel):
        raise InputError(f"training needs a BERT or XLM-R model, which {name} is not")
    for module in list(encoder.modules()):
        if isinstance(dropout := getattr(module, "dropout", None), nn.Dropout):
            module.dropout = Dropout(dropout.p).eval()
    return encoder


def mixed_precision(device: torch.device) -> torch.autocast:
    # Float16 would need loss scaling.
    return torch.autocast(device.type, torch.bfloat16, enabled=float_type(device) == torch.bfloat16)


def longest_input(encoder: Any) -> int:
    return int(encoder.config.max_position_embeddings) - _first_position(encoder)


def encode(encoder: Any, ids: Ids, types: Ids | None = None, *, first_only: bool = False) -> Tensor:
    """The last layer's vector for each token of each row in turn, or for each row's first."""
    lengths = [len(row) for row in ids]
    starts = [0, *accumulate(lengths[:-1])]
    columns = ids, types or [[0] * length for length in lengths], map(range, lengths)
    inputs = [[[n for row in column for n in row]] for column in columns]
    tokens, kinds, positions = torch.tensor(inputs, device=encoder.device)
    x: Tensor = encoder.embeddings(tokens, kinds, positions + _first_position(encoder))[0]
    for layer in encoder.encoder.layer:
        context = _attend(layer.attention.self, x, lengths)
        if first_only and layer is encoder.encoder.layer[-1]:
            context, x = context[starts], x[starts]
        x = layer.feed_forward_chunk(layer.attention.output(context, x))
    return x


class Dropout(nn.Dropout):
    """Cuts four draws from each random number. On a CPU, drawing is a tenth of a training step."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        bits = input.new_empty(-(-input.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: input.numel()].view(input.shape)
        keep = draws >= round((self.p - 0.5) * 2**16)
        return input * keep.to(input.dtype).div_(1 - self.p)


def _first_position(encoder: Any) -> int:
    """XLM-R counts positions on from its padding index."""
    return encoder.embeddings.padding_idx + 1 if isinstance(encoder, XLMRobertaModel) else 0


def _attend(attention: Any, x: Tensor, lengths: list[int]) -> Tensor:
    rows = (
        project(x).unflatten(-1, (attention.num_attention_heads, -1)).split(lengths)
        for project in (attention.query, attention.key, attention.value)
    )
    contexts = []
    for query, key, value in zip(*rows, strict=True):
        scores = torch.einsum("qhd,khd->hqk", query * attention.scaling, key)
        contexts.append(torch.einsum("hqk,khd->qhd", attention.dropout(scores.softmax(-1)), value))
    return torch.cat(contexts).flatten(1)
