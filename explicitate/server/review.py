"""Reviewing a document: explicitate it, revise its edits, and write it in its own format."""

from collections.abc import AsyncIterable
from typing import Annotated, Literal

from fastapi import Depends, Response
from fastapi.sse import EventSourceResponse
from pydantic import Field

from explicitate import formats
from explicitate.agents.reviser.changes import Change
from explicitate.agents.reviser.footnotes import renumbered
from explicitate.core.errors import ExplicitateError, InputError
from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span
from explicitate.formats.base import Defaults, Unreadable
from explicitate.server import routing
from explicitate.server.documents import MAX_FILE_BYTES, Paste, Upload, opened
from explicitate.server.passages import Options, Passage, checked
from explicitate.server.routing import Body, Failure, Served

# Room for a file in Base64 with all its results.
router = routing.router(max_bytes=4 * MAX_FILE_BYTES)


class Offer(Body):
    defaults: Options
    formats: list[str]
    max_file_bytes: int
    online: bool
    """Whether names are looked up on Wikimedia."""


class Review(Body):
    document: Annotated[Paste | Upload, Field(discriminator="kind")]
    options: Options = Options()


class Export(Review):
    results: list[Result | None] = Field(examples=[[None]])
    """One for each passage. `null` leaves it as it was."""


class Revision(Body):
    passage: Passage
    change: Change = Field(
        json_schema_extra={"required": ["action"]},
        examples=[{"action": "reword", "start": 21, "end": 27, "wording": "a river in Belgium"}],
    )
    options: Options = Options()


class Words(Body):
    passage: Passage
    span: Span = Field(examples=[[21, 27]])
    options: Options = Options()


class Meaning(Body):
    id: str
    """As the `meaning` of a `reinterpret` change, it chooses this one."""
    label: str


class Opened(Body):
    """The first event."""

    event: Literal["opened"] = "opened"
    passages: list[Passage]


class Done(Body):
    """One passage's result. They come in order."""

    event: Literal["result"] = "result"
    index: int
    result: Result


@router.get("/options")
async def options(service: Served) -> Offer:
    """What the server was started with, and the files that it takes."""
    settings = service.explicitator.settings
    chosen = settings.model_dump(include=set(Options.model_fields))
    return Offer(
        defaults=Options.model_construct(**chosen),
        formats=list(formats.SUFFIXES),
        max_file_bytes=MAX_FILE_BYTES,
        online=bool(settings.online),
    )


def _defaults(review: Review, service: Served) -> Defaults:
    return Defaults.of(review.options.applied(service.explicitator).settings)


def _read(review: Review, service: Served) -> list[Segment | Unreadable]:
    """A dependency, so that a bad file is refused before the stream begins."""
    with opened(review.document, _defaults(review, service)) as (_, segments, _):
        sound = (one for one in segments if isinstance(one, Segment))
        if any(one.translation.strip() or one.source.strip() for one in sound):
            return segments
        faults = (one.error for one in segments if isinstance(one, Unreadable))
        raise InputError(f"{review.document.name}: {next(faults, 'there is nothing to review')}")


@router.post("/review", response_class=EventSourceResponse, response_model_exclude_none=True)
async def review(
    review: Review, segments: Annotated[list[Segment | Unreadable], Depends(_read)], service: Served
) -> AsyncIterable[Opened | Done | Failure]:
    """Explicitate a file or a pasted text. Streams its passages, then each one's result."""
    yield Opened(passages=[_passage(segment) for segment in segments])
    sound = {index: one for index, one in enumerate(segments) if isinstance(one, Segment)}
    results = review.options.applied(service.explicitator).stream(sound.values())
    try:
        async for index, result in service.worker.steps(zip(sound, results, strict=True)):
            yield Done(index=index, result=result)
    except ExplicitateError as error:
        yield Failure(detail=str(error))


@router.post("/revise", response_model_exclude_none=True, max_body_size=routing.MAX_TEXT_BYTES)
async def revise(revision: Revision, service: Served) -> Result:
    """Reject, reword, shorten, lengthen, move or reinterpret an edit, or explain other words."""
    reviser = revision.options.applied(service.explicitator).reviser
    return await service.worker.call(reviser.revise, *revision.passage.opened(), revision.change)


@router.post("/senses", max_body_size=routing.MAX_TEXT_BYTES)
async def senses(words: Words, service: Served) -> list[Meaning]:
    """What some words of a passage may mean, the likeliest first."""
    reviser = words.options.applied(service.explicitator).reviser
    segment, result = words.passage.opened()
    found = await service.worker.call(reviser.senses, segment, result, words.span)
    name = words.span.of(result.translation)
    return [Meaning(id=sense.entity.id, label=sense.entry(name)) for sense in found]


@router.post(
    "/export",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def export(export: Export, service: Served) -> Response:
    """Write the document in its own format, with these results' edits."""
    with opened(export.document, _defaults(export, service)) as (file, segments, draft):
        if len(export.results) != len(segments):
            raise InputError(
                f"there are {len(segments)} passages, and {len(export.results)} results"
            )
        results = [
            checked(result, segment) if isinstance(segment, Segment) else segment.result
            for result, segment in zip(export.results, segments, strict=True)
        ]
        for indices in _documents(segments):
            numbered = renumbered([results[index] for index in indices])
            for index, result in zip(indices, numbered, strict=True):
                results[index] = result
        file.write(results, draft)
        return Response(draft.read_bytes(), media_type="application/octet-stream")


def _documents(segments: list[Segment | Unreadable]) -> list[list[int]]:
    """The segments' indices, by document: footnotes are numbered through each."""
    documents: dict[object, list[int]] = {}
    for index, segment in enumerate(segments):
        if isinstance(segment, Segment):
            documents.setdefault((segment.doc or index, segment.audience), []).append(index)
    return list(documents.values())


def _passage(segment: Segment | Unreadable) -> Passage:
    if isinstance(segment, Segment):
        return Passage.of(segment)
    return Passage(translation=segment.translation, audience="en", result=segment.result)
