"""The members of zip files, which jars, wheels and office documents are too. They are only ever read as streams."""

import copy
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, cast
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, BadZipFile, ZipExtFile, ZipFile, ZipInfo

from rf.core.failure import Damaged, NotDecoded, TooLarge
from rf.core.limits import ARCHIVE_INDEX_BYTES, ARCHIVE_MEMBERS
from rf.files.formats import compressed
from rf.files.formats.shapes import Format, Part, Read, in_memory

MARK = b"PK\x03\x04"
SUFFIXES = (".zip", ".jar", ".war", ".whl", ".egg", ".pyz", ".pex")
PREFIXES = (b"#!", b"JM\x01\0", b"Cr24")  # of one that can be run, a Java module and a browser's extension
ENCRYPTED = 0x1  # among a member's flags
METHODS = (ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA)  # for which the size of each step is known to be bounded
LZMA_ERROR = getattr(vars(zipfile)["lzma"], "LZMAError", OSError)  # Python can be built without lzma
LZMA_READ = 4096  # zipfile unpacks all of the LZMA that it has read, so it must read little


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


@contextmanager
def _as_rf_failures() -> Iterator[None]:
    try:
        yield
    except RuntimeError:  # this Python lacks the module, or zipfile the feature
        raise NotDecoded("a rare zip method") from None
    except (BadZipFile, EOFError, OSError, OverflowError, ValueError, LZMA_ERROR, zlib.error):
        raise Damaged from None


def opened(file: IO[bytes], limit: int) -> ZipFile:
    """No member yields more than the size that it declares, so those sizes bound the work."""
    with _as_rf_failures():
        archive = ZipFile(cast(IO[bytes], _SmallReads(file)) if limit else file)
    entries = archive.infolist()
    if limit and (len(entries) > ARCHIVE_MEMBERS or sum(max(e.file_size, e.compress_size) for e in entries) > limit):
        raise TooLarge
    return archive


def read_member(archive: ZipFile, entry: ZipInfo) -> Read:
    if entry.flag_bits & ENCRYPTED:
        raise NotDecoded("an encrypted archive")
    if entry.compress_type not in METHODS:
        raise NotDecoded("a rare zip method")
    with _as_rf_failures():
        if entry.compress_type == ZIP_BZIP2:
            return _bzip2(archive, entry)
        stream = cast(ZipExtFile, archive.open(entry))

    def read(size: int) -> bytes:
        with _as_rf_failures():
            return stream.read1(min(size, LZMA_READ) if entry.compress_type == ZIP_LZMA else size)

    return read


def _bzip2(archive: ZipFile, entry: ZipInfo) -> Read:
    """zipfile would unpack a few kilobytes of it to gigabytes in one step, whatever size the member declares."""
    packed = copy.copy(entry)
    packed.compress_type, packed.file_size = ZIP_STORED, entry.compress_size
    del packed.CRC
    unpacked = compressed.unpacked("bz2", archive.open(packed), entry.file_size + 1)

    def read(size: int) -> bytes:
        try:
            return unpacked(size)
        except TooLarge:
            raise Damaged from None

    return read


def members(archive: ZipFile) -> Iterator[Part]:
    for entry in archive.infolist():
        if entry.file_size:
            yield Part(entry.filename, partial(read_member, archive, entry))


def parts(file: IO[bytes], limit: int) -> Iterator[Part]:
    return members(opened(file, limit))


def names(file: IO[bytes], limit: int) -> Iterator[Part]:
    yield in_memory(None, "".join(name + "\n" for name in opened(file, limit).namelist()).encode())


def _is_behind_a_prefix(name: str, head: bytes) -> bool:
    if name.endswith(SUFFIXES):
        return MARK in head
    return head.startswith(PREFIXES) and MARK in head and 0 in head


FORMAT = Format(
    "zip", "archive", parts, (MARK,), SUFFIXES, is_unmarked=_is_behind_a_prefix, has_members=True, names=names
)
