"""The head that finds names and terms."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np

from explicitate.core.segment import Span
from explicitate.languages.tagger import Token, tag
from explicitate.llm.encoder import UNSPACED, Encoder
from explicitate.tools import spot
from fitting.corpus import Corpus, Mark, Row
from fitting.folds import Folds
from fitting.training import Recipe, train

_RECIPE = Recipe(hidden=(256,), epochs=6, batch=256, dropout=0.1)


def fit(corpora: Sequence[Corpus], encoder: Encoder, folds: Folds) -> None:
    # The linking set marks common nouns too.
    rows = [row for corpus in corpora if corpus.name != "linking" for row in corpus.rows]
    marks = list(_with_later_mentions(rows))
    inputs, labels, own = [], [], []
    for number, passage in tag([row.segment.translation for row in rows], encoder):
        inputs.append(spot.token_features(passage))
        labels += [_label(token, marks[number]) for token in passage.tokens]
        own += [rows[number].fold] * len(passage.tokens)
    gold = np.array(labels)
    odds = folds.fit("spot", np.vstack(inputs), gold, own, partial(train, recipe=_RECIPE))
    found, inside = odds[:, spot.OUTSIDE] < 0.5, gold != spot.OUTSIDE
    print(
        f"spot: of {len(gold):,} tokens, precision {inside[found].mean():.2f}, recall "
        f"{found[inside].mean():.2f}, of terms {found[gold >= spot.BEGINS_TERM].mean():.2f}"
    )


def _with_later_mentions(rows: Sequence[Row]) -> Iterator[list[Mark]]:
    """Only a first mention is marked, and the head must find every one."""
    for _, group in groupby(rows, lambda row: row.doc):
        document = list(group)
        known = {m.span.of(row.segment.translation): m for row in document for m in row.marks}
        for row in document:
            marks = list(row.marks)
            for text in sorted(known, key=len, reverse=True):
                edge = "" if UNSPACED.search(row.segment.translation) else r"\b"
                for found in re.finditer(edge + re.escape(text) + edge, row.segment.translation):
                    if not any(mark.span.overlaps(Span(*found.span())) for mark in marks):
                        marks.append(known[text]._replace(span=Span(*found.span())))
            yield marks


def _label(token: Token, marks: Sequence[Mark]) -> int:
    for mark in marks:
        if mark.span.overlaps(Span(token.start, token.end)):
            begins = spot.BEGINS_TERM if mark.kind == "term" else spot.BEGINS_NAME
            return begins + (token.start > mark.span.start)
    return spot.OUTSIDE
