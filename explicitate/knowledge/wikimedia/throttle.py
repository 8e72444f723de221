"""The rate limit."""

import time
from collections import deque


class Throttle:
    """A sliding window: a minute's requests may go at once, so a short text never waits."""

    def __init__(self, per_minute: float) -> None:
        burst = max(1, int(per_minute))
        self._window = 60 * burst / per_minute
        self._sent: deque[float] = deque(maxlen=burst)

    def wait(self) -> None:
        """Return when one more request may be sent."""
        if len(self._sent) == self._sent.maxlen:
            time.sleep(max(0, self._sent[0] + self._window - time.monotonic()))
        self._sent.append(time.monotonic())
