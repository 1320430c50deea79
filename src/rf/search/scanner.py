"""The scan of contents: which files match, and read in which way."""

import os
from io import BytesIO

from rf.core.failure import Unreadable
from rf.core.findings import EXACT, PLAIN, ReadAs, Unread
from rf.core.limits import BULKY_BYTES, READ_BYTES
from rf.core.request import Nul, Request
from rf.files.disk import READ
from rf.files.formats import compressed, encodings, table, unopened
from rf.files.formats.shapes import Format
from rf.files.walk.own_output import is_saved_answer
from rf.files.walk.walker import Folder, Visit
from rf.match.pattern import Pattern
from rf.search.definitions import Guesser
from rf.search.passes import DEFERRED, NOT_DECODED, THIRD_PARTY, UNREADABLE, Content, Outcome
from rf.search.reader import Reader
from rf.search.walking import Context, Deferred, Near, Scan

NOT_CHECKED_OUT = "NOT_CHECKED_OUT"
PIECE_BYTES = 120 * 1024  # stays in the processor's cache, and under the size at which malloc maps fresh pages
MAPPED_PATHS = 10  # rg maps files into memory if it is given no more than this, and no folder
QUICK_COST = 160  # a search that costs more goes to a worker, which can be killed
QUICK_BYTES = 4 * BULKY_BYTES  # for the prefilter alone, which takes a millisecond on that many
QUICK_PACKED_BYTES = BULKY_BYTES // 64


