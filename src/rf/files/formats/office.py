"""The text of Office Open XML and OpenDocument files: a line for each paragraph, or for each row of a sheet."""

from collections.abc import Iterator
from typing import IO

from rf.files.formats import archives, ooxml, opendocument
from rf.files.formats.office_package import Package
from rf.files.formats.shapes import Format, Part, named_apart

SUFFIXES = (
    *(".docx", ".docm", ".dotx", ".dotm", ".xlsx", ".xlsm", ".xltx", ".xltm", ".xlam"),
    *(".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm"),
    *(".odt", ".ods", ".odp", ".odg", ".odm", ".ott", ".ots", ".otp", ".otg"),
)


def parts(file: IO[bytes], limit: int) -> Iterator[Part]:
    """A zip file that is no document after all gives its members."""
    archive = archives.opened(file, limit)
    package = Package(archive, limit)
    yield from named_apart(ooxml.parts(package) or opendocument.parts(package) or archive.members)
    if package.fault:
        raise package.fault


FORMAT = Format(
    "office", "document", parts, (archives.MARK,), SUFFIXES, needs_suffix=True, has_members=True, names=archives.names
)
