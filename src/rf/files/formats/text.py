"""A file's whole text, for when there is no pattern to choose its reading by."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import IO

from rf.core.failure import Damaged, Unreadable
from rf.core.limits import LINE_BYTES, READ_BYTES
from rf.files.formats import code_pages, streams, table, utf16_runs
from rf.files.formats.sample import Sample
from rf.files.formats.shapes import Part, Read, as_it_stands, reading

DAMAGE_NOTE = b"[the file is damaged here]\n"


def parts(file: IO[bytes], name: str, limit: int) -> Iterator[Part]:
    """The file's texts, unpacked up to `limit` bytes. Each reads as UTF-8, as far as its encoding can be told."""
    row = table.format_of(file, name)
    is_begun = row is None or row.is_text
    if is_begun:
        yield _as_text(as_it_stands(file))
    elif row and row.is_transparent and (names := row.names):  # its own text would be its members, unmasked
        yield Part(None, lambda: next(names(file, limit)).open())
    try:
        for part in row.parts(file, limit) if row else ():
            is_begun = True
            yield _as_text(part)
    except Unreadable:  # what is damaged or embedded takes nothing from the parts before it
        if not is_begun:
            raise


def _as_text(part: Part) -> Part:
    sound = part._replace(open=lambda: reading(_with_damage_noted(part.open())))
    return part._replace(open=partial(_decoded, sound))


def _with_damage_noted(read: Read) -> Iterator[bytes]:
    last = b""
    try:
        while piece := read(READ_BYTES):
            last = piece
            yield piece
    except Damaged:
        if not last:
            raise
        yield DAMAGE_NOTE if last.endswith(b"\n") else b"\n" + DAMAGE_NOTE


def is_as_it_stands(name: str, data: bytes) -> bool:
    """A quick test that most source files pass: that their text is their bytes."""
    is_ascii_text = data.isascii() and 0 not in data and code_pages.KANJI_ESCAPE[0] not in data
    return is_ascii_text and b"\n" in data and not table.container_of(name, data)


def _decoded(part: Part) -> Read:
    sample = Sample(part)
    if sample.appended:
        return utf16_runs.appended(part.open(), sample.appended)
    if 0 in sample.head and not sample.wide:
        return utf16_runs.in_binary(part.open(), utf16_runs.CODECS[0])
    encoding = sample.wide or sample.code_page or ""
    read = streams.decoded(part.open(), encoding, composing=True)
    if b"\n" in sample.head and not sample.wide:
        return read
    pieces: list[bytes] = []
    size = 0
    while size <= LINE_BYTES and (data := read(READ_BYTES)):
        if b"\n" in data:
            break
        pieces.append(data)
        size += len(data)
    if size <= LINE_BYTES and not data:
        return BytesIO(streams.by_cr_lines(b"".join(pieces))).read
    return streams.decoded(part.open(), encoding, composing=True)
