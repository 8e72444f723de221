"""A detector of translationese, which learns from English and is used in any language."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer

from explicitate.classifier.base import Vectors
from explicitate.classifier.choices import Regimen
from explicitate.classifier.encoder import Ids, encode, load_encoder, longest_input, mixed_precision
from explicitate.classifier.loop import fit
from explicitate.classifier.storage import ModelFormat, restore, weights_of
from explicitate.classifier.translationese.corpus import Sentence
from explicitate.classifier.translationese.masking import mask_names, plain
from explicitate.core.segment import batches
from explicitate.llm.local.hub import load_pretrained
from explicitate.llm.local.precision import choose_device
from explicitate.tools.words import split_sentences

_BATCH = 32


@dataclass(frozen=True, slots=True)
class Design:
    encoder: str
    masks_names: bool
    layers: int = 8
    """How many of the encoder's are kept. The middle ones are the most alike across languages."""


_FORMAT = ModelFormat("detector", "explicitate translationese train", Design, version=1)


class Detector(nn.Module):
    def __init__(self, design: Design, device: str | None = None, seed: int = 0) -> None:
        super().__init__()
        self.design = design
        torch.manual_seed(seed)
        self._tokenizer = load_pretrained(AutoTokenizer, design.encoder)
        self.encoder = load_encoder(design.encoder)
        del self.encoder.encoder.layer[design.layers :]
        # Training would move the English words away from their translations.
        self.encoder.embeddings.requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, 1)
        self.to(choose_device(device)).eval()

    def fit(self, sentences: Sequence[Sentence], regimen: Regimen) -> None:
        """The two classes weigh the same, whatever their sizes."""
        examples = [
            (ids, sentence.is_translated)
            for sentence in sentences
            for ids in self._sentences(sentence.text, sentence.language)
        ]
        shares = np.bincount([label for _, label in examples]) / len(examples)

        def loss(batch: list[tuple[list[int], bool]]) -> Tensor:
            rows, labels = zip(*batch, strict=True)
            logits = self(rows)
            weights = logits.new_tensor([0.5 / shares[int(label)] for label in labels])
            targets = logits.new_tensor(labels)
            return nn.functional.binary_cross_entropy_with_logits(logits, targets, weights)

        fit(self, examples, loss, regimen)

    @torch.no_grad()
    def predict(self, texts: Sequence[tuple[str, str]]) -> list[float]:
        """For each text and its language, the mean of its sentences' probabilities."""
        rows = ((n, ids) for n, text in enumerate(texts) for ids in self._sentences(*text))
        scores: list[list[float]] = [[] for _ in texts]
        for batch in batches(rows, _BATCH):
            numbers, ids = zip(*batch, strict=True)
            for n, score in zip(numbers, self(ids).sigmoid().tolist(), strict=True):
                scores[n].append(score)
        return [float(np.mean(own)) for own in scores]

    def forward(self, ids: Ids) -> Tensor:
        with mixed_precision(self.encoder.device):
            rows = encode(self.encoder, ids).split([len(row) for row in ids])
        logits: Tensor = self.head(torch.stack([row.float().mean(0) for row in rows]))
        return logits[:, 0]

    def save(self, draft: Path) -> None:
        _FORMAT.write(draft, self.design, self._learnt())

    @classmethod
    def load(cls, path: Path, device: str | None = None) -> Self:
        design, weights = _FORMAT.read(path)
        detector = cls(design, device)
        restore(detector, weights_of(detector) | weights)
        return detector

    def _learnt(self) -> dict[str, Vectors]:
        """Without the embeddings, which are three quarters of the weights and never change."""
        weights = weights_of(self).items()
        return {name: w for name, w in weights if not name.startswith("encoder.embeddings.")}

    def _sentences(self, text: str, language: str) -> list[list[int]]:
        text = plain(text)
        parts = [text[own[0].start : own[-1].end] for own in split_sentences(text, language)]
        if self.design.masks_names:
            parts = [mask_names(part, language, self._tokenizer.mask_token) for part in parts]
        most = longest_input(self.encoder)
        return list(self._tokenizer(parts or [""], truncation=True, max_length=most)["input_ids"])
