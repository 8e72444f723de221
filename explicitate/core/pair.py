"""A source with its translation, and what the translator made explicit in it."""

from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, ConfigDict

from explicitate.core.errors import InputError
from explicitate.core.locale import Locale
from explicitate.core.segment import Segment
from explicitate.core.taxonomy import EditType, Style

MAX_PAIR_CHARACTERS = 20_000


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    translation: str
    source_locale: Locale
    audience: Locale

    @classmethod
    def of(cls, segment: Segment) -> Self:
        if not (segment.source.strip() and segment.translation.strip()):
            raise InputError('a pair needs both a "source" and a "translation"')
        if len(segment.source) + len(segment.translation) > MAX_PAIR_CHARACTERS:
            limit = f"{MAX_PAIR_CHARACTERS:,} characters"
            raise InputError(f"a pair may have {limit} at most: split it up")
        origin = segment.source_locale
        if origin is None:
            raise InputError(
                'the language of the source is unknown: give --from, or a "from" field'
            )
        return cls(segment.source, segment.translation, origin, segment.audience.locale)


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
    error: str | None = None
    """What failed, so that the verdict rests on less than it should."""
