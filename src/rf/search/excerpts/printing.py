"""Every line of some files in rg's format, a piece at a time, so that millions take no more memory than a few."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rf.core.environment import printed, slashed
from rf.core.failure import TooLarge, Unreadable
from rf.core.findings import Hit, Unread
from rf.core.limits import KIB
from rf.core.request import Request
from rf.core.task import Task
from rf.search.excerpts.excerpts import Excerpter, is_heavy
from rf.search.excerpts.printer import Printer, Text, between_files
from rf.search.passes import UNREADABLE, Content, read_blocks
from rf.search.pipeline import Search, plan_of
from rf.search.workers.pool import TaskContext

PIECE_BYTES = 256 * KIB
FILES_PER_TASK = 50


class Piece(NamedTuple):
    data: bytes
    masked: bool


def pieces(search: Search, request: Request, hits: list[Hit]) -> Iterator[Piece | Unread]:
    """In the order of the hits. Each file's lines begin with what rg puts between two files."""
    batches = [hits[at : at + FILES_PER_TASK] for at in range(0, len(hits), FILES_PER_TASK)]
    tasks = [Task(batch, heavy=any(is_heavy(request, hit) for hit in batch)) for batch in batches]
    return search.workspace.pool.stream(plan_of(PrintJob, request), tasks, search.progress) if tasks else iter(())


class PrintJob:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.excerpter = Excerpter(request)
        self.lines: Iterator[bytes | Unread] = iter(())
        self.masked = False

    def step(self, task: Task, context: TaskContext[Piece | Unread]) -> None:
        """A task without work goes on with the files of the one before."""
        self.context = context
        if task.work:
            self.lines = (line for hit in task.work for line in self._file(hit, lambda: self.context.check()))
        data = bytearray()
        try:
            for line in self.lines:
                if isinstance(line, Unread):
                    context.found.append(line)
                    continue
                data += line
                if len(data) >= PIECE_BYTES:
                    context.tasks.append(Task(None))
                    break
        finally:
            context.found.append(Piece(bytes(data), self.masked))

    def _file(self, hit: Hit, check: Callable[[], None]) -> Iterator[bytes | Unread]:
        request, excerpter, matcher = self.request, self.excerpter, self.excerpter.reader.matcher
        try:
            with hit.source.open(request.environment) as file:
                content = Content(file, hit.name, 0, True, request.query.nul, check)
                for part, how in excerpter.reader.matching_parts(content, hit.read_as):
                    finder = matcher.finders(part.member or hit.name)[how.variant]
                    mask, replacer = excerpter.masks.of(hit, part.member), excerpter.replacer(how.variant, finder)
                    printer = Printer(request, Text(self._path(hit, part.member), finder, mask, replacer, how.split))
                    yield between_files(request)
                    for block in read_blocks(matcher, part, how, check):
                        for line in printer.feed(block):
                            self.masked = self.masked or printer.masked
                            yield line
                        if printer.done:
                            break
        except (OSError, Unreadable, TooLarge) as error:
            yield Unread(UNREADABLE, hit.name, getattr(error, "strerror", None) or str(error) or "too large")

    def _path(self, hit: Hit, member: str | None) -> str:
        """As rg prints it, with the ./ that PATH was typed with."""
        typed = slashed(self.request.scope.paths[hit.root]) if self.request.layout.paths_given else ""
        lead = typed.removesuffix(printed(typed)) if hit.source.path else ""
        return ("./" if lead == "." else lead) + hit.name + (f"!{member}" if member else "")
