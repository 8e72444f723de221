"""What all requests to Wikimedia share: identity, rate limit, deadline, retries, giving up."""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx
import tenacity

from explicitate.core.errors import LookupFailedError
from explicitate.core.settings import Settings
from explicitate.knowledge.wikimedia.contact import REMEDY, check_contact
from explicitate.knowledge.wikimedia.items import SHAPE_ERRORS
from explicitate.knowledge.wikimedia.statements import Json
from explicitate.knowledge.wikimedia.throttle import Throttle, announce

logger = logging.getLogger(__name__)

COOL_OFF = 120
"""Seconds for which a service that was given up on is left alone."""

_RATE_WITH_CONTACT, _ANONYMOUS_RATE = 200, 10
_ATTEMPTS = 3
_BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=30)
_REFUSAL_PAUSE = 5  # What Wikimedia asks for when it names no time.
_LONGEST_URL = 4000
_REFUSAL_CODES = ("maxlag", "ratelimited")
_TROUBLE_CODES = ("internal_api_error", "readonly")


class ServiceError(Exception):
    """One attempt failed. `wait` is the pause that was asked for; `final` rules out another."""

    def __init__(self, cause: str, *, wait: float | None = None, final: bool = False) -> None:
        super().__init__(cause)
        self.wait, self.final = wait, final
        self.status: int | None = None

    @classmethod
    def from_status(cls, status: int, retry_after: str | None) -> "ServiceError":
        wait = _seconds(retry_after, default=_REFUSAL_PAUSE if status == 429 else None)
        error = cls(f"HTTP {status}", wait=wait, final=status < 500 and status != 429)
        error.status = status
        return error


class RejectedError(LookupFailedError):
    """The Action API is up, but will not answer this request."""

    def __init__(self, service: str, error: Json) -> None:
        super().__init__(f"{service} rejected a request: {error.get('code')}")
        self.error = error


