"""The first pass of `content`: which files match, and in which reading."""

import os
from io import BytesIO
from typing import NamedTuple

from rf.contract.limits import BULKY_BYTES, READ_BYTES
from rf.matchers.pattern import Query
from rf.model.findings import Hit
from rf.readings import encodings, streams
from rf.readings.reader import DEFERRED, MARKS, PLAIN, Content, Limits, Outcome, Reader
from rf.system.disk import READ
from rf.workers.pool import Shift
from rf.workspace.own_output import OwnOutput
from rf.workspace.scope import Scope
from rf.workspace.walk import Folder, Gap, Visit, Walker

SIEVE_BYTES = 120 * 1024  # stays in the processor's cache, and under the size at which malloc maps fresh pages
MAPPED_PATHS = 10  # rg maps files into memory if it is given no more than this, and no folder


class Near(NamedTuple):
    """A file that passed the sieve, and doesn't match as the caller wrote it."""

    folder: Folder
    name: str


class Deferred(NamedTuple):
    """A large binary or archive, to be read if nothing else matches."""

    folder: Folder
    name: str


class Scanner(Walker):
    def __init__(self, scope: Scope, own: OwnOutput, query: Query, limits: Limits, lures: tuple[str, ...] = ()) -> None:
        super().__init__(scope, own)
        self.query = query
        self.reader = Reader(query, limits, lures)
        self.exact, self.sieve, self.passes = self.reader.pattern.exact, self.reader.sieve, self.reader.passes
        self.keeps_near = bool(lures)
        mapped = len(scope.paths) <= MAPPED_PATHS and all(map(os.path.isfile, scope.paths))
        self.named_nul = "-a" if mapped else query.nul or "--binary"

    def search(self, visit: Visit, handle: int | None, heavy: bool, shift: Shift) -> None:
        folder, names = visit.folder, visit.names or []
        prefix = folder.path if handle is None else ""
        # A short read is the whole file, except on the likes of /proc, whose folders have no size.
        sized = folder.depth > 0 and (handle is None or os.fstat(handle).st_size > 0)
        raw = sized and not self.query.encoding and not self.reader.held_back(READ_BYTES, False)
        archives = streams.RG_ARCHIVES if self.query.unzip else ()
        passes, open_, read, close = self.passes, os.open, os.read, os.close
        # This loop is most of a search's time: for nearly every file, it is all that happens.
        for name in names:
            try:
                file = open_(prefix + name, READ, dir_fd=handle)
                try:
                    head = read(file, READ_BYTES)
                    if not raw or (archives and name.endswith(archives)):
                        self._examine(folder, name, file, head, heavy, shift)
                    elif len(head) == READ_BYTES or 0 in head or head.startswith(MARKS):
                        self._sift(folder, name, file, head, heavy, shift)
                    elif passes(head):
                        self._confirm(folder, name, head, shift)
                finally:
                    close(file)
            except OSError as error:
                self.unreadable(folder, name, error, shift)

    def _confirm(self, folder: Folder, name: str, text: bytes, shift: Shift) -> None:
        """For a small plain file that passed the sieve."""
        shift.check()
        if self.exact.find(text):
            outcome = Outcome()
            outcome.reading = PLAIN
        else:
            outcome = self.reader.examine(Content(BytesIO(text), name, len(text), True, self.query.nul), shift.check)
        self._record(folder, name, text, outcome, shift)

    def _sift(self, folder: Folder, name: str, file: int, head: bytes, heavy: bool, shift: Shift) -> None:
        """For a long, binary or marked file: rules it out by its raw bytes, where they can tell."""
        overlap, binary = self.sieve.overlap, 0 in head
        if overlap and not head.startswith(MARKS) and not (binary and encodings.utf16_of(head)):
            size = os.fstat(file).st_size if len(head) == READ_BYTES else len(head)
            if size > BULKY_BYTES and not heavy:
                shift.tasks.append(Visit(folder, [name]).task(heavy=True))
                return
            if not self.reader.held_back(size, binary):
                passes, data, at = self.sieve.passes if binary else self.passes, head, len(head)
                while not passes(data):
                    if at >= size or len(data) <= overlap:
                        return
                    if heavy:
                        shift.check()
                    at = os.lseek(file, at - overlap, os.SEEK_SET)
                    data = os.read(file, SIEVE_BYTES)
                    at += len(data)
        self._examine(folder, name, file, head, heavy, shift)

    def _examine(self, folder: Folder, name: str, file: int, head: bytes, heavy: bool, shift: Shift) -> None:
        size = os.fstat(file).st_size
        if not heavy and size > (BULKY_BYTES // 64 if streams.archive_of(name, head) else BULKY_BYTES):
            shift.tasks.append(Visit(folder, [name]).task(heavy=True))
        elif veil := self.veil(folder, name):
            with open(file, "rb", closefd=False) as stream:
                nul = self.query.nul if folder.depth else self.named_nul
                outcome = self.reader.examine(Content(stream, name, size, not veil.filters, nul), shift.check)
            self._record(folder, name, head, outcome, shift)

    def _record(self, folder: Folder, name: str, head: bytes, outcome: Outcome, shift: Shift) -> None:
        reading, path = outcome.reading, folder.path + name
        # A phrase that spans lines may have been cut between two blocks, so only for an archive, which is dear to
        # read again, is the reader's word taken on whether anything came near.
        near = self.keeps_near and (outcome.near or not streams.archive_of(name, head))
        if near and (not reading or reading.variant.case):
            shift.found.append(Near(folder, name))
        if not reading and not outcome.gap:
            return
        veil = self.veil(folder, name)
        if not veil or (folder.depth and self.own.is_saved_answer(head)):
            return
        if reading:
            shift.found.append(Hit(path, folder.root, veil, reading))
        if outcome.gap == DEFERRED:
            shift.found.append(Deferred(folder, name))
        elif outcome.gap:
            shift.found.append(Gap(outcome.gap, path, outcome.cause, veil))
