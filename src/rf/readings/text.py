"""A file's whole text, for when there is no pattern to choose its reading by."""

from collections.abc import Callable, Iterator
from typing import IO

from rf.contract.limits import READ_BYTES
from rf.readings import encodings, streams, table
from rf.readings.shapes import Part, Read


def parts(file: IO[bytes], name: str, limit: int) -> Iterator[Part]:
    """The file's texts, unpacked up to `limit` bytes. Each reads as UTF-8, as far as its encoding can be told."""
    container = table.container_of(name, file.read(READ_BYTES))
    for part in table.parts_of(file, container, limit):
        yield Part(part.member, _decoding(part))


def _decoding(part: Part) -> Callable[[], Read]:
    def open_decoded() -> Read:
        encoding = encodings.utf16_of(part.open()(READ_BYTES)) or ""
        return streams.decoded(part.open(), encoding)

    return open_decoded
