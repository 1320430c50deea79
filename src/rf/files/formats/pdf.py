"""The text of PDFs, a member for each page.

pdfium reads them in a process of its own (`pdf_process`), so that a file which hangs or crashes it costs only itself.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import orjson

from rf.core.failure import NotDecoded, TooLarge
from rf.core.limits import PDF_SECONDS, READ_BYTES
from rf.files.formats.shapes import Format, Part, in_memory

MARK = b"%PDF-"
LATE_MARK_BYTES = 1024  # viewers allow this many other bytes before it
PROGRAM = "rf.files.formats.pdf_process"

# To start one takes as long as to read dozens of pages. They go by process, since a fork must not use its parent's.
_idle: dict[int, "_Process"] = {}


def parts(file: IO[bytes], limit: int) -> Iterator[Part]:
    """Each page that has text, and then NotDecoded if there may be more than that."""
    size, seconds = 0, 0.0
    for reply in _replies(file):
        if "unread" in reply:
            raise NotDecoded(reply["unread"])
        text = reply["text"].encode()
        size, seconds = size + len(text), seconds + reply["seconds"]
        if limit and (size > limit or seconds > PDF_SECONDS):
            raise TooLarge
        if text:
            yield in_memory(f"page {reply['page']}", text)


def _has_late_mark(head: bytes) -> bool:
    return MARK in head[:LATE_MARK_BYTES]


FORMATS = (
    Format("PDF", "document", parts, (MARK,), has_members=True, is_slow=True),
    Format("late PDF", "document", parts, suffixes=(".pdf",), confirms=_has_late_mark, has_members=True, is_slow=True),
)


def _replies(file: IO[bytes]) -> Iterator[dict[str, Any]]:
    process = _idle.pop(os.getpid(), None)
    try:
        if process and not process.takes(file):  # it ends when it has been idle for a while
            process.stop()
            process = None
        if not process:
            process = _Process()
            if not process.takes(file):
                raise NotDecoded("a PDF, since pdfium didn't start")
        while (reply := process.reply()) and "page" in reply:
            yield reply
        if reply is None:
            raise NotDecoded("a PDF that takes too much time or memory, or is damaged")
        _idle[os.getpid()], process = process, None
    finally:
        if process:
            process.stop()
    if "unread" in reply:
        yield reply


class _Process:
    def __init__(self) -> None:
        import subprocess  # most searches meet no PDF

        path = [os.path.abspath(entry) for entry in sys.path if entry]
        code = f"import sys; sys.path[:] = {path!a}; import {PROGRAM} as program; program.main()"
        try:
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-c", code],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=os.path.dirname(__file__),
            )
        except OSError:
            raise NotDecoded("a PDF, since pdfium didn't start") from None
        assert self.child.stdin and self.child.stdout
        self.orders, self.replies = self.child.stdin, self.child.stdout

    def takes(self, file: IO[bytes]) -> bool:
        """Sends the file in pieces, each after a line with its size. An empty one ends it."""
        file.seek(0)
        with suppress(BrokenPipeError):
            while piece := file.read(READ_BYTES):
                self.orders.write(b"%d\n%s" % (len(piece), piece))
            self.orders.write(b"0\n")
            self.orders.flush()
        return self.reply() is not None

    def reply(self) -> dict[str, Any] | None:
        """None if the process has ended."""
        line = self.replies.readline()
        return dict(orjson.loads(line)) if line.endswith(b"\n") else None

    def stop(self) -> None:
        self.child.kill()
        self.child.wait()
        self.replies.close()
        with suppress(OSError):
            self.orders.close()
