"""ripgrep's regex dialect on whichever engine this platform has. No other module imports an engine."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from rf.core.environment import Environment
from rf.core.failure import Failure, quoted
from rf.core.installing import command_for
from rf.match.regex.tree import Node

ENGINES = {"rurex": "rurex", "re2": "google-re2"}  # each with its distribution, the better one first


class Match(Protocol):
    def span(self) -> tuple[int, int]: ...


class Regex(Protocol):
    def is_match(self, data: bytes, /) -> bool: ...

    def search(self, data: bytes, start: int, end: int, /) -> Match | None:
        """Sees what precedes `start`, and takes `end` for the end of the text."""

    def finditer(self, data: bytes, start: int, end: int, /) -> Iterator[Match]: ...


class Engine(Hashable, Protocol):
    NAME: str

    def compile_tree(self, tree: Node) -> Regex: ...

    def count(self, regex: Regex, data: bytes, start: int) -> int: ...

    def line_counter(self, tree: Node) -> Callable[[bytes, int], int]:
        """A function that counts the matching lines from an offset on, in a text that ends with a line end."""

    def compile_set(self, patterns: list[str]) -> Callable[[bytes], int]:
        """For patterns over bytes: a function giving the index of the last that matches a whole text, or -1."""


def engine_for(environment: Environment) -> Engine:
    return engine_named(environment.get("RF_ENGINE"))


@cache
def engine_named(wanted: str = "") -> Engine:
    """Without a name, the better one that is installed."""
    if wanted and wanted not in ENGINES:
        raise Failure("INVALID_INPUT", f"RF_ENGINE is {quoted(wanted)}.", "Set it to rurex or re2, or unset it.")
    names = [wanted] if wanted else list(ENGINES)
    for name in names:
        try:
            return cast(Engine, import_module(f"{__name__}.on_{name}"))
        except ImportError:
            continue
    raise Failure(
        "ENVIRONMENT", f"The regex engine {names[-1]} is not installed.", f"Run: {command_for(ENGINES[names[-1]])}"
    )
