"""Tables on the steps around detection: mining, labelling, and deciding what to explain."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from explicitate.classifier.choices import STEP_LABELS
from explicitate.eval.curves import Point
from explicitate.eval.decision import Candidate, fit
from explicitate.eval.mining import EITHER, Sifted
from explicitate.eval.studies.statistics import auc, estimate, resample, share
from explicitate.eval.studies.study import Cell, Table

_STEPS = {str(step): label for step, label in STEP_LABELS.items()} | {
    EITHER: "Either paper's filter"
}


def mining(records: Sequence[Sifted]) -> Table:
    rows: list[dict[str, Cell]] = []
    for step, label in _STEPS.items():
        own = [record for record in records if record.step == step]
        positives = [record for record in own if record.label]
        rows.append(
            {
                "Step": label,
                "Recall": share([record.kept for record in positives]),
                "On a marked span": share([r.on_target for r in own if r.on_target is not None]),
                "Negatives kept": share([record.kept for record in own if not record.label]),
            }
        )
    languages = ", ".join(sorted({record.language for record in records}))
    note = f"{len(own):,} pairs ({languages}), {len(positives):,} of them positive."
    return Table(title="Mining", note=note, rows=rows, bars="Recall")


def curves(points: Sequence[Point]) -> Iterator[Table]:
    rounds = [
        list(found)
        for _, found in groupby(sorted(points, key=lambda p: p.round), lambda p: p.round)
    ]
    seeds = len({point.seed for point in points})
    note = (
        f"The fast recipe, on unseen folds. Means over {seeds} seeds; the intervals resample them."
    )
    for title, measure in (("F1", "f1"), ("AUC", "auc")):
        rows: list[dict[str, Cell]] = []
        for found in rounds:
            active, random = (
                {p.seed: getattr(p, measure) for p in found if p.sampling == sampling}
                for sampling in ("active", "random")
            )
            gains = [active[seed] - random[seed] for seed in active if seed in random]
            rows.append(
                {
                    "Labels": round(found[0].labels),
                    "Active": share(list(active.values())),
                    "Random": share(list(random.values())),
                    "Difference": share(gains),
                }
            )
        title = f"Learning curves: {title}"
        yield Table(title=title, note=note, rows=rows, curves=["Active", "Random"])


def decision(names: Sequence[Candidate], needs: Mapping[str, Sequence[float]]) -> Table:
    """`needs` holds each system's score for each name. The last system is the reference."""
    weights = resample([name.example.id for name in names])
    labels = [name.explained for name in names]
    areas = {system: auc(weights, labels, scores) for system, scores in needs.items()}
    *_, reference = areas
    rows: list[dict[str, Cell]] = [
        {
            "System": system,
            "AUC": estimate(area),
            "First in its sentence": _ranked_first(names, needs[system]),
            f"AUC over {reference}": (
                None if system == reference else estimate(area - areas[reference])
            ),
        }
        for system, area in areas.items()
    ]
    fitted = ", ".join(f"{name} {value:g}" for name, value in fit(names)._asdict().items())
    note = (
        f"{len(names):,} names in {len({name.example.id for name in names}):,} sentences without "
        f"their explanations; translators explained {sum(labels):,}. The rules are scored out of "
        f"fold. Their thresholds on all folds: {fitted}."
    )
    return Table(title="Decision", note=note, rows=rows, bars="AUC")


def _ranked_first(names: Sequence[Candidate], scores: Sequence[float]) -> Cell:
    """How often the neediest name is an explained one, where the sentence has others too."""
    hits = []
    for _, found in groupby(zip(names, scores, strict=True), lambda item: item[0].example.id):
        ranked = [(score, name.explained) for name, score in found]
        best = [explained for score, explained in ranked if score == max(ranked)[0]]
        if not all(explained for _, explained in ranked):
            hits.append(sum(best) / len(best))
    return share(hits)
