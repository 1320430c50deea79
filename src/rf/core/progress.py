"""The deadline of one call, and how far its work has come."""

import time
from collections.abc import Callable


class TimeUp(Exception):
    """The deadline has passed."""


class Progress:
    def __init__(self, timeout: float, report: Callable[[int], None] | None = None) -> None:
        """`timeout` is in seconds, 0 for none. `report` is told the number of files read, and may raise to cancel."""
        self.deadline = time.monotonic() + timeout if timeout else float("inf")
        self.report = report
        self.files = 0
        self.workers = 0
        self.timed_out = False

    def allow(self, seconds: float) -> None:
        """Makes sure that what comes next has this long, even if the deadline has passed."""
        self.deadline = max(self.deadline, time.monotonic() + seconds)

    @property
    def is_past_deadline(self) -> bool:
        return time.monotonic() > self.deadline

    def check(self) -> None:
        if self.is_past_deadline:
            raise TimeUp
