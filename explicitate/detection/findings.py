"""From a score for each addition to a verdict on the pair."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from scipy.special import expit

from explicitate.core.pair import Detection, Mark
from explicitate.core.taxonomy import EditType
from explicitate.detection.clues import Clue
from explicitate.detection.kinds import mark


@dataclass(frozen=True, slots=True)
class Finding:
    clue: Clue
    odds: float
    """Log-odds: from 0 up, the addition is an explicitation."""
    type: EditType
    model_failed: bool = False


def conclude(findings: Collection[Finding], types: Collection[EditType]) -> Detection:
    """A pair is as sure as its surest addition of these types."""
    wanted = [finding for finding in findings if finding.type in types]
    odds = max((finding.odds for finding in wanted), default=-math.inf)
    marks = (mark(finding.clue, finding.type) for finding in wanted if finding.odds >= 0)
    problems = {
        "the model gave no usable reply": any(finding.model_failed for finding in findings),
        "a name could not be looked up": any(finding.clue.lookup_failed for finding in findings),
    }
    return Detection(
        explicitation=odds >= 0,
        score=round(expit(odds), 4),
        spans=_apart(marks),
        error="; ".join(problem for problem, arose in problems.items() if arose) or None,
    )


def _apart(marks: Iterable[Mark]) -> list[Mark]:
    """Two additions within one spelt-out name give one span."""
    kept: list[Mark] = []
    for one in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if not kept or one.start >= kept[-1].end:
            kept.append(one)
    return kept
