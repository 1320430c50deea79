"""What a format tells of itself, and the parts that it gives."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import IO, NamedTuple

from rf.core.failure import Damaged

Read = Callable[[int], bytes]
Test = Callable[[bytes], bool]
Tail = Callable[[int], bytes]  # gives that many of a file's last bytes


class Part(NamedTuple):
    """One text of a file: the file itself, what it unpacks to, or a member of it."""

    member: str | None
    open: Callable[[], Read]  # from its start, each time
    is_label: bool = False  # such as a title: it describes the file, and is no part of its content


Parts = Callable[[IO[bytes], int], Iterator[Part]]  # given the most bytes to unpack, 0 for no limit


def in_memory(member: str | None, data: bytes) -> Part:
    return Part(member, lambda: BytesIO(data).read)


def as_it_stands(file: IO[bytes]) -> Part:
    def from_start() -> Read:
        file.seek(0)
        return file.read

    return Part(None, from_start)


def reading(pieces: Iterator[bytes]) -> Read:
    """Takes a piece only when it is needed, so that all which precedes a fault is read before the fault is raised."""
    held, at = b"", 0

    def read(size: int) -> bytes:
        nonlocal held, at
        if at >= len(held):
            held, at = next(filter(None, pieces), b""), 0
        at += size
        return held[at - size : at]

    return read


def until_damage(part: Part, note: Callable[[Damaged], object]) -> Part:
    """The part as a text that ends where it is damaged."""

    def from_start() -> Read:
        read = part.open()

        def read_sound(size: int) -> bytes:
            try:
                return read(size)
            except Damaged as damage:
                note(damage)
                return b""

        return read_sound

    return part._replace(open=from_start)


def named_apart(parts: Iterable[Part]) -> Iterator[Part]:
    """An archive that was appended to can hold a name twice. The name stays last, since masks go by it."""
    seen: Counter[str | None] = Counter()
    for part in parts:
        seen[part.member] += 1
        if part.member is not None and seen[part.member] > 1:
            part = part._replace(member=f"({seen[part.member]})/{part.member}")
        yield part


class Format(NamedTuple):
    """A kind of file that must be unpacked before it is searched."""

    name: str
    filter: str
    parts: Parts

    first_bytes: tuple[bytes, ...] = ()  # without any, it is told by `is_unmarked`, or else by its suffixes
    suffixes: tuple[str, ...] = ()
    needs_suffix: bool = False  # its first bytes are those of other files too
    confirms: Test | None = None  # a closer look at the head, where first bytes or a suffix is all that fits
    # Given its name, head and tail, tells a binary file of this format that doesn't begin with the first bytes.
    is_unmarked: Callable[[str, bytes, Tail], bool] | None = None

    has_members: bool = False
    names: Parts | None = None  # the list of its members, to show a match in its raw bytes by
    is_text: bool = False  # so its raw bytes are searched first, as any file's are
    is_transparent: bool = False  # its raw bytes hold its members as they are, where no mask would know them
    is_slow: bool = False  # however small the file, so it is for a worker, which can be killed
    rg_unpacks: bool = False  # under -z, if it has one of the suffixes
    codec: "Format | None" = None  # the compression around it

    def is_marked_by(self, name: str, head: bytes) -> bool:
        has_suffix = name.lower().endswith(self.suffixes)
        if not self.first_bytes:
            return has_suffix and self.is_unmarked is None and self._is_confirmed(head)
        if not head.startswith(self.first_bytes):
            return False
        return has_suffix or (not self.needs_suffix and self._is_confirmed(head))

    def _is_confirmed(self, head: bytes) -> bool:
        return self.confirms is None or self.confirms(head)
