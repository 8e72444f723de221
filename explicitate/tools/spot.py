"""Finding the names and culture-bound terms of a text, by a head on the encoder."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from explicitate.core.segment import Span
from explicitate.languages.tagger import Passage, Token, tag
from explicitate.llm.encoder import Encoder, Vectors, shared_encoder
from explicitate.llm.heads import HEADS

OUTSIDE, BEGINS_NAME, IN_NAME, BEGINS_TERM, IN_TERM = range(5)
EDGE = Token("", -1, -1, "PUNCT")
"""What lies beyond a passage."""

_INSIDE = 0.3
"""Low, since the need score sorts out what is spotted in vain."""
_REACH = 24
_FUNCTION_TAGS = {"ADP", "CCONJ", "DET"}


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    """A name or a term, among the tokens of its passage."""

    text: str
    span: Span
    passage: Span
    left: tuple[Token, ...]
    """The nearest first."""
    right: tuple[Token, ...]
    is_term: bool
    """Whether it stands for a kind of thing, as a common noun does."""
    confidence: float
    vectors: Vectors = field(repr=False)
    """Of all its tokens, its last, the one before, the one after, and the passage."""

    def token(self, offset: int) -> Token:
        """The token so many places before (negative) or after (positive) it."""
        side = self.right if offset > 0 else self.left
        return side[abs(offset) - 1] if abs(offset) <= len(side) else EDGE


def find_mentions(texts: Sequence[str], encoder: Encoder | None = None) -> list[list[Mention]]:
    """Each text's names and terms, in order and apart."""
    found: list[list[Mention]] = [[] for _ in texts]
    for number, passage in tag(texts, encoder or shared_encoder()):
        spotter = Spotter(texts[number], passage)
        found[number] += map(spotter.mention, spotter.spans())
    return found


def find_names(texts: Sequence[str], encoder: Encoder | None = None) -> list[list[Mention]]:
    """The same, without the terms."""
    return [[one for one in found if not one.is_term] for found in find_mentions(texts, encoder)]


def is_acronym(name: str) -> bool:
    capitals = sum(character.isupper() for character in name)
    return " " not in name and capitals >= 2 and 2 * capitals >= len(name)


def token_features(passage: Passage) -> Vectors:
    """Each token's vector, and its shape."""
    tokens = passage.tokens
    shapes = [
        (t.text[0].isupper(), t.text.isupper(), t.text.isdigit(), t.start == before.end)
        for before, t in zip([EDGE, *tokens], tokens, strict=False)
    ]
    return np.hstack([passage.vectors, np.array(shapes, np.float32).reshape(-1, 4)])


class Spotter:
    """The head's reading of one passage."""

    def __init__(self, text: str, passage: Passage) -> None:
        self._text, self._passage, self._tokens = text, passage, passage.tokens
        self._odds = HEADS["spot"].probabilities(token_features(passage))

    def spans(self) -> Iterator[Span]:
        odds, runs = self._odds, list[list[Token]]()
        begins = odds[:, [BEGINS_NAME, BEGINS_TERM]].sum(1) > odds[:, [IN_NAME, IN_TERM]].sum(1)
        inside = 1 - odds[:, OUTSIDE] > _INSIDE
        for at in np.flatnonzero(inside):
            if begins[at] or at == 0 or not inside[at - 1]:
                runs.append([])
            runs[-1].append(self._tokens[at])
        return filter(None, (_trimmed(run, self._text) for run in runs))

    def mention(self, span: Span) -> Mention:
        """The words at any span that holds a token, spotted or not."""
        tokens, vectors = self._tokens, self._passage.vectors
        first = min(bisect_right(tokens, span.start, key=lambda t: t.end), len(tokens) - 1)
        stop = max(bisect_left(tokens, span.end, key=lambda token: token.start), first + 1)
        odds = self._odds[first:stop].mean(0)
        sides = vectors[max(first - 1, 0) : first].sum(0), vectors[stop : stop + 1].sum(0)
        return Mention(
            " ".join(span.of(self._text).split()),
            span,
            self._passage.span,
            tuple(tokens[max(first - _REACH, 0) : first][::-1]),
            tuple(tokens[stop : stop + _REACH]),
            bool(odds[BEGINS_TERM] + odds[IN_TERM] > odds[BEGINS_NAME] + odds[IN_NAME]),
            float(1 - odds[OUTSIDE]),
            np.stack([vectors[first:stop].mean(0), vectors[stop - 1], *sides, self._passage.mean]),
        )


def _trimmed(run: list[Token], text: str) -> Span | None:
    """From word to word, with the bracket that closes one of its own: "Form 10(b)"."""
    words = [token for token in run if token.text[0].isalnum()]
    is_name = any(token.text[0].isupper() for token in words)
    loose = _FUNCTION_TAGS | ({"VERB"} if is_name else set())
    while words and words[-1].tag in loose and words[-1].text.islower():
        words.pop()
    if not words:
        return None
    span = Span(words[0].start, words[-1].end)
    is_open = "(" in span.of(text) and text.startswith(")", span.end)
    return Span(span.start, span.end + is_open)
