"""The members of tar archives, compressed or not.

tarfile parses each header, but doesn't lead the walk: it takes a damaged header for the archive's end, and reads a
long name of any size.
"""

import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from io import BytesIO
from typing import IO, TYPE_CHECKING, NamedTuple

from rf.core.failure import Damaged, TooLarge
from rf.core.limits import ARCHIVE_MEMBERS, LINE_BYTES, MIB, READ_BYTES
from rf.files.formats import streams
from rf.files.formats.shapes import Format, Part, Read, Tail, in_memory, named_apart, reading, until_damage

if TYPE_CHECKING:
    from tarfile import TarInfo

ReadAt = Callable[[int, int], bytes]  # given an offset and a size; short only at the end

BLOCK = 512  # bytes; a header is one, and data is padded to whole ones
MARKS, MARK_OFFSET = (b"ustar\x0000", b"ustar  \0"), 257  # those of POSIX and of GNU
LONG_NAME, LONG_LINK, SPARSE, PAX, SOLARIS_PAX, GLOBAL_PAX = b"L", b"K", b"S", b"x", b"X", b"g"  # types of header
EXTENSIONS = (LONG_NAME, LONG_LINK, PAX, SOLARIS_PAX, GLOBAL_PAX)  # they describe other entries
EXTENSION_BYTES = MIB
NAME_BYTES = 4096
HEADER_GOES_ON, MAP_GOES_ON = 482, 504  # where a block says that more of a sparse file's map follows
HELD_BYTES = LINE_BYTES  # a member is read several times, and to go back is to unpack all that precedes it again
DEPTH = 3  # of plain tars within each other, as the layers of a container image are


class Entry(NamedTuple):
    name: str
    link: str
    start: int
    size: int  # as it is stored, so without the holes of a sparse file


def is_tar(name: str, head: bytes) -> bool:
    """The oldest form has no mark, only a checksum."""
    if head.startswith(MARKS, MARK_OFFSET):
        return True
    is_likely = name.endswith(".tar") or head.startswith(b"ustar", MARK_OFFSET)
    return is_likely and _header(head[:BLOCK]) is not None


def parts(codec: Format | None, file: IO[bytes], limit: int) -> Iterator[Part]:
    walk = _Walk(codec, file, limit)
    yield from named_apart(_member(walk.read_at, entry) for entry in walk.entries() if entry.size)
    if walk.is_damaged:
        raise Damaged


def names(codec: Format | None, file: IO[bytes], limit: int) -> Iterator[Part]:
    entries = _Walk(codec, file, limit).entries()
    lines = [f"{entry.name} -> {entry.link}\n" if entry.link else f"{entry.name}\n" for entry in entries]
    yield in_memory(None, "".join(lines).encode())


def _is_plain_tar(name: str, head: bytes, tail: Tail) -> bool:
    return is_tar(name, head)


FORMAT = Format(
    "tar",
    "archive",
    partial(parts, None),
    suffixes=(".tar",),
    is_unmarked=_is_plain_tar,
    has_members=True,
    names=partial(names, None),
    is_transparent=True,
)


def inside(codec: Format) -> Format:
    return FORMAT._replace(
        name=f"tar in {codec.name}",
        parts=partial(parts, codec),
        names=partial(names, codec),
        suffixes=tuple(each if each.startswith(".t") else f".tar{each}" for each in codec.suffixes),
        codec=codec,
    )


def _header(block: bytes) -> "TarInfo | None":
    from tarfile import HeaderError, TarInfo  # slow to import, and most searches meet no tar

    try:
        header = TarInfo.frombuf(block, "utf-8", "replace")
    except HeaderError:
        return None
    return header if header.size >= 0 else None


def _member(read_at: ReadAt, entry: Entry) -> Part:
    held = cache(partial(read_at, entry.start, entry.size))

    def pieces() -> Iterator[bytes]:
        for at in range(0, entry.size, READ_BYTES):
            piece = read_at(entry.start + at, min(READ_BYTES, entry.size - at))
            if not piece:
                return
            yield piece

    def from_start() -> Read:
        return BytesIO(held()).read if entry.size <= HELD_BYTES else reading(pieces())

    return Part(entry.name, from_start)


