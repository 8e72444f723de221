"""What all routes share: how bodies are read, and how failures are told."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict
from pydantic_core import from_json

from explicitate.app.service import Service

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
    async def json(self) -> Any:
        """Unlike `json.loads`, refuses what no reply could echo: NaN, or half a surrogate pair."""
        try:
            return from_json((await self.body()).removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
        except ValueError as error:
            raise HTTPException(400, f"the body is not JSON in UTF-8: {error}") from None


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            kind = request.headers.get("content-type", "")
            if request.method == "POST" and not kind.lower().startswith("application/json"):
                raise HTTPException(415, "send JSON, with Content-Type: application/json")
            return await handle(_Request(request.scope, request.receive))

        return handle_json


def problems(meanings: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """For the OpenAPI description. A problem is JSON even where the answer is a stream."""
    content = {"application/json": {"schema": Problem.model_json_schema()}}
    return {code: {"description": text, "content": content} for code, text in meanings.items()}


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
    return APIRouter(route_class=_Route, max_body_size=max_bytes, responses=problems(meanings))


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