class Client:
    """Sends one request at a time, to any of the services, under one rate limit."""

    def __init__(self, settings: Settings) -> None:
        check_contact(settings.contact)
        rate = _RATE_WITH_CONTACT if settings.contact else _ANONYMOUS_RATE
        self._throttle = Throttle(settings.requests_per_minute or rate)
        self.timeout = settings.wikimedia_timeout
        self._contact = settings.contact
        self._patience = settings.wikimedia_patience
        self._down_until: dict[str, float] = {}
        self._limited_until = 0.0
        self._turn = threading.Lock()
        self._http = httpx.Client(
            headers={"User-Agent": self.user_agent("httpx")}, timeout=self.timeout
        )

    def user_agent(self, library: str) -> str:
        # Only ever the user's contact: Wikimedia counts requests by it.
        contact = f" ({self._contact})" if self._contact else ""
        return f"explicitate-bot/{version('explicitate')}{contact} {library}/{version(library)}"

    def action(self, service: str, url: str, params: Mapping[str, str | int]) -> Json:
        """Call an Action API."""
        # The wikis have one rate limit between them, so one's refusal speaks for all.
        if time.monotonic() < self._limited_until:
            raise LookupFailedError(f"{service} is not asked: Wikimedia's rate limit is reached")
        reply = self.call(service, lambda: self._send(url, {**params, "format": "json"}))
        if "error" in reply:
            raise RejectedError(service, reply["error"])
        if "warnings" in reply:
            logger.debug("%s warns: %s", service, reply["warnings"])
        return reply

    def call(self, service: str, attempt: Callable[[], Json]) -> Json:
        """Repeat `attempt` while there is hope; then count the service as down, and raise."""
        with self._turn:
            if time.monotonic() < self._down_until.get(service, 0):
                raise LookupFailedError(f"{service} is not answering")
            # Keeping to our own rate limit spends no patience.
            self._throttle.wait()
            retrying = tenacity.Retrying(
                retry=tenacity.retry_if_exception_type(ServiceError),
                wait=lambda state: max(_failure(state).wait or 0, _BACKOFF(state)),
                stop=tenacity.stop_before_delay(self._patience) | _Hopeless(),
                before_sleep=lambda state: announce(
                    state.upcoming_sleep, f"{service} is busy ({_failure(state)})"
                ),
                sleep=self._pause,
                reraise=True,
            )
            try:
                reply = retrying(attempt)
            except ServiceError as error:
                trouble = self._trouble(service, error)
                if service not in self._down_until:
                    logger.warning("%s. Going on without it.", trouble)
                self._down_until[service] = time.monotonic() + max(COOL_OFF, error.wait or 0)
                raise LookupFailedError(trouble) from None
            self._down_until.pop(service, None)
            return reply

    def close(self) -> None:
        self._http.close()

    def _trouble(self, service: str, error: ServiceError) -> str:
        if error.status != httpx.codes.FORBIDDEN:
            return f"{service} is not answering ({error})"
        if self._contact is None:
            cause = f"Wikimedia turns away clients that give no contact address, so {REMEDY}"
        else:
            cause = (
                f"Wikimedia does not accept the contact {self._contact!r}, "
                "or it or a proxy has blocked this machine, perhaps only for a while"
            )
        return f"{service} refuses to answer ({error}): {cause}"

    def _pause(self, seconds: float) -> None:
        time.sleep(seconds)
        self._throttle.wait()

    def _send(self, url: str, params: Mapping[str, str | int]) -> Json:
        deadline = time.monotonic() + self.timeout
        if len(str(httpx.QueryParams(params))) <= _LONGEST_URL:
            exchange = self._http.stream("GET", url, params=params)
        else:
            exchange = self._http.stream("POST", url, data=params)
        try:
            with exchange as response:
                retry_after = response.headers.get("Retry-After")
                if response.status_code != 200:
                    failure = ServiceError.from_status(response.status_code, retry_after)
                    if response.status_code == 429:
                        self._limited_until = time.monotonic() + (failure.wait or 0)
                    raise failure
                reply = read_json(response.iter_bytes(), deadline)
        except httpx.HTTPError as error:
            raise ServiceError(str(error) or type(error).__name__) from None
        match reply.get("error"):
            case {"code": str(code)} if code in _REFUSAL_CODES:
                raise ServiceError(code, wait=max(_seconds(retry_after) or 0, _REFUSAL_PAUSE))
            case {"code": str(code)} if code.startswith(_TROUBLE_CODES):
                raise ServiceError(code)
        return reply


def read_json(chunks: Iterable[bytes], deadline: float) -> Json:
    """Read a body against the clock: socket timeouts do not end a reply that trickles."""
    body = bytearray()
    for chunk in chunks:
        if time.monotonic() > deadline:
            raise ServiceError("timed out")
        body += chunk
    with suppress(ValueError):
        if isinstance(reply := json.loads(body), dict):
            return reply
    raise ServiceError("the reply is cut off, or is not JSON")


@contextmanager
def expecting_shape(service: str) -> Iterator[None]:
    """Make a reply of the wrong shape a failed look-up."""
    try:
        yield
    except SHAPE_ERRORS as error:
        raise LookupFailedError(f"{service} sent an unexpected reply ({error!r})") from error


class _Hopeless(tenacity.stop.stop_base):
    """A service that names a pause is worth waiting for; one that just fails is not."""

    def __call__(self, state: tenacity.RetryCallState) -> bool:
        error = _failure(state)
        return error.final or (error.wait is None and state.attempt_number >= _ATTEMPTS)


def _failure(state: tenacity.RetryCallState) -> ServiceError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, ServiceError)
    return error


def _seconds(retry_after: str | None, default: float | None = None) -> float | None:
    """Read a Retry-After header, which holds either seconds or a date."""
    if retry_after:
        with suppress(ValueError, OverflowError):
            return float(int(retry_after))
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return default
