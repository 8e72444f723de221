"""From filled sheets to each system's rates. A model's ratings never mix with people's."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from pathlib import Path
from statistics import fmean

import numpy as np
from pydantic import BaseModel

from explicitate.core.errors import InputError
from explicitate.eval.bootstrap import interval
from explicitate.eval.ratings.agreement import Agreement, agreement
from explicitate.eval.ratings.blinding import Key
from explicitate.eval.ratings.sheet import MODEL_LABEL, QUESTIONS, read_sheet
from explicitate.eval.tables import BLANK, Grid, number

PEOPLE = "people"

_Rater = dict[str, dict[str, bool]]
"""Answers by question, then by item."""


class Rate(BaseModel):
    """The share of yes, each gloss weighing the same however many rated it."""

    n: int
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} [{self.low:.2f}, {self.high:.2f}], n = {self.n}"


class Panel(BaseModel):
    """All the people, or one model."""

    label: str
    raters: list[str]
    systems: dict[str, dict[str, Rate]]
    agreement: dict[str, Agreement]
    """By question: among the people, or between the model and each of them."""

    def rates_grid(self) -> Grid:
        rows = [
            [system, *(str(rates.get(question, BLANK)) for question in QUESTIONS)]
            for system, rates in self.systems.items()
        ]
        return Grid(["System", *map(str.capitalize, QUESTIONS)], rows)

    def agreement_grid(self) -> Grid:
        rows = [
            [question, str(a.items), *(number(x, ".2f") for x in (a.observed, a.kappa, a.alpha))]
            for question, a in self.agreement.items()
            if a.items
        ]
        whom = "Agreement" if self.label == PEOPLE else "Agreement with people"
        return Grid([whom, "Items", "Observed", "Cohen's κ", "Krippendorff's α"], rows)


def summarise(sheets: Sequence[Path], key: Key) -> list[Panel]:
    raters = _read_raters(sheets, key)
    people = [name for name in raters if not name.startswith(MODEL_LABEL)]
    panels = [(PEOPLE, people, list(combinations(people, 2)))] if people else []
    panels += [(m, [m], list(product([m], people))) for m in raters if m not in people]
    return [
        Panel(
            label=label,
            raters=names,
            systems=_rates([raters[name] for name in names], key),
            agreement={
                question: agreement(
                    [(raters[a][question], raters[b][question]) for a, b in pairs],
                    [raters[name][question] for name in {*names, *people}],
                )
                for question in QUESTIONS
            },
        )
        for label, names, pairs in panels
    ]


def _read_raters(sheets: Sequence[Path], key: Key) -> dict[str, _Rater]:
    """A sheet is one rater's, unless its rows name theirs."""
    raters: dict[str, _Rater] = defaultdict(lambda: {question: {} for question in QUESTIONS})
    for path in sheets:
        rows = [row for row in read_sheet(path) if row.ratings]
        if not rows:
            raise InputError(f"{path} has no ratings: write yes or no under {', '.join(QUESTIONS)}")
        named = {row.rater for row in rows} - {""}
        owner = named.pop() if len(named) == 1 else str(path)
        for row in rows:
            if row.item not in key.systems:
                raise InputError(f"{path}: item {row.item} is not in the key")
            name = row.rater or owner
            for question, answer in row.ratings.items():
                if row.item in raters[name][question]:
                    raise InputError(f"{path}: {name} has rated item {row.item} twice")
                raters[name][question][row.item] = answer
    return raters


def _rates(raters: Sequence[_Rater], key: Key) -> dict[str, dict[str, Rate]]:
    shares: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for (item, systems), question in product(key.systems.items(), QUESTIONS):
        if answers := [rater[question][item] for rater in raters if item in rater[question]]:
            for system in systems:
                shares[system][question].append(fmean(answers))
    return {system: {q: _rate(s) for q, s in own.items()} for system, own in shares.items()}


def _rate(shares: list[float]) -> Rate:
    low, high = interval(np.array(shares))
    return Rate(n=len(shares), value=fmean(shares), low=low, high=high)
