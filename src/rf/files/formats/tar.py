"""A tar archive is searched as one binary file, which leaves out the text of any member that is packed again."""

import tarfile
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import IO, cast

from rf.files.formats import table
from rf.files.formats.shapes import Part

MEMBER_HEAD_BYTES = 1024


def is_tar(head: bytes) -> bool:
    return head.startswith(b"ustar", 257)


def unopened_member(part: Part, check: Callable[[], None]) -> str | None:
    """The format of the first such member."""
    stream = cast(IO[bytes], SimpleNamespace(read=part.open()))
    with suppress(tarfile.TarError, ValueError), tarfile.open(fileobj=stream, mode="r|") as archive:
        while member := archive.next():
            check()
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every one in memory
            file = archive.extractfile(member) if member.isfile() else None
            if file and (label := table.unopened_within(member.name, file.read(MEMBER_HEAD_BYTES))):
                return label
    return None
