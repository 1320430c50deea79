"""The shape of a row in the tables of readings."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple

from rf.model.findings import Span

Read = Callable[[int], bytes]


class Part(NamedTuple):
    """One text of a file: the file itself, what it unpacks to, or a member of it."""

    member: str | None
    open: Callable[[], Read]  # from its start, each time


class Container(NamedTuple):
    """A format that must be unpacked before it is searched."""

    filter: str
    first_bytes: bytes
    suffixes: tuple[str, ...]
    parts: Callable[[IO[bytes], int], Iterator[Part]]  # given the most bytes to unpack, 0 for no limit
    has_members: bool = False


class Sample(NamedTuple):
    """What tells a text's encoding."""

    head: bytes
    read_on: Read
    given: str  # the caller's -E
    foreign: frozenset[str]  # the pattern's characters beyond ASCII


class Decoding(NamedTuple):
    """A way to decode a text that rg doesn't try."""

    first_bytes: tuple[bytes, ...]  # of files that the prefilter can't rule out undecoded
    encodings: Callable[[Sample], Iterable[str]]  # none where it doesn't apply
    accepts: Callable[[bytes, Span], bool] | None = None  # tells a true match from an accident of decoding
    ignores_nuls: bool = False  # they belong to another encoding, so they don't make the file binary
