"""The frozen multilingual encoder that aligns words, and on which the fitted heads stand."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explicitate.core.segment import Span
from explicitate.core.settings import DEFAULT_ALIGNER

if TYPE_CHECKING:
    from torch import Tensor

Vectors = NDArray[np.float32]

# Kana, ideographs, and the scripts of South-East Asia: words follow each other with no space.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")

_LAYER = 8
_WINDOW = 510
_TOKENS_PER_BATCH = 1024


class Encoding(NamedTuple):
    """A text's tokens: its words and marks or, in unspaced scripts, its subwords."""

    spans: list[Span]
    vectors: Vectors

    @property
    def mean(self) -> Vectors:
        return np.asarray(self.vectors.sum(0) / max(len(self.spans), 1), np.float32)


class Encoder:
    """Loads when first used."""

    def __init__(self, model: str, device: str | None) -> None:
        self.name = model
        self._device = device

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        if not texts:
            return []
        encoded = self.tokenizer(list(texts), add_special_tokens=False, verbose=False)
        vectors = self.embed(encoded["input_ids"])
        return [
            _pooled(text, subwords, found.numpy())
            for text, subwords, found in zip(texts, encoded.encodings, vectors, strict=True)
        ]

    def embed(self, texts: list[list[int]]) -> list["Tensor"]:
        """A unit vector for each subword. Windows of like length are batched together."""
        import torch

        windows = [(n, at) for n, ids in enumerate(texts) for at in range(0, len(ids), _WINDOW)]
        windows.sort(key=lambda window: -min(len(texts[window[0]]) - window[1], _WINDOW))
        vectors = [torch.empty(len(ids), self._network.config.hidden_size) for ids in texts]
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        done = 0
        while done < len(windows):
            n, at = windows[done]
            batch = windows[
                done : done + _TOKENS_PER_BATCH // (min(len(texts[n]) - at, _WINDOW) + 2)
            ]
            done += len(batch)
            rows = [[first, *texts[n][at : at + _WINDOW], last] for n, at in batch]
            inputs = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt")
            with torch.no_grad():
                states = self._network(**inputs.to(self._network.device)).last_hidden_state
            states = torch.nn.functional.normalize(states.float(), dim=-1).cpu()
            for (n, at), row, state in zip(batch, rows, states, strict=True):
                vectors[n][at : at + _WINDOW] = state[1 : len(row) - 1]
        return vectors

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        from explicitate.llm.local.hub import load_pretrained

        return load_pretrained(AutoTokenizer, self.name)

    @cached_property
    def _network(self) -> Any:
        from transformers import AutoModel

        from explicitate.llm.local.hub import load_pretrained
        from explicitate.llm.local.precision import NumberFormat, choose_device, float_type

        device = choose_device(self._device)
        # The layers above the one that aligns best are never loaded.
        options = {"num_hidden_layers": _LAYER, "add_pooling_layer": False}
        encoder = load_pretrained(AutoModel, self.name, dtype=float_type(device), **options)
        NumberFormat(device, float_type(device)).convert(encoder)
        return encoder.to(device)


_shared = cache(Encoder)


def shared_encoder(device: str | None = None, model: str = DEFAULT_ALIGNER) -> Encoder:
    """One for each device and model. The heads were fitted on the default model."""
    return _shared(model, device)


def _pooled(text: str, subwords: Any, vectors: Vectors) -> Encoding:
    spans: list[Span] = []
    firsts: list[int] = []
    words = subwords.word_ids
    for at, (start, end) in enumerate(subwords.offsets):
        if at and words[at] == words[at - 1] and not UNSPACED.search(text, start - 1, start + 1):
            spans[-1] = Span(spans[-1].start, end)
        else:
            spans.append(Span(start, end))
            firsts.append(at)
    if not spans:
        return Encoding(spans, vectors)
    sizes = np.diff([*firsts, len(vectors)]).astype(np.float32)
    return Encoding(
        spans, np.asarray(np.add.reduceat(vectors, firsts) / sizes[:, None], np.float32)
    )
