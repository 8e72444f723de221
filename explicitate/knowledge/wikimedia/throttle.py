"""The rate limit."""

import logging
import time
from collections import deque

logger = logging.getLogger(__name__)

_NOTICEABLE = 2


def announce(seconds: float, cause: str) -> None:
    """Say why the run is about to stand still."""
    if seconds >= _NOTICEABLE:
        logger.warning("Waiting %.0f s: %s.", seconds, cause)


class Throttle:
    """A sliding window: a minute's requests may go at once, so a short text never waits."""

    def __init__(self, per_minute: float) -> None:
        self._cause = f"the rate limit for Wikimedia is {per_minute:g} requests a minute"
        burst = max(1, int(per_minute))
        self._window = 60 * burst / per_minute
        self._sent: deque[float] = deque(maxlen=burst)

    def wait(self) -> None:
        """Return when one more request may be sent."""
        if len(self._sent) == self._sent.maxlen:
            seconds = max(0, self._sent[0] + self._window - time.monotonic())
            announce(seconds, self._cause)
            time.sleep(seconds)
        self._sent.append(time.monotonic())