class Scanner(Scan):
    def __init__(self, request: Request, hint_literals: tuple[str, ...] = ()) -> None:
        super().__init__(request)
        self.query = query = request.query
        self.reader = Reader(request, hint_literals)
        self.matcher = self.reader.matcher
        self.guesser = Guesser(request) if query.defined_name else None
        self.keeps_near = bool(hint_literals)
        self.reads_raw = not query.encoding and not self.reader.held_back(READ_BYTES, False)
        self.told_by_name = table.TOLD_BY_NAME + (compressed.RG_SUFFIXES if query.unzip else ())
        self.takes_any_name = self.matcher.refusal("") is None
        # After a file that matched, the next likely does too, so a plain regex is tried on it before the prefilter.
        self.is_plain_regex, self.expects_match = isinstance(self.matcher, Pattern), False
        if self.matcher.cost(READ_BYTES) > QUICK_COST:
            self.batch = 16
        paths = request.scope.paths
        mapped = len(paths) <= MAPPED_PATHS and all(os.path.isfile(request.environment.path(path)) for path in paths)
        self.named_nul: Nul = "text" if mapped or query.nul == "text" else "split"

    def wants(self, folder: Folder, name: str) -> bool:
        return self.matcher.refusal(name) is None or name.endswith(table.ARCHIVE_SUFFIXES)

    def search(self, folder: Folder, names: list[str], handle: int | None, heavy: bool, context: Context) -> None:
        if not self.takes_any_name:
            names = self._wanted(folder, names, context)
        prefix = self.request.environment.path(folder.path or "./") if handle is None else ""
        # A short read is the whole file, except on the likes of /proc, whose folders have no size.
        sized = folder.depth > 0 and (handle is None or os.fstat(handle).st_size > 0)
        raw, by_name = sized and self.reads_raw, self.told_by_name
        passes, marks, open_, read, close = self.reader.passes, table.FIRST_TWO_BYTES, os.open, os.read, os.close
        # This loop is most of a search's time: for nearly every file, it is all that happens.
        for name in names:
            try:
                file = open_(prefix + name, READ, dir_fd=handle)
                try:
                    head = read(file, READ_BYTES)
                    if not raw or name.endswith(by_name):
                        self._examine(folder, name, file, head, heavy, context)
                    elif len(head) == READ_BYTES or 0 in head or head[:2] in marks:
                        if text := self._plain_text(file, head):
                            if self.expects_match or passes(text):
                                self._confirm(folder, name, text, heavy, context)
                        else:
                            self._sift(folder, name, file, head, heavy, context)
                    elif self.expects_match or passes(head):
                        self._confirm(folder, name, head, heavy, context)
                finally:
                    close(file)
            except OSError as error:
                context.found += self.walker.unreadable(folder, name, error)
            except Unreadable as error:
                context.found += self.walker.unreadable(folder, name, OSError(str(error)))

    def _wanted(self, folder: Folder, names: list[str], context: Context) -> list[str]:
        if not folder.depth and not self.wants(folder, names[0]):
            context.found.append(Unread(UNREADABLE, folder.path + names[0], self.matcher.refusal(names[0]) or ""))
        return [name for name in names if self.wants(folder, name)]

    def _plain_text(self, file: int, head: bytes) -> bytes:
        """All of a file, if that isn't much and has no mark and no NUL."""
        if 0 in head or head[:2] in table.FIRST_TWO_BYTES:
            return b""
        size = os.fstat(file).st_size
        if size > BULKY_BYTES or self.reader.held_back(size, False):
            return b""
        os.lseek(file, 0, os.SEEK_SET)
        text = os.read(file, size + 1)
        return text if len(text) == size and 0 not in text else b""

    def _confirm(self, folder: Folder, name: str, text: bytes, heavy: bool, context: Context) -> None:
        """For the whole of a plain file that passed the prefilter, or was spared it."""
        cost = self.matcher.cost(len(text))
        if cost > QUICK_COST and not heavy:
            context.tasks.append(Visit(folder, [name]).task(heavy=True))
            return
        context.check()
        context.effort += cost
        finders = self.matcher.finders(name)
        if finders[EXACT].find(text):
            outcome, self.expects_match = Outcome(PLAIN, finders[EXACT].nodes), self.is_plain_regex
        elif self.expects_match and not self.reader.passes(text):
            self.expects_match = False
            return
        elif not self.matcher.foreign and (not self.matcher.has_classes or text.isascii()):  # no decoding would help
            outcome, is_disguised = Outcome(), self.reader.prefilter.is_disguised
            for variant, finder in finders.items():
                if variant != EXACT and finder.find(text):
                    outcome.offer(ReadAs(variant.filters, variant), finder.nodes)
            outcome.disguised = is_disguised is not None and is_disguised(text)
        else:
            outcome = self.reader.examine(Content(BytesIO(text), name, len(text), True, self.query.nul, context.check))
        self._record(folder, name, text, outcome, context)

    def _sift(self, folder: Folder, name: str, file: int, head: bytes, heavy: bool, context: Context) -> None:
        """A long, binary or marked file is examined unless its raw bytes show that it can't match."""
        size = os.fstat(file).st_size if len(head) == READ_BYTES else len(head)
        if not self._may_go_by_raw_bytes(name, file, head, size):
            self._examine(folder, name, file, head, heavy, context)
        elif size > QUICK_BYTES and not heavy:
            context.tasks.append(Visit(folder, [name]).task(heavy=True))
        elif (cleared := self._first_piece_to_pass(file, head, size, heavy, context)) is not None:
            self._examine(folder, name, file, head, heavy, context, cleared)

    def _may_go_by_raw_bytes(self, name: str, file: int, head: bytes, size: int) -> bool:
        binary = 0 in head
        if not self.reader.prefilter.overlap or head.startswith(table.FIRST_BYTES):
            return False
        is_decoded = (binary and encodings.wide_of(head)) or _format_of(name, file, head)
        return not is_decoded and not self.reader.held_back(size, binary)

    def _first_piece_to_pass(self, file: int, head: bytes, size: int, heavy: bool, context: Context) -> int | None:
        """Where it starts."""
        context.effort += size // READ_BYTES
        overlap, binary = self.reader.prefilter.overlap, 0 in head
        data, start = head, 0
        while not (self.reader.passes_binary(data) if binary or 0 in data else self.reader.passes(data)):
            if start + len(data) >= size or len(data) <= overlap:
                return None
            if heavy:
                context.check()
            start = os.lseek(file, start + len(data) - overlap, os.SEEK_SET)
            data = os.read(file, PIECE_BYTES)
        return start

    def _examine(
        self, folder: Folder, name: str, file: int, head: bytes, heavy: bool, context: Context, cleared: int = 0
    ) -> None:
        size = os.fstat(file).st_size
        packed = _format_of(name, file, head)
        is_slow = size > (QUICK_PACKED_BYTES if packed else BULKY_BYTES) or self.matcher.cost(size) > QUICK_COST
        if packed and packed.is_slow and not heavy:  # last, so that if time runs out the other files have been read
            context.tasks.append(Visit(folder, [name]).task(heavy=True)._replace(late=True))
        elif is_slow and not heavy and not (folder.depth and self._ends_with_its_head(name, head, size)):
            context.tasks.append(Visit(folder, [name]).task(heavy=True))
        elif hidden_by := self.walker.hidden_by(folder, name):
            context.effort += self.matcher.cost(size)
            nul = self.query.nul if folder.depth else self.named_nul
            with open(file, "rb", closefd=False) as stream:
                visible = not hidden_by.filters
                content = Content(stream, name, size, visible, nul, context.check, hidden_by.third_party, cleared)
                outcome = self.reader.examine(content)
            if unopened.is_lfs_pointer(name, head):
                outcome.unread, outcome.cause = NOT_CHECKED_OUT, "Git LFS pointers"
            self._record(folder, name, head, outcome, context)

    def _ends_with_its_head(self, name: str, head: bytes, size: int) -> bool:
        """For a large binary that is held back: it is read only as rg reads it, to its first NUL."""
        if self.query.nul != "stop" or self.query.encoding or self.matcher.whole_file or 0 not in head:
            return False
        if not self.reader.held_back(size, True):
            return False
        return not table.container_of(name, head) and not encodings.wide_of(head)

    def _record(self, folder: Folder, name: str, head: bytes, outcome: Outcome, context: Context) -> None:
        read_as, path = outcome.read_as, folder.path + name
        # A phrase that spans lines may have been cut between two blocks, so only for a container, which is dear to
        # read again, is the reader's word taken on whether anything came near.
        no_exact_match = not read_as or read_as.variant.case
        if self.keeps_near and no_exact_match and (outcome.near or not table.container_of(name, head)):
            context.found.append(Near(folder, name, outcome.disguised))
        if not read_as and not outcome.unread:
            return
        hidden_by = self.walker.hidden_by(folder, name)
        if not hidden_by or (folder.depth and is_saved_answer(head, self.request.id)):
            return
        if read_as:
            hit = self.hit_at(folder, name, hidden_by, read_as, outcome.nodes)
            if self.guesser and not hidden_by.third_party:
                hit = self.guesser.with_guess(hit, head)
            context.found.append(hit)
        if outcome.unread in (DEFERRED, THIRD_PARTY):
            context.found.append(Deferred(folder, name, large=outcome.unread == DEFERRED))
        elif outcome.unread in (NOT_DECODED, NOT_CHECKED_OUT):
            if not hidden_by.third_party:
                named = not folder.depth
                context.found.append(
                    Unread(outcome.unread, path, outcome.cause, hidden_by, minor=not named, named=named)
                )
        elif outcome.unread:
            context.found.append(Unread(outcome.unread, path, outcome.cause, hidden_by))


def _format_of(name: str, file: int, head: bytes) -> Format | None:
    def tail(size: int) -> bytes:
        os.lseek(file, max(0, os.fstat(file).st_size - size), os.SEEK_SET)
        return os.read(file, size)

    container = table.container_of(name, head, tail if len(head) == READ_BYTES else None)
    return table.CONTAINERS[container] if container else None
