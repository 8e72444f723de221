"""Tables that hold a system's edits against those of PETra's translators."""

from collections import Counter
from collections.abc import Mapping, Sequence

from explicitate.eval.conversions import Checked, Outcome
from explicitate.eval.coverage import Covered
from explicitate.eval.studies.statistics import share
from explicitate.eval.studies.study import Cell, Table

_COMPARABLE = {Outcome.MATCHED, Outcome.MISSED}


def conversions(records: Sequence[Checked]) -> Table:
    rows: list[dict[str, Cell]] = []
    for half, held_out in (("tuning", False), ("held out", True)):
        own = [record for record in records if record.held_out == held_out]
        matches = [r.outcome is Outcome.MATCHED for r in own if r.outcome in _COMPARABLE]
        rows.append(
            {
                "Half": half,
                "Rows": len(matches),
                "Matched": share(matches),
                "Conversions": sum(record.conversions for record in own),
                "Wrong": share([r.wrong for r in own], [r.conversions for r in own]),
            }
        )
    others = Counter(record.outcome for record in records if record.outcome not in _COMPARABLE)
    left_out = "; ".join(f"{outcome} ({count:,})" for outcome, count in others.most_common())
    return Table(title="Conversions", note=left_out and f"Not in Rows: {left_out}.", rows=rows)


def coverage(records: Mapping[str, Sequence[Covered]]) -> Table:
    """`records` holds each system's, for the same additions."""
    kinds = Counter(record.type or "OTHER" for record in next(iter(records.values())))
    rows: list[dict[str, Cell]] = []
    for kind, count in [("All", kinds.total()), *kinds.most_common()]:
        rows.append({"Type": kind, "Additions": count})
        for system, found in records.items():
            own = [record for record in found if kind in {"All", record.type or "OTHER"}]
            rows[-1][f"{system}: edits there"] = share([r.is_explained for r in own])
            rows[-1][f"{system}: same type"] = share([r.has_same_type for r in own])
    note = "The translators' additions are cut out, and each system gets what is left."
    return Table(title="Coverage", note=note, rows=rows)
