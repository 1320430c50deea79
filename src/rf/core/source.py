"""Something with bytes to search."""

from typing import IO, NamedTuple, Protocol

from rf.core.environment import Environment


class Version(NamedTuple):
    """Where in git's history a file's content stood."""

    commit: str
    removed_in: str | None
    time: int
    subject: str
    moved_to: str | None = None  # the name under which the match went on


class Introduction(NamedTuple):
    """The commit that brought a match into a file."""

    commit: str
    time: int
    author: str
    subject: str


class Source(Protocol):
    @property
    def name(self) -> str:
        """As an answer prints it."""

    @property
    def version(self) -> Version | None:
        """None for what exists now."""

    @property
    def path(self) -> str | None:
        """Where it lies on disk, from the caller's folder, if it does."""

    def open(self, environment: Environment) -> IO[bytes]:
        """Raises OSError."""

    def command(self, printable: bool) -> str | None:
        """What shows it, where rg can't. `printable` says that it is text, and has nothing to mask."""


class Target(NamedTuple):
    """An argument of `rf show`."""

    number: int
    source: Source
    path: str  # as it was typed
    rest: str  # what follows it: nothing, or a `!` or a `:` and more
