"""A file's bytes as rg would see them: decoded, and in blocks of whole lines."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rf.core.failure import Unreadable
from rf.core.limits import LINE_BYTES, MIB, MULTILINE_BYTES, READ_BYTES
from rf.files.formats import encodings
from rf.files.formats.shapes import Read

DECODED_READ = 8192  # rg decodes this many bytes at a time
PIECE_OVERLAP = 64 * 1024
EDGE = 4  # bytes at the edge of a piece that only tell an assertion what lies beside it


class Block(NamedTuple):
    """Whole lines, or a piece of a line that is too long to hold."""

    data: bytes
    binary: bool  # rg would have stopped at a NUL before it searched these lines
    resumed: bool = False  # it begins with the end of the block before
    cut: int = 0  # if the line goes on: the next block begins at this offset, about PIECE_OVERLAP before the end
    code_page: Callable[[], str | None] | None = None  # tells how to show a line that isn't UTF-8


def line_bounds(data: bytes, first: int, last: int) -> tuple[int, int]:
    """From the start of the line at offset `first` to the end of the one at `last`, without its line end."""
    end = data.find(b"\n", last)
    return data.rfind(b"\n", 0, first) + 1, len(data) if end < 0 else end


def head_of(read: Read, size: int = READ_BYTES) -> bytes:
    """The next bytes, which a stream that unpacks gives in smaller pieces."""
    head = bytearray()
    while len(head) < size and (more := read(size - len(head))):
        if len(more) == size:
            return more
        head += more
    return bytes(head)


def by_cr_lines(text: bytes) -> bytes:
    """A whole text with LF for each CR, if it has no LF of its own."""
    return text if b"\n" in text or 0 in text else text.replace(b"\r", b"\n")


def decoded(read: Read, encoding: str, composing: bool = False) -> Read:
    """What rg's searcher reads under `-E encoding`. A UTF-16 mark overrides any encoding but `none`."""
    if encoding == "none":
        return read
    pending = read(4 if encoding in encodings.UTF32_MARKS.values() else 3)
    if encoding in encodings.UTF32_MARKS.values():
        pending = b"" if pending in encodings.UTF32_MARKS else pending
    elif marked := encodings.UTF16_MARKS.get(pending[:2]):
        encoding, pending = marked, pending[2:]
    elif pending == encodings.UTF8_MARK:
        pending = b""
    decoder = encodings.decoder(encoding, composing) if encoding else None

    def read_decoded(size: int) -> bytes:
        nonlocal pending
        while True:
            raw, pending = pending or read(DECODED_READ if decoder else size), b""
            if not decoder:
                return raw
            text = decoder.decode(raw, not raw)
            if text or not raw:
                return text.encode(errors="replace")

    return read_decoded


def blocks(read: Read, check: Callable[[], None]) -> Iterator[Block]:
    """Reads as rg's line buffer does, since which lines a NUL hides depends on where its reads end."""
    capacity, parts, held = READ_BYTES, [b""], 0
    binary = resumed = False
    fault = None
    while True:
        check()
        while held >= capacity:
            capacity *= 3
        try:
            data = read(min(capacity - held, MIB))
        except Unreadable as error:
            data, fault = b"", error
        if not data:
            break
        binary = binary or 0 in data
        if resumed and (end := data.find(b"\n") + 1):
            yield Block(b"".join([*parts, data[:end]]), binary, resumed)
            parts, held, resumed, data = [], 0, False, data[end:]
        if end := data.rfind(b"\n") + 1:
            yield Block(b"".join([*parts, memoryview(data)[:end]]), binary)
            parts, held = [data[end:]], len(data) - end
            continue
        parts.append(data)
        held += len(data)
        if held > LINE_BYTES:
            piece = b"".join(parts)
            cut = held - PIECE_OVERLAP
            cut -= next((back for back in range(4) if piece[cut - back] & 0xC0 != 0x80), 0)  # between characters
            parts, held = [piece[cut:]], held - cut
            yield Block(piece, binary, resumed, cut)
            resumed = True
    if held:
        yield Block(b"".join(parts), binary, resumed)
    if fault:
        raise fault


def whole(read: Read, check: Callable[[], None]) -> Iterator[Block]:
    """The file as one block, for a pattern that can span lines. rg then looks for a NUL at its start only."""
    parts, size = [], 0
    while data := read(MIB):
        check()
        parts.append(data)
        size += len(data)
        if size > MULTILINE_BYTES:
            raise Unreadable(f"over {MULTILINE_BYTES // MIB} MiB, too large to search in one piece")
    data = b"".join(parts)
    del parts
    yield Block(data, data.find(b"\0", 0, READ_BYTES) >= 0)
