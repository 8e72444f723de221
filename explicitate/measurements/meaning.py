"""What an ambiguous quantity means, by a head on the encoder. `fitting/quantities.py` fits it."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from explicitate.core.segment import Span
from explicitate.llm.encoder import Encoder, Encoding, Vectors
from explicitate.llm.heads import HEADS

HEAD = "quantities"
SURE = 0.95


class Sense(IntEnum):
    AMOUNT = 0
    """So much of the unit that the words name."""
    LEVEL = 1
    """A point on a scale of temperature or of fuel economy."""
    WEATHER = 2
    """The level of the air, of water to swim in, or of a body."""
    DIFFERENCE = 3
    MONEY = 4
    THING = 5
    """A count of feet, books or gas meters."""
    NAME = 6
    """A product's size, a race or a seat."""
    FIGURE = 7
    """Of speech."""
    NAMESAKE = 8
    """Another unit: fluid ounces, air miles, pounds of pressure."""
    ANGLE = 9
    """Or any other degree that is not of heat."""


LEVELS = [Sense.LEVEL, Sense.WEATHER]


def probabilities(encoder: Encoder, places: Sequence[tuple[str, Span]]) -> Vectors:
    """Of each sense, for one quantity that is given in one or more sentences."""
    return np.asarray(HEADS[HEAD].probabilities(features(encoder, places)).mean(0))


def features(encoder: Encoder, places: Sequence[tuple[str, Span]]) -> Vectors:
    """For each sentence: its quantity, its other words, and what they expect in that place."""
    mask = encoder.tokenizer.mask_token
    gaps = [
        (text[:start] + mask + text[end:], Span(start, start + len(mask)))
        for text, (start, end) in places
    ]
    texts, spans = zip(*places, *gaps, strict=True)
    means = np.array(list(map(_inside_and_outside, encoder.encode(texts), spans)))
    whole, masked = np.split(means, 2)
    return np.hstack([whole[:, 0], whole[:, 1], masked[:, 0]])


def _inside_and_outside(encoding: Encoding, span: Span) -> list[Vectors]:
    inside = np.array([token.overlaps(span) for token in encoding.spans])
    return [encoding.vectors[rows].sum(0) / max(rows.sum(), 1) for rows in (inside, ~inside)]
