"""The scan for --files-without-match: the files that rg reads to their end, and finds nothing in."""

import os
from collections.abc import Callable
from typing import IO

from rf.core.failure import TooLarge, Unreadable
from rf.core.findings import EXACT, ReadAs, Unread
from rf.core.limits import BULKY_BYTES, READ_BYTES
from rf.core.request import Nul, Request
from rf.files.formats import table
from rf.files.sources.file import File
from rf.files.walk.walker import Folder, Visit
from rf.match.matcher import Matcher
from rf.search.matchers import matcher_of
from rf.search.passes import LARGE, UNREADABLE, find_in, read_blocks
from rf.search.walking import Context, Scan


def lacks_match(matcher: Matcher, file: IO[bytes], name: str, nul: Nul, check: Callable[[], None]) -> bool:
    """False too of a file that rg leaves at a NUL. Raises Unreadable."""
    container = table.container_of(name, file.read(READ_BYTES)) if matcher.query.unzip else None
    if not table.rg_unpacks(name, container):
        container = None
    finder, part = matcher.finders(name)[EXACT], next(table.parts_of(file, container, 0))
    for block in read_blocks(matcher, part, ReadAs(container=container), check):
        if block.binary and nul == "stop":
            return False
        splits = block.binary and nul == "split" and not matcher.whole_file
        if find_in(finder, block, block.data.replace(b"\0", b"\n") if splits else block.data):
            return False
    return True


class UnmatchedScanner(Scan):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.matcher = matcher_of(request)

    def wants(self, folder: Folder, name: str) -> bool:
        return self.matcher.refusal(name) is None

    def search(self, folder: Folder, names: list[str], handle: int | None, heavy: bool, context: Context) -> None:
        for name in names:
            try:
                if self.wants(folder, name):
                    self._search_file(folder, name, heavy, context)
            except OSError as error:
                context.found += self.walker.unreadable(folder, name, error)

    def _search_file(self, folder: Folder, name: str, heavy: bool, context: Context) -> None:
        hidden_by, source, query = self.walker.hidden_by(folder, name), File(folder.path + name), self.request.query
        if not hidden_by:
            return
        with source.open(self.request.environment) as file:
            size = os.fstat(file.fileno()).st_size
            if not heavy and (size > BULKY_BYTES or query.unzip or self.matcher.cost(size)):
                context.tasks.append(Visit(folder, [name]).task(heavy=True))
                return
            try:
                if hidden_by.filters and 0 < self.request.limits.max_filesize < size:
                    raise TooLarge
                nul = "text" if query.nul == "stop" and not folder.depth else query.nul  # rg reads a named file on
                if lacks_match(self.matcher, file, name, nul, context.check):
                    context.found.append(self.hit_at(folder, name, hidden_by))
            except TooLarge:
                context.found.append(Unread(LARGE, source.name, "", hidden_by))
            except Unreadable as error:
                context.found.append(Unread(UNREADABLE, source.name, str(error), hidden_by))
