"""The members of zip files, which jars, wheels and office documents are too. They are only ever read as streams."""

import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO, TYPE_CHECKING, Any, NamedTuple, cast

from rf.core.failure import Damaged, NotDecoded, TooLarge, Unreadable
from rf.core.limits import ARCHIVE_INDEX_BYTES, ARCHIVE_MEMBERS, MAX_FILESIZE, READ_BYTES
from rf.files.formats import decompress
from rf.files.formats.shapes import Format, Part, Read, Tail, in_memory, named_apart, reading

if TYPE_CHECKING:
    from zipfile import ZipInfo

MARK, INDEX_MARK, END_MARK, ZIP64_MARK = b"PK\3\4", b"PK\1\2", b"PK\5\6", b"PK\6\7"
SUFFIXES = (".zip", ".jar", ".war", ".whl", ".egg", ".pyz", ".pex")
PREFIXES = (b"#!", b"JM\x01\0", b"Cr24")  # of one that can be run, a Java module and a browser's extension
PROGRAMS = (b"#!", b"MZ", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
HEADER = struct.Struct("<4s2xHH8xI4xHH")  # before each member's data
END = struct.Struct("<4s8xI6x")  # the archive's last record: its mark, and the size of the index before it
ZIP64_LOCATOR_BYTES = 20
COMMENT_BYTES = 0xFFFF
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # among a member's flags
STORED, LZMA = 0, 14
CODECS = {8: decompress.DEFLATE, 12: decompress.BZIP2, 93: decompress.ZSTANDARD, 95: decompress.XZ}


class Header(NamedTuple):
    mark: bytes
    flags: int
    method: int
    packed_size: int
    name_size: int
    extra_size: int

    @property
    def size(self) -> int:
        return HEADER.size + self.name_size + self.extra_size


class Archive(NamedTuple):
    names: list[str]  # of folders and empty files too
    members: list[Part]
    is_whole: bool = True


def opened(file: IO[bytes], limit: int) -> Archive:
    """No member yields more than the size that it declares, so those sizes bound the work."""
    from zipfile import BadZipFile, ZipFile  # slow to import, and most searches meet no zip file

    try:
        entries = ZipFile(cast(IO[bytes], _SmallReads(file)) if limit else file).infolist()
    except NotImplementedError:
        raise NotDecoded("a rare zip method") from None
    except (BadZipFile, EOFError, OSError, OverflowError, ValueError):
        members = list(named_apart(_salvaged(file, limit)))
        return Archive([part.member or "" for part in members], members, is_whole=False)
    if limit and (len(entries) > ARCHIVE_MEMBERS or sum(max(e.file_size, e.compress_size) for e in entries) > limit):
        raise TooLarge
    members = [Part(_name_of(entry), partial(_open_member, file, entry)) for entry in entries if entry.file_size]
    return Archive([_name_of(entry) for entry in entries], list(named_apart(members)))


def parts(file: IO[bytes], limit: int) -> Iterator[Part]:
    archive = opened(file, limit)
    yield from archive.members
    if not archive.is_whole:
        raise Damaged


def names(file: IO[bytes], limit: int) -> Iterator[Part]:
    yield in_memory(None, "".join(name + "\n" for name in opened(file, limit).names).encode())


def _is_behind_other_bytes(name: str, head: bytes, tail: Tail) -> bool:
    has_suffix = name.endswith(SUFFIXES)
    if (has_suffix or (head.startswith(PREFIXES) and 0 in head)) and MARK in head:
        return True
    if 0 not in head and not (len(head) >= READ_BYTES and head.startswith(b"#!")):
        return False
    # A comment or a program's signature may follow the end. Other binaries are too many to look that far into.
    may_go_on = has_suffix or head.startswith(PROGRAMS)
    if not may_go_on and not tail(END.size).startswith(END_MARK):
        return False
    return _has_an_end(tail(END.size + COMMENT_BYTES))


FORMAT = Format(
    "zip", "archive", parts, (MARK,), SUFFIXES, is_unmarked=_is_behind_other_bytes, has_members=True, names=names
)


def _has_an_end(tail: bytes) -> bool:
    """A program that reads zip files holds the mark too, but no index before it."""
    end = tail.rfind(END_MARK)
    if not 0 <= end <= len(tail) - END.size:
        return False
    if tail[:end][-ZIP64_LOCATOR_BYTES:].startswith(ZIP64_MARK):
        return True
    index = end - END.unpack_from(tail, end)[1]
    if index < 0:  # it begins before the tail, so it has hundreds of entries
        return tail.count(INDEX_MARK) > 100
    return tail.startswith(INDEX_MARK, index)


class _SmallReads:
    """zipfile takes an archive's index in one read, and makes an object of each entry before they can be counted."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)

    def read(self, size: int = -1) -> bytes:
        if size > ARCHIVE_INDEX_BYTES:
            raise TooLarge
        return self.file.read(size)


def _name_of(entry: "ZipInfo") -> str:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")  # as PowerShell writes them, and a mask must know the last name


def _open_member(file: IO[bytes], entry: "ZipInfo") -> Read:
    """Not by zipfile, which drops what precedes any damage, and unpacks bzip2 and LZMA in steps of any size."""
    try:
        file.seek(entry.header_offset)
        header = Header(*HEADER.unpack(file.read(HEADER.size)))
    except (OSError, OverflowError, ValueError, struct.error):
        raise Damaged from None
    if header.mark != MARK:
        raise Damaged
    packed = partial(_stretch, file, entry.header_offset + header.size, entry.compress_size)
    return reading(_checked(_unpacked(entry.flag_bits, entry.compress_type, packed), entry))


def _stretch(file: IO[bytes], start: int, size: int) -> Iterator[bytes]:
    for at in range(start, start + size, READ_BYTES):
        file.seek(at)
        piece = file.read(min(READ_BYTES, start + size - at))
        if not piece:
            return
        yield piece


def _unpacked(flags: int, method: int, packed: Callable[[], Iterator[bytes]]) -> Iterator[bytes]:
    if flags & ENCRYPTED:
        raise NotDecoded("an encrypted archive")
    if method == STORED:
        return packed()
    if method == LZMA:
        return decompress.pieces(decompress.LZMA, lambda: reading(_as_lzma_file(packed())))
    if method not in CODECS:
        raise NotDecoded("a rare zip method")
    return decompress.pieces(CODECS[method], lambda: reading(packed()))


def _as_lzma_file(packed: Iterator[bytes]) -> Iterator[bytes]:
    """zip has a version before the five bytes of settings, where an .lzma file has a length after them."""
    first, unknown_length = next(packed, b""), b"\xff" * 8
    return chain([first[4:9], unknown_length, first[9:]], packed)


def _checked(pieces: Iterator[bytes], entry: "ZipInfo") -> Iterator[bytes]:
    left, checksum = entry.file_size, 0
    for piece in pieces:
        piece = piece[:left]
        left, checksum = left - len(piece), zlib.crc32(piece, checksum)
        yield piece
        if not left:
            break
    if left or checksum != entry.CRC:
        raise Damaged


def _salvaged(file: IO[bytes], limit: int) -> Iterator[Part]:
    """The members of an archive that has lost its index, as far as the header before each tells."""
    file.seek(0)
    data = file.read(MAX_FILESIZE)
    at, count, size = data.find(MARK), 0, 0
    while 0 <= at <= len(data) - HEADER.size:
        header = Header(*HEADER.unpack_from(data, at))
        name = data[at + HEADER.size : at + HEADER.size + header.name_size].decode(errors="replace")
        start = at + header.size
        at = data.find(MARK, start + header.packed_size)
        # A program that writes to a pipe gives the size only after the data.
        packed_size = header.packed_size or (len(data) if at < 0 else at) - start
        content = bytearray()
        with suppress(Unreadable):
            for piece in _unpacked(header.flags, header.method, partial(_stretch, file, start, packed_size)):
                content += piece
                if size + len(content) > (limit or MAX_FILESIZE):
                    raise TooLarge
        count, size = count + 1, size + len(content)
        if count > ARCHIVE_MEMBERS:
            raise TooLarge
        if content and not name.endswith("/"):
            yield in_memory(name.replace("\\", "/"), bytes(content))
