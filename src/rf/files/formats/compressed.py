"""Compressed files."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from rf.core.failure import TooLarge
from rf.core.limits import MIB
from rf.files.formats import decompress
from rf.files.formats.decompress import Codec
from rf.files.formats.shapes import Format, Part, Tail, Test, as_it_stands, reading

RG_SUFFIXES = (".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz", ".lz4", ".lzma", ".br", ".zst", ".zstd", ".Z")
BZIP2_BLOCK, BZIP2_END = b"1AY&SY", b"\x17rE8P\x90"
LZMA_PROPERTIES = 9 * 5 * 5  # how many values its first byte has
ZSTD_FRAME = b"\x28\xb5\x2f\xfd"
ZSTD_SKIPPABLE = tuple(bytes([0x50 + number]) + b"\x2a\x4d\x18" for number in range(16))
ZSTD_SINGLE_SEGMENT = 0x20
ZSTD_USUAL_WINDOW = 128 * MIB  # the zstd command, which rg -z runs, refuses a larger one


def parts(codec: Codec, file: IO[bytes], limit: int) -> Iterator[Part]:
    def within_limit() -> Iterator[bytes]:
        size = 0
        for piece in decompress.pieces(codec, as_it_stands(file).open):
            size += len(piece)
            if 0 < limit < size:
                raise TooLarge
            yield piece

    yield Part(None, lambda: reading(within_limit()))


def _is_gzip(head: bytes) -> bool:
    return head[2:3] == b"\x08"  # deflate, its only method


def _is_bzip2(head: bytes) -> bool:
    """Text can begin with BZh too, but not go on with the mark of a block."""
    return head[4:10] in (BZIP2_BLOCK, BZIP2_END)


def _is_lzma(head: bytes) -> bool:
    """It has no true mark. Its header ends in a length, which is unknown or of a likely size, and a zero."""
    dictionary, length = int.from_bytes(head[1:5], "little"), int.from_bytes(head[5:13], "little")
    is_length = length == 2**64 - 1 or 0 < length < 2**40
    return is_length and head[13:14] == b"\0" and dictionary.bit_count() in (1, 2)


def _is_tuned_lzma(name: str, head: bytes, tail: Tail) -> bool:
    """Its first byte holds its settings, so it is the usual one only by default."""
    return name.endswith(".lzma") and _is_lzma(head) and head[0] < LZMA_PROPERTIES


def _has_long_window(head: bytes) -> bool:
    """Of a zstd frame. One that is a single segment has its whole content as its window."""
    descriptor = int.from_bytes(head[4:5])
    if descriptor & ZSTD_SINGLE_SEGMENT:
        start = 5 + (0, 1, 2, 4)[descriptor & 3]  # after the dictionary's id
        window = int.from_bytes(head[start : start + (1 << (descriptor >> 6))], "little")
    else:
        exponent, eighths = divmod(int.from_bytes(head[5:6]), 8)
        window = (8 + eighths) << (exponent + 7)
    return window > ZSTD_USUAL_WINDOW


def _format(
    name: str, codec: Codec, first_bytes: tuple[bytes, ...], suffixes: tuple[str, ...], confirms: Test | None = None
) -> Format:
    """The suffixes are those by which `rg -z` knows it."""
    unpack = partial(parts, codec)
    return Format(name, "compressed", unpack, first_bytes, suffixes, confirms=confirms, rg_unpacks=bool(suffixes))


FORMATS = (
    _format("gzip", decompress.GZIP, (b"\x1f\x8b",), (".gz", ".tgz"), _is_gzip),
    _format("bz2", decompress.BZIP2, (b"BZh",), (".bz2", ".tbz2"), _is_bzip2),
    _format("xz", decompress.XZ, (b"\xfd7zXZ\0",), (".xz", ".txz")),
    _format("lzma", decompress.LZMA, (b"]\0",), (".lzma",), _is_lzma)._replace(is_unmarked=_is_tuned_lzma),
    _format("long zstd", decompress.ZSTANDARD, (ZSTD_FRAME,), (), _has_long_window),
    _format("zstd", decompress.ZSTANDARD, (ZSTD_FRAME, *ZSTD_SKIPPABLE), (".zst", ".zstd")),
)
