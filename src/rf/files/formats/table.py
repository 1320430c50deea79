"""The formats that are unpacked before they are searched. A new one is a row here."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import IO, cast

from rf.core.findings import ReadAs
from rf.files.formats import code_pages, compressed, encodings, unopened
from rf.files.formats.shapes import Container, Part, Read, Test

ZIP = b"PK\x03\x04"
ZIP_SUFFIXES = (".zip", ".jar", ".war", ".whl", ".egg", ".pyz", ".pex")
ZIP_PREFIXES = (b"#!", b"JM\x01\0", b"Cr24")  # of one that can be run, a Java module and a browser's extension
OFFICE_SUFFIXES = (".docx", ".docm", ".dotx", ".xlsx", ".xlsm", ".xltx", ".pptx", ".pptm", ".odt", ".ods", ".odp")
ZIP_NAMES = "zip names"


def _codec(module: str, first_bytes: bytes, suffixes: tuple[str, ...], confirms: Test | None = None) -> Container:
    """The suffixes are those by which `rg -z` knows it."""
    return Container("compressed", (first_bytes,), suffixes, partial(compressed.parts, module), confirms=confirms)


def _lazily(module: str, function: str = "parts") -> Callable[[IO[bytes], int], Iterator[Part]]:
    """Most searches meet no such file, and zipfile alone takes as long to import as a small search."""
    return lambda file, limit: cast(
        Iterator[Part], getattr(import_module(f"rf.files.formats.{module}"), function)(file, limit)
    )


# The first that fits a file is taken.
CONTAINERS = {
    "gzip": _codec("gzip", b"\x1f\x8b", (".gz", ".tgz"), lambda head: head[2:3] == b"\x08"),
    "bz2": _codec("bz2", b"BZh", (".bz2", ".tbz2"), compressed.is_bzip2),
    "xz": _codec("lzma", b"\xfd7zXZ\0", (".xz", ".txz")),
    "lzma": _codec("lzma", b"]\0", (".lzma",), compressed.is_lzma),
    "zstd": _codec(compressed.ZSTD, b"\x28\xb5\x2f\xfd", (".zst", ".zstd")),
    "pzstd": _codec(compressed.ZSTD, b"\x50\x2a\x4d\x18\x04\0\0\0", (".zst", ".zstd")),
    "office": Container("document", (ZIP,), OFFICE_SUFFIXES, _lazily("office"), has_members=True, needs_suffix=True),
    "zip": Container("archive", (ZIP,), ZIP_SUFFIXES, _lazily("archives"), has_members=True),
    "notebook": Container(
        "document", (b"",), (".ipynb",), _lazily("notebooks"), has_members=True, needs_suffix=True, is_text=True
    ),
    # No file is taken for this. It shows a match in a zip file's raw bytes, where that is in the name of a member.
    ZIP_NAMES: Container("binary", (), (), _lazily("archives", "names")),
}

# Of the files that the prefilter can't rule out as they stand.
FIRST_BYTES = (
    *(first_bytes for row in CONTAINERS.values() for first_bytes in row.first_bytes if first_bytes),
    *encodings.UTF16_MARKS,
    encodings.UTF8_MARK,
    *unopened.FIRST_BYTES,
)
FIRST_TWO_BYTES = frozenset(first_bytes[:2] for first_bytes in FIRST_BYTES)  # for the scan's inner loop
TOLD_BY_NAME = (".ipynb", ".tar", ".pdf", unopened.BROTLI_SUFFIX)  # nothing in their first bytes marks these out
# The extensions on which the reading of a file depends.
SUFFIXES = tuple({*compressed.RG_SUFFIXES, *(suffix for row in CONTAINERS.values() for suffix in row.suffixes)})


def container_of(name: str, head: bytes) -> str | None:
    if not head.startswith(FIRST_BYTES) and not name.endswith(SUFFIXES):
        return "zip" if is_zip_with_prefix(head) else None
    for key, row in CONTAINERS.items():
        if head.startswith(row.first_bytes) and (
            name.lower().endswith(row.suffixes) or (not row.needs_suffix and (not row.confirms or row.confirms(head)))
        ):
            return key
    return "zip" if name.endswith(ZIP_SUFFIXES) and ZIP in head else None


def is_zip_with_prefix(head: bytes) -> bool:
    return head.startswith(ZIP_PREFIXES) and ZIP in head and 0 in head


def unopened_within(member: str, head: bytes) -> str | None:
    """The format of a member whose text rf doesn't reach."""
    inner = CONTAINERS.get(container_of(member, head) or "")
    return "a nested archive" if inner and not inner.is_text else unopened.format_of(member, head)


def is_tar(head: bytes) -> bool:
    return head.startswith(b"ustar", 257)


def parts_of(file: IO[bytes], container: str | None, limit: int) -> Iterator[Part]:
    def as_it_stands() -> Read:
        file.seek(0)
        return file.read

    return CONTAINERS[container].parts(file, limit) if container else iter([Part(None, as_it_stands)])


def rg_unpacks(name: str, container: str | None) -> bool:
    """Under -z."""
    row = CONTAINERS.get(container or "")
    return row is not None and row.filter == "compressed" and name.endswith(row.suffixes)


def rg_can_read(name: str, how: ReadAs) -> bool:
    """Whether any flags make rg read a file in this way."""
    if how.container not in (None, ZIP_NAMES) and not rg_unpacks(name, how.container):
        return False
    beyond_rg = (*encodings.UTF32_MARKS.values(), *code_pages.UNKNOWN_TO_RG, encodings.VIETNAMESE)
    return not how.within and how.encoding not in beyond_rg
