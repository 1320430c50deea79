"""Compressed files."""

import sys
import zlib
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import IO, cast

from rf.core.failure import Damaged, TooLarge, Unreadable
from rf.files.formats.shapes import Format, Part, Read, Test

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


def _format(
    name: str, module: str, first_bytes: bytes, suffixes: tuple[str, ...], confirms: Test | None = None
) -> Format:
    """The suffixes are those by which `rg -z` knows it."""
    return Format(
        name, "compressed", partial(parts, module), (first_bytes,), suffixes, confirms=confirms, rg_unpacks=True
    )


FORMATS = (
    _format("gzip", "gzip", b"\x1f\x8b", (".gz", ".tgz"), lambda head: head[2:3] == b"\x08"),
    _format("bz2", "bz2", b"BZh", (".bz2", ".tbz2"), is_bzip2),
    _format("xz", "lzma", b"\xfd7zXZ\0", (".xz", ".txz")),
    _format("lzma", "lzma", b"]\0", (".lzma",), is_lzma),
    _format("zstd", ZSTD, b"\x28\xb5\x2f\xfd", (".zst", ".zstd")),
    _format("pzstd", ZSTD, b"\x50\x2a\x4d\x18\x04\0\0\0", (".zst", ".zstd")),
)
