"""Compressed files."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import IO, cast

from rf.model.failure import Damaged, TooLarge, Unreadable
from rf.readings.shapes import Part, Read

# Each module, with the first bytes and the extensions of its files.
CODECS = {
    "gzip": (b"\x1f\x8b", (".gz", ".tgz")),
    "bz2": (b"BZh", (".bz2", ".tbz2")),
    "lzma": (b"\xfd7zXZ\0", (".xz", ".txz")),
}
RG_SUFFIXES = (".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz", ".lz4", ".lzma", ".br", ".zst", ".zstd", ".Z")


def parts(codec: str, file: IO[bytes], limit: int) -> Iterator[Part]:
    yield Part(None, partial(_unpacked, codec, file, limit))


def _unpacked(codec: str, file: IO[bytes], limit: int) -> Read:
    import zlib

    try:
        module = import_module(codec)
    except ImportError:
        raise Unreadable(f"this Python has no {codec} module") from None
    file.seek(0)
    stream = module.open(file, "rb")
    faults = (EOFError, OSError, zlib.error, getattr(module, "LZMAError", OSError))

    def read(size: int) -> bytes:
        try:
            data = cast(bytes, stream.read1(size))  # read() would lose what precedes the damage
        except faults:
            raise Damaged from None
        if limit and stream.tell() > limit:
            raise TooLarge
        return data

    return read
