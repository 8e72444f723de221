"""What all routes share: how bodies are read, and how failures are told."""

from codecs import BOM_UTF8
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import from_json

from explicitate.core.errors import describe
from explicitate.server.service import Service

MAX_TEXT_BYTES = 1_000_000


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Problem(Body):
    detail: str
    """One line that names the cause."""


class Failure(Problem):
    """Ends a stream that cannot go on."""

    event: Literal["error"] = "error"


class _Request(Request):
    """Unlike FastAPI's own reading, takes no "3" for 3, and nothing that a reply could not echo."""

    body_type: TypeAdapter[Any]

    async def json(self) -> Any:
        data = (await self.body()).removeprefix(BOM_UTF8)
        try:
            from_json(data, allow_inf_nan=False)
            return self._validated(data)
        except ValidationError as error:
            raise HTTPException(422, describe(error)) from None
        except ValueError as error:
            raise HTTPException(400, f"the body is not JSON in UTF-8: {error}") from None

    def _validated(self, data: bytes) -> Any:
        try:
            return self.body_type.validate_json(data, strict=True)
        except ValidationError as error:
            faults = {(fault["type"], type(fault["input"])) for fault in error.errors()}
            if faults != {("int_type", float)}:
                raise
        return self.body_type.validate_json(data)  # To JSON Schema, 3.0 is an integer.


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        if self.body_field is None:
            return handle
        declared = self.body_field.field_info
        body_type: TypeAdapter[Any] = TypeAdapter(declared.rebuild_annotation())

        async def handle_json(request: Request) -> Response:
            if not request.headers.get("content-type", "").lower().startswith("application/json"):
                raise HTTPException(415, "send JSON, with Content-Type: application/json")
            strict = _Request(request.scope, request.receive)
            strict.body_type = body_type
            return await handle(strict)

        return handle_json


def problems(meanings: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """For the OpenAPI description. A problem is JSON even where the answer is a stream."""
    body = {"schema": Problem.model_json_schema()}
    return {
        status: {"description": text, "content": {"application/json": body}}
        for status, text in meanings.items()
    }


def router(max_bytes: int = MAX_TEXT_BYTES) -> APIRouter:
    meanings = {
        400: "The text, a locale or the file is at fault.",
        401: "The token is missing or wrong.",
        403: "The Host or the Origin is foreign.",
        413: "The request is too large.",
        415: "The body is not declared as JSON.",
        422: "The body does not fit the schema.",
        429: "The queue is full.",
        503: "The model cannot be loaded or reached.",
    }
    responses = problems(meanings)
    responses[413]["content"]["text/plain"] = {}  # Starlette's own refusal.
    return APIRouter(route_class=_Route, max_body_size=max_bytes, responses=responses)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
