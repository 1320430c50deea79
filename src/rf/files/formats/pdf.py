"""The text of PDFs, a member for each page.

pdfium reads them in a process of its own (`pdf_process`), so that a file which hangs or crashes it costs only itself.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

import orjson

from rf.core.failure import NotDecoded, TooLarge
from rf.core.limits import MIB, PDF_SECONDS, READ_BYTES
from rf.files.formats.shapes import Format, Part, in_memory

MARK = b"%PDF-"
LATE_MARK_BYTES = 1024  # viewers allow this many other bytes before it
PROGRAM = "rf.files.formats.pdf_process"
REMEMBERED_CHARS = 16 * MIB
REPLY_CHARS = 300  # what a reply costs besides its text

Reply = dict[str, Any]


class _Known(NamedTuple):
    chars: int
    replies: list[Reply]


# A file is read again for a page's lines, and by a watcher's workers for each search. These go by its digest.
_known: dict[bytes, _Known] = {}
# To start one takes as long as to read dozens of pages. They go by process, since a fork must not use its parent's.
_idle: dict[int, "_Process"] = {}


def parts(file: IO[bytes], limit: int) -> Iterator[Part]:
    """Each page that has text, and then NotDecoded if there may be more than that."""
    size, seconds = 0, 0.0
    for reply in _remembered(file):
        if "unread" in reply:
            raise NotDecoded(reply["unread"])
        if "page" not in reply:
            return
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


def _remembered(file: IO[bytes]) -> Iterator[Reply]:
    """Only what pdfium finished is kept, since another time it may finish the rest."""
    file.seek(0)
    digest = hashlib.sha256()
    while piece := file.read(READ_BYTES):
        digest.update(piece)
    if known := _known.get(digest.digest()):
        yield from known.replies
        return
    replies = []
    for reply in _replies(file):
        replies.append(reply)
        if "page" in reply:
            yield reply
    chars = sum(len(reply.get("text", "")) + REPLY_CHARS for reply in replies)
    if chars + sum(each.chars for each in list(_known.values())) > REMEMBERED_CHARS:
        _known.clear()
    if chars <= REMEMBERED_CHARS:
        _known[digest.digest()] = _Known(chars, replies)
    yield replies[-1]


def _replies(file: IO[bytes]) -> Iterator[Reply]:
    """One for each page, and a last that says what is unread."""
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

    def reply(self) -> Reply | None:
        """None if the process has ended."""
        line = self.replies.readline()
        return dict(orjson.loads(line)) if line.endswith(b"\n") else None

    def stop(self) -> None:
        self.child.kill()
        self.child.wait()
        self.replies.close()
        with suppress(OSError):
            self.orders.close()
