"""PragExTra's classifier (arXiv 2511.02721): mBERT, fine-tuned on the sentence pair."""

import logging
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, BertModel, get_linear_schedule_with_warmup

from explicitate.classifier.base import PairClassifier, Vectors
from explicitate.core.errors import InputError
from explicitate.core.pair import Pair
from explicitate.core.settings import Settings
from explicitate.llm.local.hub import load_pretrained
from explicitate.llm.local.precision import choose_device, float_type

_EPOCHS = 10
# The rest is the usual way to fine-tune BERT (arXiv 1810.04805).
_BATCH = 16
_LEARNING_RATE = 2e-5
_WARM_UP = 0.1

log = logging.getLogger(__name__)


class FineTuned(PairClassifier):
    def __init__(self, settings: Settings) -> None:
        self._name = settings.aligner
        self._device = choose_device(settings.device)
        self._tokenizer = load_pretrained(AutoTokenizer, self._name)
        self._network = self._pretrained()

    def _fit(self, pairs: Sequence[Pair], labels: Sequence[bool], seed: int) -> None:
        torch.manual_seed(seed)
        network = self._network = self._pretrained().train()
        # Half of mBERT is its vocabulary, of which a batch touches a few hundred rows.
        words = network.bert.embeddings.word_embeddings
        words.sparse = True
        dense = [weight for weight in network.parameters() if weight is not words.weight]
        optimisers = [
            torch.optim.AdamW(dense, _LEARNING_RATE, fused=True),
            torch.optim.SparseAdam([words.weight], _LEARNING_RATE),
        ]
        steps = _EPOCHS * -(-len(pairs) // _BATCH)
        schedules = [
            get_linear_schedule_with_warmup(optimiser, int(_WARM_UP * steps), steps)
            for optimiser in optimisers
        ]
        targets = torch.tensor(labels, device=self._device).long()
        for epoch in range(1, _EPOCHS + 1):
            total = 0.0
            for batch in torch.randperm(len(pairs)).split(_BATCH):
                pooled = network.dropout(self._pooled([pairs[n] for n in batch]))
                loss = nn.functional.cross_entropy(network.head(pooled), targets[batch])
                loss.backward()
                total += loss.item() * len(batch)
                nn.utils.clip_grad_norm_(dense, 1.0)
                for optimiser, schedule in zip(optimisers, schedules, strict=True):
                    optimiser.step()
                    optimiser.zero_grad()
                    schedule.step()
            log.info("Epoch %d of %d: loss %.3f.", epoch, _EPOCHS, total / len(pairs))
        network.eval()

    @torch.no_grad()
    def embeddings(self, pairs: Sequence[Pair]) -> Vectors:
        vectors = np.empty((len(pairs), self._network.head.in_features), np.float32)
        for at in range(0, len(pairs), _BATCH):
            vectors[at : at + _BATCH] = self._pooled(pairs[at : at + _BATCH]).cpu()
        return vectors

    @torch.no_grad()
    def score(self, embeddings: Vectors) -> Vectors:
        logits = self._network.head(torch.from_numpy(embeddings).to(self._device))
        return np.asarray(logits.cpu().softmax(-1)[:, 1])

    def weights(self) -> dict[str, Vectors]:
        return {name: weight.cpu().numpy() for name, weight in self._network.state_dict().items()}

    def restore(self, weights: dict[str, Vectors]) -> None:
        self._network.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})

    def _pretrained(self) -> "_Network":
        bert = load_pretrained(AutoModel, self._name, dtype=torch.float32)
        if not isinstance(bert, BertModel):
            raise InputError(f"the paper's recipe needs a BERT model, which {self._name} is not")
        return _Network(bert).to(self._device).eval()

    def _pooled(self, pairs: Sequence[Pair]) -> Tensor:
        encoded = self._tokenizer(
            [pair.source for pair in pairs],
            [pair.translation for pair in pairs],
            truncation=True,
            max_length=self._network.bert.config.max_position_embeddings,
            return_token_type_ids=True,
        )
        # Float16 would need loss scaling.
        has_bfloat16 = float_type(self._device) == torch.bfloat16
        with torch.autocast(self._device.type, torch.bfloat16, enabled=has_bfloat16):
            pooled: Tensor = self._network(encoded["input_ids"], encoded["token_type_ids"])
        return pooled.float()


class _Network(nn.Module):
    """`BertForSequenceClassification`, with a batch laid end to end, so that nothing is padded."""

    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert
        self.dropout = nn.Dropout(bert.config.hidden_dropout_prob)
        self.head = nn.Linear(bert.config.hidden_size, 2)
        for module in list(bert.modules()):
            if isinstance(dropout := getattr(module, "dropout", None), nn.Dropout):
                module.dropout = _Dropout(dropout.p)

    def forward(self, ids: list[list[int]], types: list[list[int]]) -> Tensor:
        lengths = [len(row) for row in ids]
        starts = [0, *accumulate(lengths[:-1])]
        columns = ids, types, map(range, lengths)
        inputs = [[[n for row in column for n in row]] for column in columns]
        x = self.bert.embeddings(*torch.tensor(inputs, device=self.bert.device))[0]
        for layer in self.bert.encoder.layer:
            context = _attend(layer.attention.self, x, lengths)
            if layer is self.bert.encoder.layer[-1]:  # Only [CLS] is read from here on.
                context, x = context[starts], x[starts]
            x = layer.feed_forward_chunk(layer.attention.output(context, x))
        pooled: Tensor = self.bert.pooler(x[:, None])
        return pooled


class _Dropout(nn.Dropout):
    """Cuts four draws from each random number. On a CPU, drawing is a tenth of a training step."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        bits = input.new_empty(-(-input.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: input.numel()].view(input.shape)
        keep = draws >= round((self.p - 0.5) * 2**16)
        return input * keep.to(input.dtype).div_(1 - self.p)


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
