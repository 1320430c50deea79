"""What a format tells of itself, and the parts that it gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import IO, NamedTuple

Read = Callable[[int], bytes]
Test = Callable[[bytes], bool]


class Part(NamedTuple):
    """One text of a file: the file itself, what it unpacks to, or a member of it."""

    member: str | None
    open: Callable[[], Read]  # from its start, each time


Parts = Callable[[IO[bytes], int], Iterator[Part]]  # given the most bytes to unpack, 0 for no limit


def in_memory(member: str | None, data: bytes) -> Part:
    return Part(member, lambda: BytesIO(data).read)


def as_it_stands(file: IO[bytes]) -> Part:
    def from_start() -> Read:
        file.seek(0)
        return file.read

    return Part(None, from_start)


@dataclass(frozen=True)
class Format:
    """A kind of file that must be unpacked before it is searched."""

    name: str
    filter: str
    parts: Parts

    first_bytes: tuple[bytes, ...] = ()  # without any, it is told by its suffixes alone
    suffixes: tuple[str, ...] = ()
    needs_suffix: bool = False  # its first bytes are those of other files too
    confirms: Test | None = None  # a closer look at the head of a file that has no such suffix
    # Given a name and a head, tells a binary file of this format that doesn't begin with its first bytes.
    is_unmarked: Callable[[str, bytes], bool] | None = None

    has_members: bool = False
    names: Parts | None = None  # the list of its members, to show a match in its raw bytes by
    is_text: bool = False  # so its raw bytes are searched first, as any file's are
    rg_unpacks: bool = False  # under -z, if it has one of the suffixes

    def is_marked_by(self, name: str, head: bytes) -> bool:
        if not self.first_bytes:
            return name.lower().endswith(self.suffixes)
        if not head.startswith(self.first_bytes):
            return False
        if name.lower().endswith(self.suffixes):
            return True
        return not self.needs_suffix and (self.confirms is None or self.confirms(head))
