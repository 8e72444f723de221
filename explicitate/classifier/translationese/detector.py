"""A detector of translationese, which learns from English and is used in any language."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoTokenizer

from explicitate.classifier.choices import Regimen
from explicitate.classifier.encoder import encode, load_encoder, longest_input, mixed_precision
from explicitate.classifier.loop import fit
from explicitate.classifier.storage import ModelFormat, restore, weights_of
from explicitate.classifier.translationese.corpus import Sentence
from explicitate.classifier.translationese.masking import Text, mask_names, plain
from explicitate.core.segment import batches
from explicitate.languages.words import split_sentences
from explicitate.llm.encoder import shared_encoder
from explicitate.llm.local.hub import load_pretrained
from explicitate.llm.local.precision import choose_device

_LAYERS = 6
"""Of the encoder's. The middle ones are the most alike across languages."""
_BATCH = 32
_MASKED_AT_ONCE = 512


@dataclass(frozen=True, slots=True)
class Design:
    encoder: str
    masks_names: bool


_FORMAT = ModelFormat("detector", "explicitate translationese train", Design, version=1)


class Detector:
    """A linear head on each sentence's mean vector. Fine-tuning the encoder does no better."""

    def __init__(self, design: Design, device: str | None = None) -> None:
        self._design = design
        self._device = choose_device(device)
        self._tokenizer = load_pretrained(AutoTokenizer, design.encoder)
        self._encoder = load_encoder(design.encoder)
        del self._encoder.encoder.layer[_LAYERS:]
        self._encoder.to(self._device)
        self._spotter = shared_encoder(device)
        self._head = nn.Linear(self._encoder.config.hidden_size, 1)

    def fit(self, sentences: Sequence[Sentence], regimen: Regimen, seed: int = 0) -> None:
        """The two classes weigh the same, whatever their sizes."""
        numbers, rows = zip(*self._vectors((s.text, s.language) for s in sentences), strict=True)
        vectors, labels = (
            torch.stack(rows),
            torch.tensor([sentences[n].is_translated for n in numbers]),
        )
        weights = (len(labels) / 2 / labels.long().bincount())[labels.long()]
        mean, scale = vectors.mean(0), vectors.std(0) + 1e-6

        def loss(batch: list[int]) -> Tensor:
            logits = self._head((vectors[batch] - mean) / scale)[:, 0]
            return binary_cross_entropy_with_logits(logits, labels[batch].float(), weights[batch])

        torch.manual_seed(seed)
        for weight in self._head.parameters():
            nn.init.zeros_(weight)
        fit(self._head, range(len(labels)), loss, regimen)
        with torch.no_grad():  # From here on, the head reads vectors as they come.
            self._head.weight.div_(scale)
            self._head.bias.sub_(self._head.weight @ mean)

    @torch.no_grad()
    def predict(self, texts: Sequence[Text]) -> list[float]:
        """The probability that each is a translation: the mean of its sentences'."""
        scores: list[list[float]] = [[] for _ in texts]
        for number, vector in self._vectors(texts):
            scores[number].append(float(self._head(vector).sigmoid()))
        return list(map(fmean, scores))

    def save(self, draft: Path) -> None:
        _FORMAT.write(draft, self._design, weights_of(self._head))

    @classmethod
    def load(cls, path: Path, device: str | None = None) -> Self:
        design, weights = _FORMAT.read(path)
        detector = cls(design, device)
        restore(detector._head, weights)
        return detector

    @torch.no_grad()
    def _vectors(self, texts: Iterable[Text]) -> Iterator[tuple[int, Tensor]]:
        """Each sentence's, with the number of its text."""
        for batch in batches(self._sentences(texts), _BATCH):
            numbers, ids = zip(*batch, strict=True)
            with mixed_precision(self._device):
                states = encode(self._encoder, ids).float().cpu().split(list(map(len, ids)))
            yield from zip(numbers, (x.mean(0) for x in states), strict=True)

    def _sentences(self, texts: Iterable[Text]) -> Iterator[tuple[int, list[int]]]:
        """Each sentence's tokens, with the number of its text."""
        sentences = ((n, (s, code)) for n, (t, code) in enumerate(texts) for s in _split(t, code))
        most = longest_input(self._encoder)
        for batch in batches(sentences, _MASKED_AT_ONCE):
            numbers, own = zip(*batch, strict=True)
            parts = [text for text, _ in own]
            if self._design.masks_names:
                parts = mask_names(own, self._tokenizer.mask_token, self._spotter)
            encoded = self._tokenizer(parts, truncation=True, max_length=most)
            yield from zip(numbers, encoded["input_ids"], strict=True)


def _split(text: str, language: str) -> list[str]:
    """A blank text counts as one sentence, so that it gets a score."""
    text = plain(text)
    return [text[own[0].start : own[-1].end] for own in split_sentences(text, language)] or [""]
