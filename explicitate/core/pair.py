"""A source with its translation, and what the translator made explicit in it."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from explicitate.core.locale import Locale
from explicitate.core.taxonomy import EditType, Style


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    translation: str
    source_locale: Locale
    audience: Locale


class Mark(BaseModel):
    """The words that a translator added or put in. Offsets count code points of the translation."""

    model_config = ConfigDict(frozen=True)

    start: int
    end: int
    text: str
    type: EditType | None = None
    style: Style = Style.ADD


class Detection(BaseModel):
    model_config = ConfigDict(frozen=True)

    explicitation: bool
    score: float
    spans: list[Mark] = []
