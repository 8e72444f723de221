"""From detectors' verdicts to tables."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from explicitate.core.pair import Detection, Mark
from explicitate.core.segment import Span
from explicitate.eval import petra
from explicitate.eval.bootstrap import Array
from explicitate.eval.studies.statistics import auc, estimate, f1, ratio, resample, share
from explicitate.eval.studies.study import Cell, Table
from explicitate.eval.wikiexpl import Example

Verdicts = Mapping[str, Mapping[str, Detection]]
"""By system, then by the pair's id."""


def detection(
    title: str, examples: Sequence[Example], verdicts: Verdicts, against: str, note: str
) -> Table:
    rates = _rates(examples, verdicts)
    rows = [
        {
            "System": name,
            **{column: estimate(values) for column, values in own.items()},
            f"F1 over {against}": (
                None if name == against else estimate(own["F1"] - rates[against]["F1"])
            ),
        }
        for name, own in rates.items()
    ]
    positives = sum(example.label for example in examples)
    size = f"{len(examples):,} pairs, {positives:,} of them positive."
    return Table(title=title, note=f"{size} {note}", rows=rows, bars="F1")


def detection_by(
    column: str, part: Callable[[Example], str], examples: Sequence[Example], verdicts: Verdicts
) -> Table:
    """The same rates within each part of the examples."""
    rows: list[dict[str, Cell]] = []
    for key in sorted(set(map(part, examples))):
        chosen = [example for example in examples if part(example) == key]
        for name, own in _rates(chosen, verdicts).items():
            cells = {measure: estimate(values) for measure, values in own.items()}
            rows.append({column: key, "System": name, "Pairs": len(chosen), **cells})
    return Table(title=f"Detection by {column.lower()}", rows=rows)


def _rates(examples: Sequence[Example], verdicts: Verdicts) -> dict[str, dict[str, Array]]:
    # A PETra row and its negative share their source, and are drawn together.
    weights = resample([example.pair.source for example in examples])
    labels = [example.label for example in examples]
    rates = {}
    for name, found in verdicts.items():
        flags = [found[example.id].explicitation for example in examples]
        hits = np.logical_and(labels, flags)
        rates[name] = {
            "Precision": ratio(weights, hits, flags),
            "Recall": ratio(weights, hits, labels),
            "F1": f1(weights, labels, flags),
            "AUC": auc(weights, labels, [found[example.id].score for example in examples]),
        }
    return rates


def spans(rows: Sequence[petra.Row], verdicts: Verdicts) -> Table:
    weights = resample(range(len(rows)))
    marked = [len(row.marks) for row in rows]
    table: list[dict[str, Cell]] = []
    for name, found in verdicts.items():
        given = [len(found[row.id].spans) for row in rows]
        matches = [list(_matches(row.marks, found[row.id].spans)) for row in rows]
        hits = np.array([len(pairs) for pairs in matches])

        def agreeing(*fields: str, matches: list[list[tuple[Mark, Mark]]] = matches) -> list[int]:
            same = set(fields)
            return [
                sum(a.model_dump(include=same) == b.model_dump(include=same) for a, b in pairs)
                for pairs in matches
            ]

        rates = {
            "Precision": ratio(weights, hits, given),
            "Recall": ratio(weights, hits, marked),
            "F1": ratio(weights, 2 * hits, np.add(given, marked)),
            "Same ends": ratio(weights, agreeing("start", "end"), hits),
            "Same type": ratio(weights, agreeing("type"), hits),
            "Same style": ratio(weights, agreeing("style"), hits),
        }
        table.append({"System": name, **{key: estimate(rate) for key, rate in rates.items()}})
    note = (
        f"{sum(marked):,} marked spans in {len(rows):,} rows. A span is found if one that a system "
        "gives overlaps it, one to one. Ends, types and styles are compared on the spans found."
    )
    return Table(title="Spans and types", note=note, rows=table, bars="F1")


def spans_by_type(rows: Sequence[petra.Row], verdicts: Verdicts) -> Table:
    counts = Counter(mark.type for row in rows for mark in row.marks)
    table: dict[object, dict[str, Cell]] = {
        kind: {"Type": kind or "OTHER", "Spans": count} for kind, count in counts.most_common()
    }
    for name, found in verdicts.items():
        outcomes = [
            (mark, partners.get(mark))
            for row in rows
            for partners in [dict(_matches(row.marks, found[row.id].spans))]
            for mark in row.marks
        ]
        for kind, cells in table.items():
            partners = [partner for mark, partner in outcomes if mark.type == kind]
            cells[f"{name}: found"] = share([partner is not None for partner in partners])
            cells[f"{name}: and typed"] = share([bool(p and p.type == kind) for p in partners])
    return Table(title="Spans by type", rows=list(table.values()))


def _matches(marked: Sequence[Mark], given: Sequence[Mark]) -> Iterator[tuple[Mark, Mark]]:
    free = list(given)
    for mark in marked:
        span = Span(mark.start, mark.end)
        if partner := next((m for m in free if span.overlaps(Span(m.start, m.end))), None):
            free.remove(partner)
            yield mark, partner
