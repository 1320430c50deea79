"""Compressed files."""

import sys
from collections.abc import Iterator
from importlib import import_module
from typing import IO, cast

from rf.core.failure import Damaged, TooLarge, Unreadable
from rf.files.formats.shapes import Part, Read

ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
RG_SUFFIXES = (".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz", ".lz4", ".lzma", ".br", ".zst", ".zstd", ".Z")


def is_bzip2(head: bytes) -> bool:
    """Text can begin with BZh too, but not go on with the mark of a block."""
    return head[4:10] == b"1AY&SY"


def is_lzma(head: bytes) -> bool:
    """It has no true mark. Its header ends in a length, which is unknown or of a likely size, and a zero."""
    is_length = head[5:13] == b"\xff" * 8 or (any(head[5:10]) and not any(head[10:13]))
    return is_length and head[13:14] == b"\0" and int.from_bytes(head[1:5], "little").bit_count() in (1, 2)


def parts(codec: str, file: IO[bytes], limit: int) -> Iterator[Part]:
    def from_start() -> Read:
        file.seek(0)
        return unpacked(codec, file, limit)

    yield Part(None, from_start)


def unpacked(codec: str, file: IO[bytes], limit: int) -> Read:
    """`codec` is the name of a module."""
    import zlib

    try:
        module = import_module(codec)
    except ImportError:
        raise Unreadable(f"this Python has no {codec} module") from None
    stream = module.open(file, "rb")
    faults = (
        EOFError,
        OSError,
        zlib.error,
        getattr(module, "LZMAError", OSError),
        getattr(module, "ZstdError", OSError),
    )

    def read(size: int) -> bytes:
        try:
            data = cast(bytes, stream.read1(size))  # read() would lose what precedes the damage
        except faults:
            raise Damaged from None
        if limit and stream.tell() > limit:
            raise TooLarge
        return data

    return read
