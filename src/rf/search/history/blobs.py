"""Scans versions of files as git streams them."""

from typing import IO, NamedTuple

from rf.core.findings import ReadAs
from rf.core.request import Request
from rf.core.task import Task
from rf.files.git.repository import Repository
from rf.search.passes import LARGE, Content
from rf.search.reader import Reader
from rf.search.workers.pool import TaskContext

ERROR = "GIT_HISTORY_ERROR"


class BlobKey(NamedTuple):
    """A blob, with the part of its name on which its reading depends."""

    blob: str
    suffix: str


class Verdict(NamedTuple):
    key: BlobKey
    read_as: ReadAs | None
    unread: str | None = None  # a warning's code
    cause: str = ""


class BlobScanner:
    def __init__(self, request: Request, repository: Repository) -> None:
        self.repository = repository
        self.reader = Reader(request)

    def step(self, task: Task, context: TaskContext[Verdict]) -> None:
        keys: list[BlobKey] = task.work
        done = 0
        try:
            for size, file in self.repository.blobs([each.blob for each in keys], self.reader.limits.max_filesize):
                context.check()
                context.found += self._verdict(keys[done], size, file, context)
                done += 1
        except OSError as error:  # git stops at a damaged object, so go on after it
            context.found += [Verdict(each, None, ERROR, str(error)) for each in keys[done : done + 1]]
            if rest := keys[done + 1 :]:
                context.tasks.append(Task(rest, heavy=True))
        context.files += done

    def _verdict(self, key: BlobKey, size: int, file: IO[bytes] | None, context: TaskContext[Verdict]) -> list[Verdict]:
        if file is None:
            return [Verdict(key, None, ERROR, "an object is missing") if size < 0 else Verdict(key, None, LARGE)]
        if not key.suffix and self.reader.rules_out(file, size):
            return []
        outcome = self.reader.examine(Content(file, key.suffix, size, False, self.reader.query.nul, context.check))
        if not outcome.read_as and not outcome.unread:
            return []
        return [Verdict(key, outcome.read_as, outcome.unread, outcome.cause)]
