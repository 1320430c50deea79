"""What came on stdin."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from rf.core.environment import Environment
from rf.core.limits import STDIN_BYTES
from rf.core.progress import Progress
from rf.core.request import Spooled

LONGEST_WAIT = 60.0  # seconds; a wait can't be infinite


class Stdin(NamedTuple):
    spool: str

    @property
    def name(self) -> str:
        return "<stdin>"

    @property
    def version(self) -> None:
        return None

    @property
    def path(self) -> None:
        return None

    def open(self, environment: Environment) -> IO[bytes]:
        return open(self.spool, "rb")

    def command(self, printable: bool) -> None:
        return None


def pieces(read: Callable[[float], bytes | None], progress: Progress) -> Iterator[bytes]:
    """Until the input ends, or time does."""
    while (left := progress.deadline - time.monotonic()) > 0:
        data = read(min(left, LONGEST_WAIT))
        if data == b"":
            return
        if data:
            yield data
    progress.timed_out = True


@contextmanager
def spooled(read: Callable[[float], bytes | None], progress: Progress) -> Iterator[Spooled]:
    """The file is for the owner alone, and is gone after the `with` block."""
    import tempfile  # slow to import, and few calls read stdin

    handle, path = tempfile.mkstemp(prefix="rf-stdin-")
    try:
        with open(handle, "wb") as file:
            for data in pieces(read, progress):
                file.write(data)
                if file.tell() > STDIN_BYTES:
                    break
            whole = file.tell() <= STDIN_BYTES
        yield Spooled(path, whole)
    finally:
        os.unlink(path)
