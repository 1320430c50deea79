"""Makes resolution end: on cycles of imports, classes or assignments, and on chains too long to follow."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

MOST_DEPTH = 70  # guarded calls within each other; Python's stack must hold several frames for each
Method = TypeVar("Method", bound=Callable[..., Any])


class Guarded:
    def __init__(self) -> None:
        self._results: dict[tuple[Any, ...], Any] = {}
        self._depth = 0

    def forget(self) -> None:
        """Called between files. A result may depend on where a cycle was entered, and so on what was asked before."""
        self._results = {}
        self._depth = 0


def guarded(method: Method) -> Method:
    """Remembers a method's results. It returns None where it is already running on these arguments, or too deep."""

    @wraps(method)
    def run(self: Guarded, *arguments: object) -> Any:
        key, results = (method, *arguments), self._results
        if key in results:
            return results[key]
        if self._depth >= MOST_DEPTH:
            return None
        results[key] = None
        self._depth += 1
        result = results[key] = method(self, *arguments)
        self._depth -= 1
        return result

    return cast(Method, run)
