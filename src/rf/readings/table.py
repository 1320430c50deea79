"""The ways to read a file besides as it stands. A new format or encoding is a row here."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from rf.readings import compressed, decodings, encodings
from rf.readings.shapes import Container, Decoding, Part, Read

CONTAINERS = {
    name: Container("compressed", first_bytes, suffixes, partial(compressed.parts, name))
    for name, (first_bytes, suffixes) in compressed.CODECS.items()
}
# In the order in which they are tried.
DECODINGS = (
    Decoding(tuple(encodings.UTF16_MARKS), decodings.utf16),
    Decoding((), decodings.appended_to_utf16, decodings.is_appended, ignores_nuls=True),
    Decoding((encodings.UTF8_MARK,), decodings.garbled_by_the_caller),
    Decoding((), decodings.code_pages, decodings.is_clean),
)

FIRST_BYTES = (
    *(row.first_bytes for row in CONTAINERS.values()),
    *(first_bytes for row in DECODINGS for first_bytes in row.first_bytes),
)
FIRST_TWO_BYTES = frozenset(first_bytes[:2] for first_bytes in FIRST_BYTES)  # for the scan's inner loop
# The extensions on which the reading of a file depends.
SUFFIXES = tuple({*compressed.RG_SUFFIXES, *(suffix for row in CONTAINERS.values() for suffix in row.suffixes)})


def container_of(name: str, head: bytes) -> str | None:
    for key, row in CONTAINERS.items():
        if head.startswith(row.first_bytes) and name.endswith(row.suffixes):
            return key
    return None


def parts_of(file: IO[bytes], container: str | None, limit: int) -> Iterator[Part]:
    def as_it_stands() -> Read:
        file.seek(0)
        return file.read

    return CONTAINERS[container].parts(file, limit) if container else iter([Part(None, as_it_stands)])
