"""A saved study: its tables, and each detector's verdict on each pair."""

from pydantic import BaseModel, Field

from explicitate.core.pair import Detection

FORMAT_VERSION = 1


class Estimate(BaseModel):
    value: float
    low: float
    high: float


Cell = Estimate | str | int | None


class Table(BaseModel):
    title: str
    note: str = ""
    rows: list[dict[str, Cell]] = Field(min_length=1)
    """By column, all with the same columns. The first names the row."""
    bars: str | None = None
    """The column of estimates that the report draws, a bar for each row."""
    curves: list[str] = []
    """The columns of estimates that it draws against the first column."""


class Study(BaseModel):
    format: int
    corpus: str
    signature: str
    tables: list[Table]
    verdicts: dict[str, dict[str, Detection]] = {}
    """By system, then by the pair's id."""
    complete: bool
    """Whether no look-up and no request to the model failed."""
