"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer

from explicitate.api import Explicitator
from explicitate.core.errors import ExplicitateError, InputError
from explicitate.server import chat, review, rows
from explicitate.server.guards import API, Gate, problem
from explicitate.server.routing import Body
from explicitate.server.service import Service


class Health(Body):
    status: Literal["ok"] = "ok"
    version: str = version("explicitate")


def create_app(
    explicitator: Explicitator, token: str | None = None, *, saves_rules: bool = False
) -> FastAPI:
    """Without a token, it answers only to a loopback name."""
    service = Service(explicitator, saves_rules=saves_rules)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        service.worker.close()

    app = FastAPI(
        title="explicitate",
        summary="Adds the background that a translation's new readers lack.",
        version=Health().version,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own documentation pages load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    app.add_middleware(Gate, token=token)
    app.exception_handler(ExplicitateError)(_refuse)
    app.exception_handler(RequestValidationError)(_refuse_nothing)
    # The gate checks the token. This only declares it in the OpenAPI description.
    security = [Depends(HTTPBearer(auto_error=False))] if token else []
    for module in (rows, review, chat):
        app.include_router(module.router, prefix=API, dependencies=security)

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, even while the models load or work."""
        return Health()

    app.frontend("/", directory=Path(__file__).with_name("static"), fallback=None)
    return app


async def _refuse(_: Request, error: ExplicitateError) -> Response:
    return problem(400 if isinstance(error, InputError) else 503, str(error))


async def _refuse_nothing(_: Request, error: RequestValidationError) -> Response:
    """Any body that is there has been checked on reading."""
    return problem(422, "the body is empty")
