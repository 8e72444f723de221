"""PragExTra's classifier (arXiv 2511.02721): mBERT, fine-tuned on the sentence pair."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, BertModel

from explicitate.classifier.base import PairClassifier, Vectors
from explicitate.classifier.choices import Regimen
from explicitate.classifier.encoder import (
    Dropout,
    Ids,
    encode,
    load_encoder,
    longest_input,
    mixed_precision,
)
from explicitate.classifier.loop import fit
from explicitate.classifier.storage import restore, weights_of
from explicitate.core.errors import InputError
from explicitate.core.pair import Pair
from explicitate.core.settings import Settings
from explicitate.llm.local.hub import load_pretrained
from explicitate.llm.local.precision import choose_device

_REGIMEN = Regimen(epochs=10)
_BATCH = 16


class FineTuned(PairClassifier):
    def __init__(self, settings: Settings) -> None:
        self._name = settings.aligner
        self._device = choose_device(settings.device)
        self._tokenizer = load_pretrained(AutoTokenizer, self._name)
        self._network = self._pretrained()

    def _fit(self, pairs: Sequence[Pair], labels: Sequence[bool], seed: int) -> None:
        torch.manual_seed(seed)
        self._network = self._pretrained()
        fit(self._network, list(zip(pairs, labels, strict=True)), self._loss, _REGIMEN)

    def _loss(self, batch: list[tuple[Pair, bool]]) -> Tensor:
        pairs, labels = zip(*batch, strict=True)
        logits = self._network.head(self._network.dropout(self._pooled(pairs)))
        return nn.functional.cross_entropy(logits, torch.tensor(labels, device=self._device).long())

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
        return weights_of(self._network)

    def restore(self, weights: dict[str, Vectors]) -> None:
        restore(self._network, weights)

    def _pretrained(self) -> "_Network":
        bert = load_encoder(self._name)
        if not isinstance(bert, BertModel):
            raise InputError(f"the paper's recipe needs a BERT model, which {self._name} is not")
        return _Network(bert).to(self._device).eval()

    def _pooled(self, pairs: Sequence[Pair]) -> Tensor:
        encoded = self._tokenizer(
            [pair.source for pair in pairs],
            [pair.translation for pair in pairs],
            truncation=True,
            max_length=longest_input(self._network.bert),
            return_token_type_ids=True,
        )
        with mixed_precision(self._device):
            pooled: Tensor = self._network(encoded["input_ids"], encoded["token_type_ids"])
        return pooled.float()


class _Network(nn.Module):
    """`BertForSequenceClassification`, without padding."""

    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert
        self.dropout = Dropout(bert.config.hidden_dropout_prob)
        self.head = nn.Linear(bert.config.hidden_size, 2)

    def forward(self, ids: Ids, types: Ids) -> Tensor:
        pooled: Tensor = self.bert.pooler(encode(self.bert, ids, types, first_only=True)[:, None])
        return pooled
