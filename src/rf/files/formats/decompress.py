"""Unpacks compressed streams in bounded steps, as far as they are sound."""

import sys
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType
from typing import NamedTuple, Protocol

from rf.core.failure import Damaged, Unreadable
from rf.core.limits import KIB, READ_BYTES
from rf.files.formats.shapes import Read

ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
ZSTD_WINDOW_LOG = 31  # that of --long=31. The window is only reserved, and fills no faster than the output does.
PACKED_STEP = 16 * KIB


class Decompressor(Protocol):
    """As bz2, lzma and zstd have it. It unpacks one stream."""

    @property
    def eof(self) -> bool: ...
    @property
    def needs_input(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


class _Inflater:
    """zlib's, which hands back the input that it has yet to use."""

    def __init__(self, window_bits: int) -> None:
        self.inner = zlib.decompressobj(window_bits)
        self.eof, self.needs_input, self.unused_data = False, True, b""

    def decompress(self, data: bytes, max_length: int, /) -> bytes:
        piece = self.inner.decompress(self.inner.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self.inner.eof, self.inner.unused_data
        self.needs_input = not self.inner.unconsumed_tail and len(piece) < max_length
        return piece


class Codec(NamedTuple):
    module: str  # imported when it is needed, since Python can be built without bz2 or lzma
    start: Callable[[ModuleType], Decompressor]
    error: Callable[[ModuleType], type[Exception]]


def _zstd(module: ModuleType) -> Decompressor:
    options = {module.DecompressionParameter.window_log_max: ZSTD_WINDOW_LOG}
    decompressor: Decompressor = module.ZstdDecompressor(options=options)
    return decompressor


GZIP = Codec("zlib", lambda _: _Inflater(16 + zlib.MAX_WBITS), lambda _: zlib.error)
DEFLATE = Codec("zlib", lambda _: _Inflater(-zlib.MAX_WBITS), lambda _: zlib.error)
BZIP2 = Codec("bz2", lambda bz2: bz2.BZ2Decompressor(), lambda _: OSError)
XZ = Codec("lzma", lambda lzma: lzma.LZMADecompressor(lzma.FORMAT_XZ), lambda lzma: lzma.LZMAError)
LZMA = Codec("lzma", lambda lzma: lzma.LZMADecompressor(lzma.FORMAT_ALONE), lambda lzma: lzma.LZMAError)
ZSTANDARD = Codec(ZSTD, _zstd, lambda zstd: zstd.ZstdError)


class _Corrupt(Exception):
    """The decompressor refused a step, which began after this many packed and unpacked bytes."""

    def __init__(self, packed: int = sys.maxsize, unpacked: int = sys.maxsize) -> None:
        self.packed, self.unpacked = packed, unpacked


def pieces(codec: Codec, open_packed: Callable[[], Read]) -> Iterator[bytes]:
    """All that unpacks, and then Damaged if that isn't the whole."""
    try:
        yield from _Run(codec, open_packed(), careful_from=_Corrupt()).pieces()
        return
    except _Corrupt as error:
        fault = error
    # A step that fails gives none of its output, so that step is taken again a byte at a time.
    again = _Run(codec, open_packed(), careful_from=fault)
    try:
        for piece in again.pieces():
            if again.unpacked > fault.unpacked:
                yield piece
    except _Corrupt:
        raise Damaged from None


class _Run:
    def __init__(self, codec: Codec, read: Read, careful_from: _Corrupt) -> None:
        try:
            self.module = import_module(codec.module)
        except ImportError:
            raise Unreadable(f"this Python has no {codec.module} module") from None
        self.codec, self.read, self.careful_from = codec, read, careful_from
        self.packed = self.packed_before = self.unpacked = 0

    def pieces(self) -> Iterator[bytes]:
        """Of one stream after another. Zeros may lie between and after them."""
        data = self._take()
        while True:
            stream = self.codec.start(self.module)
            yield from self._stream(stream, data)
            data = stream.unused_data.lstrip(b"\0")
            while not data:
                more = self._take()
                if not more:
                    return
                data = more.lstrip(b"\0")

    def _stream(self, stream: Decompressor, data: bytes) -> Iterator[bytes]:
        while True:
            try:
                piece = stream.decompress(data, _step(READ_BYTES, self.careful_from.unpacked - self.unpacked))
            except self.codec.error(self.module):
                raise _Corrupt(self.packed_before, self.unpacked) from None
            self.unpacked += len(piece)
            yield piece
            if stream.eof:
                return
            data = self._take() if stream.needs_input else b""
            if stream.needs_input and not data:
                raise Damaged

    def _take(self) -> bytes:
        data = self.read(_step(PACKED_STEP, self.careful_from.packed - self.packed))
        self.packed_before, self.packed = self.packed, self.packed + len(data)
        return data


def _step(usual: int, to_the_fault: int) -> int:
    return max(1, min(usual, to_the_fault))
