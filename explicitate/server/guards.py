"""Who may call: this machine's programs and the server's own page, or whoever has the token."""

from contextlib import suppress
from ipaddress import ip_address
from secrets import compare_digest
from urllib.parse import urlsplit

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

API = "/v1"
MAX_REQUESTS = 128

_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors")),
    # With no policy to make trusted markup, the browser refuses to parse any string as HTML.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


class Gate:
    """Refuses a request by its headers, before any of its body is read."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token
        self._requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, is_work = Headers(scope=scope), scope["path"].startswith(API)
        refusal = self._refuse_stranger(headers) or (is_work and self._refuse_work(headers))
        self._requests += is_work
        try:
            return await (refusal or self._app)(scope, receive, with_headers)
        finally:
            self._requests -= is_work

    def _refuse_stranger(self, headers: Headers) -> JSONResponse | None:
        """Keeps other web sites out, even one that points its own name at this machine."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if origin is not None and origin.lower() not in {f"http://{host}", f"https://{host}"}:
            return problem(403, "pages of other sites may not call this server")
        with suppress(ValueError):
            if self._token or is_loopback(urlsplit(f"//{host}").hostname or ""):
                return None
        return problem(403, "without a token, this server answers only as localhost")

    def _refuse_work(self, headers: Headers) -> JSONResponse | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and not (
            scheme.lower() == "bearer" and compare_digest(given.encode(), self._token.encode())
        ):
            return problem(401, "the token is missing or wrong", {"WWW-Authenticate": "Bearer"})
        if self._requests >= MAX_REQUESTS:
            return problem(429, "the server is busy: try again shortly", {"Retry-After": "5"})
        return None


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)
