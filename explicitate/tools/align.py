"""Word alignment from contextual embeddings: SimAlign's argmax method (arXiv 2004.08728)."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from explicitate.core.settings import DEFAULT_ALIGNER
from explicitate.llm.encoder import shared_encoder

if TYPE_CHECKING:
    from torch import Tensor

Links = set[tuple[int, int]]
WordPair = tuple[Sequence[str], Sequence[str]]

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
        self._encoder = shared_encoder(device, model)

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
            encoded = self._encoder.tokenizer(
                texts, is_split_into_words=True, add_special_tokens=False, verbose=False
            )
            vectors = self._encoder.embed(encoded["input_ids"])
            sides = [Subwords(encoded.word_ids(n), found) for n, found in enumerate(vectors)]
            for source, target in zip(sides[::2], sides[1::2], strict=True):
                yield source, target, set(_mutual_best(source.vectors, target.vectors))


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
