"""The formats that are unpacked before they are searched. A new one is a file of its own, and a row here."""

from collections.abc import Iterator
from typing import IO

from rf.core.findings import ReadAs
from rf.files.formats import archives, code_pages, compressed, encodings, notebooks, office, unopened
from rf.files.formats.shapes import Format, Part, as_it_stands

# The first that fits a file is taken.
FORMATS = (
    *compressed.FORMATS,
    office.FORMAT,
    archives.FORMAT,
    notebooks.FORMAT,
)

# For each format with a list of members, a reading that gives that list. No file is taken for one.
NAMES = {row.name: Format(f"{row.name} names", "binary", row.names) for row in FORMATS if row.names}
CONTAINERS = {row.name: row for row in (*FORMATS, *NAMES.values())}

# Of the files that the prefilter can't rule out as they stand.
FIRST_BYTES = (
    *(first_bytes for row in FORMATS for first_bytes in row.first_bytes),
    *encodings.UTF16_MARKS,
    encodings.UTF8_MARK,
    *unopened.FIRST_BYTES,
)
FIRST_TWO_BYTES = frozenset(first_bytes[:2] for first_bytes in FIRST_BYTES)  # for the scan's inner loop
# Nothing in their first bytes marks these out.
TOLD_BY_NAME = (*(suffix for row in FORMATS if not row.first_bytes for suffix in row.suffixes), *unopened.TOLD_BY_NAME)
# The extensions on which the reading of a file depends.
SUFFIXES = tuple({*compressed.RG_SUFFIXES, *(suffix for row in FORMATS for suffix in row.suffixes)})
ARCHIVE_SUFFIXES = tuple(suffix for row in FORMATS if row.filter == "archive" for suffix in row.suffixes)
_UNMARKED = tuple((row.name, row.is_unmarked) for row in FORMATS if row.is_unmarked)


def container_of(name: str, head: bytes) -> str | None:
    """The name of a file's format."""
    if head.startswith(FIRST_BYTES) or name.endswith(SUFFIXES):
        for row in FORMATS:
            if row.is_marked_by(name, head):
                return row.name
    for container, is_unmarked in _UNMARKED:
        if is_unmarked(name, head):
            return container
    return None


def is_marked(data: bytes) -> bool:
    """Whether its bytes alone show that a file may be read as more than its bytes."""
    return data.startswith(FIRST_BYTES) or container_of("", data) is not None


def unopened_within(member: str, head: bytes) -> str | None:
    """The format of a member whose text rf doesn't reach."""
    inner = container_of(member, head)
    if inner and not CONTAINERS[inner].is_text:
        return "a nested archive"
    return unopened.format_of(member, head)


def parts_of(file: IO[bytes], container: str | None, limit: int) -> Iterator[Part]:
    if container:
        return CONTAINERS[container].parts(file, limit)
    return iter([as_it_stands(file)])


def rg_unpacks(name: str, container: str | None) -> bool:
    """Under -z."""
    row = CONTAINERS.get(container or "")
    return row is not None and row.rg_unpacks and name.endswith(row.suffixes)


def rg_can_read(name: str, how: ReadAs) -> bool:
    """Whether any flags make rg read a file in this way."""
    is_raw = how.container is None or CONTAINERS[how.container] in NAMES.values()
    if not is_raw and not rg_unpacks(name, how.container):
        return False
    beyond_rg = (*encodings.UTF32_MARKS.values(), *code_pages.UNKNOWN_TO_RG, encodings.VIETNAMESE)
    return not how.within and how.encoding not in beyond_rg
