"""Tokens with their parts of speech, in any language that the encoder reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from explicitate.core.segment import Span
from explicitate.llm.encoder import Encoder, Vectors
from explicitate.llm.heads import HEADS

# Universal Dependencies' tags, the rare ones as X.
TAGS = "X ADJ ADP ADV AUX CCONJ DET NOUN NUM PRON PROPN PUNCT SCONJ VERB".split()  # noqa: SIM905

# Whole sentences where possible, about as long as the rows that the heads were fitted on.
_PASSAGE = re.compile(
    r".{1,600}\Z | .{1,600}(?:\n\s*\n|[.!?][\"”’»]?\s|[。！？]) | .{1,600}\s | .{1,600}",
    re.DOTALL | re.VERBOSE,
)
_CHARACTERS_AT_ONCE = 50_000


class Token(NamedTuple):
    text: str
    start: int
    end: int
    tag: str


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """A stretch of a text that the encoder read as one. Offsets are the whole text's."""

    span: Span
    tokens: list[Token]
    vectors: Vectors
    mean: Vectors


def tag(texts: Sequence[str], encoder: Encoder) -> Iterator[tuple[int, Passage]]:
    """Each text's passages in order, behind the text's number. Few are in memory at a time."""
    waiting: list[tuple[int, Span]] = []
    size = 0
    for number, text in enumerate(texts):
        for found in _PASSAGE.finditer(text):
            waiting.append((number, Span(*found.span())))
            if (size := size + len(found[0])) > _CHARACTERS_AT_ONCE:
                yield from _tagged(texts, waiting, encoder)
                waiting, size = [], 0
    yield from _tagged(texts, waiting, encoder)


@lru_cache(maxsize=10_000)
def tags_of(phrase: str, encoder: Encoder) -> list[str]:
    return [token.tag for _, passage in tag([phrase], encoder) for token in passage.tokens]


def _tagged(
    texts: Sequence[str], spans: list[tuple[int, Span]], encoder: Encoder
) -> Iterator[tuple[int, Passage]]:
    encodings = encoder.encode([span.of(texts[number]) for number, span in spans])
    for (number, span), encoding in zip(spans, encodings, strict=True):
        text, best = span.of(texts[number]), np.argmax(HEADS["tags"](encoding.vectors), 1)
        tokens = [
            Token(own.of(text), span.start + own.start, span.start + own.end, TAGS[index])
            for own, index in zip(encoding.spans, best, strict=True)
        ]
        yield number, Passage(span, tokens, encoding.vectors, encoding.mean)
