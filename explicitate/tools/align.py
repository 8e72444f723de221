"""Word alignment from contextual embeddings: SimAlign's argmax method (arXiv 2004.08728)."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from explicitate.core.settings import DEFAULT_ALIGNER

if TYPE_CHECKING:
    from torch import Tensor

Links = set[tuple[int, int]]
WordPair = tuple[Sequence[str], Sequence[str]]

_LAYER = 8
_WINDOW = 510
_TOKENS_PER_BATCH = 1024
_PAIRS_AT_ONCE = 512
_BLOCK = 2000


class Subwords(NamedTuple):
    words: list[int]
    """The word that each is a part of."""
    vectors: "Tensor"


class Aligner(Protocol):
    def align(self, pairs: Sequence[WordPair]) -> list[Links]:
        """For each (source words, target words), the linked (source index, target index)."""


class EmbeddingAligner:
    """Links two words if a subword of each is the other's nearest. Texts may be of any length."""

    def __init__(self, model: str = DEFAULT_ALIGNER, device: str | None = None) -> None:
        self.name = model
        self._device = device

    def align(self, pairs: Sequence[WordPair]) -> list[Links]:
        return [
            {(source.words[i], target.words[j]) for i, j in links}
            for source, target, links in self.align_subwords(pairs)
        ]

    def align_subwords(
        self, pairs: Sequence[WordPair]
    ) -> Iterator[tuple[Subwords, Subwords, Links]]:
        for at in range(0, len(pairs), _PAIRS_AT_ONCE):
            texts = [list(words) or [""] for p in pairs[at : at + _PAIRS_AT_ONCE] for words in p]
            encoded = self._tokenizer(
                texts, is_split_into_words=True, add_special_tokens=False, verbose=False
            )
            vectors = self._embed(encoded["input_ids"])
            sides = [Subwords(encoded.word_ids(n), found) for n, found in enumerate(vectors)]
            for source, target in zip(sides[::2], sides[1::2], strict=True):
                yield source, target, set(_mutual_best(source.vectors, target.vectors))

    def _embed(self, texts: list[list[int]]) -> list["Tensor"]:
        """A unit vector for each subword. Windows of like length are batched together."""
        import torch

        windows = [(n, at) for n, ids in enumerate(texts) for at in range(0, len(ids), _WINDOW)]
        windows.sort(key=lambda window: -min(len(texts[window[0]]) - window[1], _WINDOW))
        vectors = [torch.empty(len(ids), self._encoder.config.hidden_size) for ids in texts]
        first, last = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        done = 0
        while done < len(windows):
            n, at = windows[done]
            batch = windows[
                done : done + _TOKENS_PER_BATCH // (min(len(texts[n]) - at, _WINDOW) + 2)
            ]
            done += len(batch)
            rows = [[first, *texts[n][at : at + _WINDOW], last] for n, at in batch]
            inputs = self._tokenizer.pad({"input_ids": rows}, return_tensors="pt")
            with torch.no_grad():
                states = self._encoder(**inputs.to(self._encoder.device)).last_hidden_state
            states = torch.nn.functional.normalize(states.float(), dim=-1).cpu()
            for (n, at), row, state in zip(batch, rows, states, strict=True):
                vectors[n][at : at + _WINDOW] = state[1 : len(row) - 1]
        return vectors

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        from explicitate.llm.local.hub import load_pretrained

        return load_pretrained(AutoTokenizer, self.name)

    @cached_property
    def _encoder(self) -> Any:
        from transformers import AutoModel

        from explicitate.llm.local.hub import load_pretrained
        from explicitate.llm.local.precision import NumberFormat, choose_device, float_type

        device = choose_device(self._device)
        # The layers above the one that aligns best are never loaded.
        options = {"num_hidden_layers": _LAYER, "add_pooling_layer": False}
        encoder = load_pretrained(AutoModel, self.name, dtype=float_type(device), **options)
        NumberFormat(device, float_type(device)).convert(encoder)
        return encoder.to(device)


def _mutual_best(source: "Tensor", target: "Tensor") -> Iterator[tuple[int, int]]:
    """Long texts are compared in blocks along the diagonal, so that time stays linear."""
    if not len(source) or not len(target):
        return
    blocks = min(-(-max(len(source), len(target)) // _BLOCK), len(source), len(target))
    for block in range(blocks):
        i, next_i = (len(source) * b // blocks for b in (block, block + 1))
        j, next_j = (len(target) * b // blocks for b in (block, block + 1))
        similarity = source[i:next_i] @ target[j:next_j].T
        forward, backward = similarity.argmax(1).tolist(), similarity.argmax(0).tolist()
        yield from ((i + a, j + b) for a, b in enumerate(forward) if backward[b] == a)
