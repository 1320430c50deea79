"""A file's whole text, for when there is no pattern to choose its reading by."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import IO

from rf.core.failure import NotDecoded
from rf.core.limits import LINE_BYTES, READ_BYTES
from rf.files.formats import code_pages, streams, table, utf16_runs
from rf.files.formats.sample import Sample
from rf.files.formats.shapes import Part, Read, as_it_stands


def parts(file: IO[bytes], name: str, limit: int) -> Iterator[Part]:
    """The file's texts, unpacked up to `limit` bytes. Each reads as UTF-8, as far as its encoding can be told."""
    file.seek(0)
    container = table.container_of(name, file.read(READ_BYTES))
    if container and table.CONTAINERS[container].is_text:
        yield Part(None, partial(_decoded, as_it_stands(file)))
    with suppress(NotDecoded):  # what a document embeds takes nothing from its own text
        for part in table.parts_of(file, container, limit):
            yield Part(part.member, partial(_decoded, part))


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
