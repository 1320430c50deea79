"""The scan of stdin, which rg reads as it reads a file that was named."""

import os

from rf.core.failure import Unreadable
from rf.core.findings import Hit, Unread
from rf.core.limits import MIB, STDIN_BYTES
from rf.core.request import STDIN, Nul, Request, Spooled
from rf.core.task import Task
from rf.files.sources.stdin import Stdin
from rf.search.passes import UNREADABLE, Content
from rf.search.reader import Reader
from rf.search.unmatched import lacks_match
from rf.search.walking import Context


class StdinScanner:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.reader = Reader(request._replace(limits=request.limits._replace(bulky=True)))

    def step(self, task: Task, context: Context) -> None:
        spooled: Spooled = task.work
        source, query, root = Stdin(spooled.path), self.request.query, self.request.scope.paths.index(STDIN)
        nul: Nul = "text" if query.nul == "text" else "split"
        context.files += 1
        if not spooled.whole:
            context.found.append(Unread(UNREADABLE, source.name, f"only its first {STDIN_BYTES // MIB} MiB were read"))
        with source.open(self.request.environment) as file:
            if query.without_match:
                try:
                    if lacks_match(self.reader.matcher, file, source.name, nul, context.check):
                        context.found.append(Hit(source, root))
                except Unreadable as error:
                    context.found.append(Unread(UNREADABLE, source.name, str(error)))
                return
            size = os.fstat(file.fileno()).st_size
            outcome = self.reader.examine(Content(file, source.name, size, True, nul, context.check))
        if outcome.read_as:
            context.found.append(Hit(source, root, read_as=outcome.read_as))
        if outcome.unread:
            context.found.append(Unread(outcome.unread, source.name, outcome.cause))
