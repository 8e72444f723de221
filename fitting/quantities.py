"""The head that tells what an ambiguous quantity means."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from explicitate.core.segment import Span
from explicitate.llm.encoder import shared_encoder
from explicitate.llm.heads import HEADS, WEIGHTS
from explicitate.measurements.meaning import HEAD, LEVELS, SURE, Sense, features
from fitting.training import Recipe, cooled, temperature, train

LABELS = Path(__file__).with_name("labels") / "quantities.txt"
RECIPE = Recipe(hidden=(96,), epochs=30, batch=64, rate=1e-3, dropout=0.5)
FOLDS = 10
CONVERTED = {"amount": [Sense.AMOUNT], "level": LEVELS, "difference": [Sense.DIFFERENCE]}


class Label(NamedTuple):
    text: str
    span: Span
    sense: Sense
    language: str


def labels() -> Iterator[Label]:
    _, *sections = re.split(r"^## ", LABELS.read_text("utf-8"), flags=re.MULTILINE)
    for section in sections:
        heading, *lines = section.strip().splitlines()
        sense, language = heading.split()
        for line in lines:
            before, words, after = re.split("[{}]", line)
            span = Span(len(before), len(before + words))
            yield Label(before + words + after, span, Sense[sense.upper()], language)


def fit() -> None:
    rows = list(labels())
    inputs = features(shared_encoder(), [(row.text, row.span) for row in rows])
    senses = np.array([row.sense for row in rows])
    folds = np.random.default_rng(0).permutation(len(rows)) % FOLDS
    logits = np.zeros((len(rows), len(Sense)))
    for fold in range(FOLDS):
        held = folds == fold
        logits[held] = train(inputs[~held], senses[~held], RECIPE)(inputs[held])
    divisor = temperature(logits, senses)
    _report(softmax(logits / divisor, 1), senses)
    HEADS[HEAD] = cooled(train(inputs, senses, RECIPE), divisor)
    WEIGHTS.mkdir(exist_ok=True)
    HEADS[HEAD].save(WEIGHTS / f"{HEAD}.safetensors")


def _report(odds: np.ndarray, senses: np.ndarray) -> None:
    accuracy = (odds.argmax(1) == senses).mean()
    print(f"quantities: {len(senses)} sentences, {accuracy:.1%} of senses right out of fold")
    for name, group in CONVERTED.items():
        is_sure, is_so = odds[:, group].sum(1) >= SURE, np.isin(senses, group)
        right, wrong = (is_sure & is_so).sum(), (is_sure & ~is_so).sum()
        print(f"  {name}: sure of {right} of {is_so.sum()}, and wrongly of {wrong} others")
