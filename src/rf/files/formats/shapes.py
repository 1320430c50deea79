"""The shape of a row in the tables of readings."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import IO, NamedTuple

Read = Callable[[int], bytes]
Test = Callable[[bytes], bool]


class Part(NamedTuple):
    """One text of a file: the file itself, what it unpacks to, or a member of it."""

    member: str | None
    open: Callable[[], Read]  # from its start, each time


def in_memory(member: str | None, data: bytes) -> Part:
    return Part(member, lambda: BytesIO(data).read)


class Container(NamedTuple):
    """A format that must be unpacked before it is searched."""

    filter: str
    first_bytes: tuple[bytes, ...]
    suffixes: tuple[str, ...]
    parts: Callable[[IO[bytes], int], Iterator[Part]]  # given the most bytes to unpack, 0 for no limit
    has_members: bool = False
    needs_suffix: bool = False  # its first bytes are those of other files too
    is_text: bool = False  # so its raw bytes are searched first, as any file's are
    confirms: Test | None = None  # a closer look at the head of a file that has no such suffix