class _Walk:
    def __init__(self, codec: Format | None, file: IO[bytes], limit: int) -> None:
        self.is_damaged = False
        self.is_limited = bool(limit)
        self.members = self.extensions = 0
        self.read_at: ReadAt
        if codec:
            self.read_at = _Unpacked(until_damage(next(codec.parts(file, limit)), self._note_damage)).read_at
        else:
            self.read_at = partial(_read_file, file, file.seek(0, os.SEEK_END))

    def _note_damage(self, damage: Damaged) -> None:
        self.is_damaged = True

    def entries(self, at: int = 0, end: int | None = None, depth: int = 1) -> Iterator[Entry]:
        for entry in self._own_entries(at, end):
            if depth < DEPTH and entry.size > BLOCK and is_tar(entry.name, self.read_at(entry.start, BLOCK)):
                for inner in self.entries(entry.start, entry.start + entry.size, depth + 1):
                    yield inner._replace(name=f"{entry.name}/{inner.name}")
                continue
            yield entry

    def _own_entries(self, at: int, end: int | None) -> Iterator[Entry]:
        """Goes on past the zeros that end an archive, since another may follow, and past damage."""
        extended: dict[bytes, bytes] = {}
        while (end is None or at < end) and (block := self.read_at(at, BLOCK)):
            at += BLOCK
            is_blank = block.count(0) == len(block)
            header = None if is_blank else _header(block)
            if header is None:
                self.is_damaged = self.is_damaged or not is_blank
                extended = {}
                continue
            self._count(header)
            if header.type == SPARSE and block[HEADER_GOES_ON]:
                at = self._after_sparse_map(at)
            if header.type in EXTENSIONS:
                size = header.size
                extended |= _extension(header.type, self.read_at(at, min(size, EXTENSION_BYTES)))
            else:
                entry = _entry(header, extended, at)
                size = entry.size
                if end is not None and at + size > end:
                    self.is_damaged, entry = True, entry._replace(size=max(0, end - at))
                yield self._without_sparse_map(entry) if b"GNU.sparse.major" in extended else entry
                extended = {}
            if size and not self.read_at(at + size - 1, 1):
                self.is_damaged = True
            at += size + -size % BLOCK
        self.is_damaged = self.is_damaged or bool(extended)

    def _count(self, header: "TarInfo") -> None:
        if header.type in EXTENSIONS:
            self.extensions += 1
        else:
            self.members += 1
        if self.is_limited and max(self.members, self.extensions // 2) > ARCHIVE_MEMBERS:
            raise TooLarge

    def _without_sparse_map(self, entry: Entry) -> Entry:
        """In pax, the data follows lines of numbers, which are padded with zeros to a whole block."""
        size = 0
        while size < entry.size and (block := self.read_at(entry.start + size, BLOCK)):
            if block.strip(b"0123456789\n\0"):
                break
            size += BLOCK
            if block.endswith(b"\0"):
                break
        return entry._replace(start=entry.start + size, size=max(0, entry.size - size))

    def _after_sparse_map(self, at: int) -> int:
        while any(self.read_at(at + MAP_GOES_ON, 1)):
            at += BLOCK
        return at + BLOCK


def _entry(header: "TarInfo", extended: dict[bytes, bytes], start: int) -> Entry:
    name = extended.get(b"GNU.sparse.name") or extended.get(b"path") or header.name.encode()
    link = extended.get(b"linkpath") or header.linkname.encode()
    size = extended.get(b"size", b"")[:20]
    has_data = not (header.isdir() or header.issym() or header.islnk() or header.isdev())
    return Entry(
        name[-NAME_BYTES:].decode(errors="replace") or "(unnamed)",
        link[-NAME_BYTES:].decode(errors="replace"),
        start,
        (int(size) if size.isdigit() else header.size) if has_data else 0,
    )


def _extension(kind: bytes, data: bytes) -> dict[bytes, bytes]:
    """What it says of the next entry, by the keys of pax. Each of its records is `LENGTH KEY=VALUE` and a line end."""
    if kind in (LONG_NAME, LONG_LINK):
        return {b"path" if kind == LONG_NAME else b"linkpath": data.partition(b"\0")[0]}
    records, at = {}, 0
    while kind != GLOBAL_PAX and (digits := data[at : at + 10].partition(b" ")[0]).isdigit() and int(digits):
        key, _, value = data[at + len(digits) + 1 : at + int(digits) - 1].partition(b"=")
        records[key] = value
        at += int(digits)
    return records


def _read_file(file: IO[bytes], file_size: int, at: int, size: int) -> bytes:
    file.seek(min(at, file_size))
    return file.read(size)


class _Unpacked:
    """Reads a stream at any offset. It keeps one piece, which is made of whole blocks, and starts again to go back."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self._rewind()

    def _rewind(self) -> None:
        self.read = self.part.open()
        self.start, self.piece = 0, streams.head_of(self.read)

    def read_at(self, at: int, size: int) -> bytes:
        if at < self.start:
            self._rewind()
        found = [self.piece[at - self.start : at + size - self.start]]
        while self.piece and self.start + len(self.piece) < at + size:
            self.start += len(self.piece)
            self.piece = streams.head_of(self.read)
            found.append(self.piece[max(0, at - self.start) : at + size - self.start])
        return b"".join(found)
