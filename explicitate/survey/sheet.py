"""The working record of one segment."""

from dataclasses import dataclass

from explicitate.core.offer import Offer
from explicitate.core.segment import Segment
from explicitate.survey.case import Case
from explicitate.survey.memory import Memory


@dataclass(slots=True)
class Sheet:
    segment: Segment
    memory: Memory
    earlier: str
    """The document's text just before this segment."""
    cases: list[Case]
    """Its names and terms."""
    offers: list[Offer]
    """What else could be added: measurements, referents, notes."""


def all_cases(sheets: list[Sheet]) -> list[Case]:
    return [case for sheet in sheets for case in sheet.cases]
