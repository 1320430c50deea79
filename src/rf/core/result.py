"""What a verb answers, and what is printed of it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from rf.core.failure import Failure
from rf.core.follow_up import Command, Wording

Json = dict[str, Any]


class View(NamedTuple):
    """What the plain view says below the rows. By default, all that the envelope has."""

    summary: str | None = None  # in place of the headline and the commands
    quiet: frozenset[str] = frozenset()  # the codes of the warnings to leave out
    masks: str = "Credentials are masked; --reveal shows them."
    tool: Wording | None = None  # where the reader is a model that calls MCP tools
    is_news: bool = True  # whether the summary says more than the rows do
    silent: bool = False  # the summary is left out
    lacks: str = ""  # what --all would add, as a clause


class Result(NamedTuple):
    data: list[Json] | None
    headline: str
    meta: Json | None = None
    warnings: Sequence[Json] = ()
    commands: Sequence[Command] = ()
    failure: Failure | None = None  # with `data`, a failed check
    stats: Json | None = None
    view: View | None = None
    stdout: bytes | None = None  # in place of the rows, where their lines went to a pipe
    marks: Callable[[str], Iterable[tuple[int, int]]] | None = None  # where a line's text matches, for colour


class Output(NamedTuple):
    stdout: bytes
    stderr: str
    exit_code: int
