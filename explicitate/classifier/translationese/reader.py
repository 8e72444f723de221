"""An extractive reader, by plain translate-train or with TEA's projection (Yu et al., ACL 2022)."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoTokenizer

from explicitate.classifier.choices import Regimen
from explicitate.classifier.encoder import encode, load_encoder, longest_input, mixed_precision
from explicitate.classifier.loop import fit
from explicitate.classifier.storage import ModelFormat, restore, weights_of
from explicitate.classifier.translationese.round_trips import is_english_original
from explicitate.classifier.translationese.squad import Question
from explicitate.classifier.translationese.windows import Window, Windows
from explicitate.core.errors import InputError
from explicitate.core.segment import batches
from explicitate.llm.local.hub import load_pretrained
from explicitate.llm.local.precision import choose_device

_BATCH = 16
_LONGEST_ANSWER = 30
"""In tokens."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Design:
    encoder: str
    tea: bool
    window: int


_FORMAT = ModelFormat("reader", "explicitate translationese train-reader", Design, version=1)


class Reader(nn.Module):
    def __init__(self, design: Design, device: str | None = None, seed: int = 0) -> None:
        super().__init__()
        self.design, self._seed = design, seed
        torch.manual_seed(seed)
        self.encoder = load_encoder(design.encoder)
        if design.window > (most := longest_input(self.encoder)):
            raise InputError(f"{design.encoder} reads a window of {most} tokens at most")
        self._windows = Windows(load_pretrained(AutoTokenizer, design.encoder), design.window)
        self.head = nn.Linear(self.encoder.config.hidden_size, 2)
        self.projection = _projection(self.encoder.config) if design.tea else None
        self.to(choose_device(device)).eval()

    def fit(
        self, questions: Sequence[Question], round_trips: Mapping[str, str], regimen: Regimen
    ) -> None:
        """`round_trips` are by the question's text. Without any, there is no mapping loss."""
        usable = [question for question in questions if question.span]
        if not usable:
            raise InputError("no training question has its answer in its passage")
        if left_out := len(questions) - len(usable):
            log.warning("Left out for an answer that is not in its passage: %d.", left_out)
        windows = [window for question in usable for window in self._windows(question)]
        torch.manual_seed(self._seed)  # Both methods then start on the same batches.
        fit(self, windows, partial(self._loss, round_trips), regimen)

    @torch.no_grad()
    def answer(self, questions: Sequence[Question]) -> list[str]:
        """The best span in any of each question's windows."""
        best = [(-torch.inf, "")] * len(questions)
        numbered = ((n, w) for n, question in enumerate(questions) for w in self._windows(question))
        for batch in batches(numbered, _BATCH):
            for (n, window), states in zip(batch, self([w for _, w in batch]), strict=True):
                score, first, last = _best_span(self.head(states[len(window.asked) : -1]))
                best[n] = max(best[n], (score, window.text(first, last)))
        return [text for _, text in best]

    def forward(self, windows: Sequence[Window]) -> list[Tensor]:
        """Each window's vectors, as translationese: a translation's are so already."""
        with mixed_precision(self.encoder.device):
            rows = [window.ids for window in windows]
            encoded = encode(self.encoder, rows).float().split([len(row) for row in rows])
            return [
                x if self.projection is None or w.question.is_translated else self.projection(x)
                for w, x in zip(windows, encoded, strict=True)
            ]

    def save(self, draft: Path) -> None:
        _FORMAT.write(draft, self.design, weights_of(self))

    @classmethod
    def load(cls, path: Path, device: str | None = None) -> Self:
        design, weights = _FORMAT.read(path)
        reader = cls(design, device)
        restore(reader, weights)
        return reader

    def _loss(self, round_trips: Mapping[str, str], windows: list[Window]) -> Tensor:
        states = self(windows)
        task = [
            nn.functional.cross_entropy(self.head(x).T, torch.tensor(w.target, device=x.device))
            for w, x in zip(windows, states, strict=True)
        ]
        distances = self._distances(windows, states, round_trips)
        return torch.stack(task).mean() + distances.sum() / max(len(distances), 1)

    def _distances(
        self, windows: Sequence[Window], states: Sequence[Tensor], round_trips: Mapping[str, str]
    ) -> Tensor:
        """The cosine distance from a question to its round trip, read with the same passage."""
        originals, twins = [], []
        for window, x in zip(windows, states, strict=True):
            question = window.question
            if is_english_original(question) and (text := round_trips.get(question.text)):
                originals.append(x[: len(window.asked)].mean(0))
                translated = question._replace(text=text, is_translated=True)
                twins.append(window._replace(question=translated, asked=self._windows.asked(text)))
        if not twins:
            return states[0].new_zeros(0)
        # The target stands still, or the two could meet by forgetting the question.
        with torch.no_grad():
            read = self(twins)
        targets = torch.stack([x[: len(w.asked)].mean(0) for w, x in zip(twins, read, strict=True)])
        # XLM-R's vectors all point much the same way, so angles are taken from the window's mean.
        centres = torch.stack([x.mean(0) for x in read])
        return 1 - torch.cosine_similarity(torch.stack(originals) - centres, targets - centres)


def _projection(config: Any) -> nn.Module:
    """Self-attention and a feed-forward layer, which start as the identity."""
    layer = nn.TransformerEncoderLayer(
        config.hidden_size,
        config.num_attention_heads,
        config.intermediate_size,
        config.hidden_dropout_prob,
        activation="gelu",
        norm_first=True,
    )
    for weight in (*layer.self_attn.out_proj.parameters(), *layer.linear2.parameters()):
        nn.init.zeros_(weight)
    return layer


def _best_span(logits: Tensor) -> tuple[float, int, int]:
    scores = logits[:, 0, None] + logits[None, :, 1]
    allowed = torch.ones_like(scores, dtype=torch.bool).triu().tril(_LONGEST_ANSWER - 1)
    score, index = scores.masked_fill(~allowed, -torch.inf).flatten().max(0)
    return float(score), *divmod(int(index), len(logits))
