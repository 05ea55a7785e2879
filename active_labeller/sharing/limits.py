"""How much a guest may send."""

import time

MAX_BODY_BYTES = 16_000
BODY_SECONDS = 10
# Requests a second, and how many may come at once. Those who have not joined yet share one allowance.
GUEST_RATE, GUEST_BURST = 10, 40
NEWCOMERS_RATE, NEWCOMERS_BURST = 20, 400
# At most this many of one guest's requests may wait for the project.
MAX_WAITING = 4


class Allowance:
    """A token bucket."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst, self._tokens, self._at = rate, burst, burst, time.monotonic()
        self.waiting = 0

    def take(self) -> bool:
        now = time.monotonic()
        self._tokens, self._at = min(self._burst, self._tokens + self._rate * (now - self._at)), now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True
