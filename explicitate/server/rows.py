"""Rows in, and each row out again with its result or its detection."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Annotated, Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from explicitate.core.errors import InputError
from explicitate.core.pair import Detection, Pair
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.rows import segment
from explicitate.server import routing
from explicitate.server.routing import Served

MAX_ROWS = 1000

router = routing.router()

Record = dict[str, Any]
_Item = TypeVar("_Item")


class Row(BaseModel):
    """As in a JSONL file. Other fields, such as `id`, come back as they are."""

    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)

    translation: str | None = Field(None, examples=["The army crossed the Sambre at dawn."])
    source: str | None = Field(None, examples=["L'armée franchit la Sambre à l'aube."])
    """The original. Alone, it is translated first."""
    source_locale: str | None = Field(None, alias="from", examples=["fr"])
    audience: str | None = Field(None, examples=["en-US"])
    doc: str | int | float | None = None
    """Rows of one request that share a `doc` are one document."""
    context: Any = None
    """The occasion, in words: venue, date, speaker."""


class ResultRow(Result):
    model_config = ConfigDict(extra="allow")


class DetectionRow(Detection):
    model_config = ConfigDict(extra="allow")


Rows = Annotated[
    Annotated[Row, Tag("row")] | Annotated[list[Row], Tag("rows")],
    Discriminator(lambda body: "rows" if isinstance(body, list) else "row"),
]


@router.post(
    "/explicitate", response_model=ResultRow | list[ResultRow], response_model_exclude_none=True
)
async def explicitate(rows: Rows, service: Served, request: Request) -> Record | list[Record]:
    """Explicitate a row, or a list of rows. In a list, a bad row gets an `error` and no edits."""

    def read(record: Record) -> Segment:
        return segment(record, service.defaults)

    def failed(row: Row, error: str) -> Result:
        return Result.failed(row.translation or "", error)

    return await _answer(rows, read, service.explicitate, failed, request)


@router.post(
    "/detect", response_model=DetectionRow | list[DetectionRow], response_model_exclude_none=True
)
async def detect(rows: Rows, service: Served, request: Request) -> Record | list[Record]:
    """Find what the translator added, in rows that have both `source` and `translation`."""

    def read(record: Record) -> Pair:
        return Pair.of(segment(record, service.defaults))

    def failed(row: Row, error: str) -> Detection:
        return Detection(explicitation=False, score=0, error=error)

    return await _answer(rows, read, service.detect, failed, request)


async def _answer(
    given: Row | list[Row],
    read: Callable[[Record], _Item],
    work: Callable[[Sequence[_Item]], AsyncIterator[BaseModel]],
    failed: Callable[[Row, str], BaseModel],
    request: Request,
) -> Record | list[Record]:
    rows = given if isinstance(given, list) else [given]
    if len(rows) > MAX_ROWS:
        raise HTTPException(413, f"a request may have {MAX_ROWS:,} rows at most")
    records = [row.model_dump(by_alias=True, exclude_unset=True) for row in rows]
    items: dict[int, _Item] = {}
    for index, record in enumerate(records):
        try:
            items[index] = read(record)
        except InputError as error:
            if isinstance(given, Row):
                raise
            record |= failed(rows[index], str(error)).model_dump()
    answers = work(list(items.values()))
    for index in items:
        if await request.is_disconnected():
            raise HTTPException(400, "the client has gone")
        records[index] |= (await anext(answers)).model_dump()
    return records if isinstance(given, list) else records[0]
