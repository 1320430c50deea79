"""The formats that are unpacked before they are searched. A new one is a file of its own, and a row here."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from rf.core.failure import Unreadable
from rf.core.findings import ReadAs
from rf.core.limits import READ_BYTES
from rf.files.formats import archives, code_pages, compressed, encodings, notebooks, office, pdf, streams, tar, unopened
from rf.files.formats.shapes import Format, Part, Tail, as_it_stands, until_damage

# The first that fits a file is taken.
FORMATS = (
    *compressed.FORMATS,
    *pdf.FORMATS,
    tar.FORMAT,
    office.FORMAT,
    archives.FORMAT,
    notebooks.FORMAT,
)

# What a compressed file turns out to be, once its start is unpacked.
TARS = {codec.name: tar.inside(codec) for codec in compressed.FORMATS}
# For each format with a list of members, a reading that gives that list. No file is taken for one.
NAMES = {
    row.name: Format(f"{row.name} names", "binary", row.names, is_transparent=row.is_transparent, codec=row.codec)
    for row in (*FORMATS, *TARS.values())
    if row.names
}
CONTAINERS = {row.name: row for row in (*FORMATS, *TARS.values(), *NAMES.values())}

# Of the files that the prefilter can't rule out as they stand.
FIRST_BYTES = (
    *(first_bytes for row in FORMATS for first_bytes in row.first_bytes),
    *encodings.UTF16_MARKS,
    encodings.UTF8_MARK,
    *unopened.FIRST_BYTES,
)
FIRST_TWO_BYTES = frozenset(first_bytes[:2] for first_bytes in FIRST_BYTES)  # for the scan's inner loop
# Nothing in their first bytes marks these out.
TOLD_BY_NAME = (
    *(suffix for row in FORMATS if not row.first_bytes and not row.is_unmarked for suffix in row.suffixes),
    *unopened.TOLD_BY_NAME,
)
# The extensions on which the reading of a file depends.
SUFFIXES = tuple({*compressed.RG_SUFFIXES, *(suffix for row in FORMATS for suffix in row.suffixes)})
ARCHIVE_SUFFIXES = tuple(suffix for row in CONTAINERS.values() if row.filter == "archive" for suffix in row.suffixes)
_UNMARKED = tuple((row.name, row.is_unmarked) for row in FORMATS if row.is_unmarked)


def container_of(name: str, head: bytes, tail: Tail | None = None) -> str | None:
    """The name of a file's outermost format. Without `tail`, the head is taken for the whole file."""
    if head.startswith(FIRST_BYTES) or name.endswith(SUFFIXES):
        for row in FORMATS:
            if row.is_marked_by(name, head):
                return row.name
    tail = tail or (lambda size: head[-size:])
    for container, is_unmarked in _UNMARKED:
        if is_unmarked(name, head, tail):
            return container
    return None


def format_of(file: IO[bytes], name: str) -> Format | None:
    """The format that a file is read as."""
    file.seek(0)
    head = file.read(READ_BYTES)
    # A tar begins with the name of its first member, which may be anything.
    container = tar.FORMAT.name if tar.is_tar("", head) else container_of(name, head, partial(_tail, file))
    if container in TARS:
        with suppress(Unreadable):
            unpacked = until_damage(next(parts_of(file, container, 0)), lambda damage: None)
            inner_name = ".tar" if name.endswith(TARS[container].suffixes) else ""
            if tar.is_tar(inner_name, streams.head_of(unpacked.open(), tar.BLOCK)):
                return TARS[container]
    return CONTAINERS[container] if container else None


def _tail(file: IO[bytes], size: int) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - size))
    return file.read(size)


def is_marked(data: bytes) -> bool:
    """Whether its bytes alone show that a file may be read as more than its bytes."""
    return data.startswith(FIRST_BYTES) or container_of("", data) is not None


def unopened_within(member: str, head: bytes) -> str | None:
    """The format of a member whose text rf doesn't reach."""
    inner = container_of(member, head)
    if inner and not CONTAINERS[inner].is_text:
        return "a document inside an archive" if CONTAINERS[inner].filter == "document" else "a nested archive"
    return unopened.format_of(member, head)


def parts_of(file: IO[bytes], container: str | None, limit: int) -> Iterator[Part]:
    if container:
        return CONTAINERS[container].parts(file, limit)
    return iter([as_it_stands(file)])


def rg_unpacks(name: str, container: str | None) -> bool:
    """Under -z."""
    row = CONTAINERS.get(container or "")
    return row is not None and row.rg_unpacks and name.endswith(row.suffixes)


def is_list_of_names(how: ReadAs) -> bool:
    """Whether this reading gives the names of an archive's members, and none of their text."""
    return CONTAINERS.get(how.container or "") in NAMES.values()


def rg_can_read(name: str, how: ReadAs) -> bool:
    """Whether any flags make rg read a file in this way."""
    row = CONTAINERS.get(how.container or "")
    if is_list_of_names(how):  # rg finds those in the raw bytes
        row = row and row.codec
    if row and not rg_unpacks(name, row.name):
        return False
    beyond_rg = (*encodings.UTF32_MARKS.values(), *code_pages.UNKNOWN_TO_RG, encodings.VIETNAMESE)
    return not how.within and how.encoding not in beyond_rg
