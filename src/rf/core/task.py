"""A unit of a search's work, which any process may do."""

from typing import Any, NamedTuple


class Task(NamedTuple):
    work: Any
    late: bool = False  # waits until all else is done
    heavy: bool = False  # may take long, so it runs where it can be killed
    effort: int = 1  # it takes at least as long as ruling this many files out
