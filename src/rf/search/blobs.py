"""Scans versions of files as git streams them."""

from typing import IO, NamedTuple

from rf.git import repository as git
from rf.matchers.pattern import Query
from rf.readings.reader import LARGE, Content, Limits, Reader, Reading
from rf.workers.pool import Shift, Task

ERROR = "GIT_HISTORY_ERROR"


class Version(NamedTuple):
    """A blob, with the part of its name on which its reading depends."""

    blob: str
    suffix: str


class Verdict(NamedTuple):
    version: Version
    reading: Reading | None
    gap: str | None = None
    cause: str = ""


class BlobScanner:
    def __init__(self, top: str, query: Query, limits: Limits) -> None:
        self.top = top
        self.reader = Reader(query, limits)

    def step(self, task: Task, shift: Shift) -> None:
        versions: list[Version] = task.work
        done = 0
        try:
            for size, file in git.blobs(self.top, [each.blob for each in versions], self.reader.limits.max_filesize):
                shift.check()
                shift.found += self._verdict(versions[done], size, file, shift)
                done += 1
        except OSError as error:  # git stops at a damaged object, so go on after it
            shift.found += [Verdict(each, None, ERROR, str(error)) for each in versions[done : done + 1]]
            shift.tasks += [Task(versions[done + 1 :], heavy=True)] * (done + 1 < len(versions))
        shift.files += done

    def _verdict(self, version: Version, size: int, file: IO[bytes] | None, shift: Shift) -> list[Verdict]:
        if file is None:
            return [
                Verdict(version, None, ERROR, "an object is missing") if size < 0 else Verdict(version, None, LARGE)
            ]
        if not version.suffix and self.reader.rules_out(file, size):
            return []
        outcome = self.reader.examine(Content(file, version.suffix, size, False, self.reader.query.nul), shift.check)
        return [Verdict(version, outcome.reading, outcome.gap, outcome.cause)] if outcome.reading or outcome.gap else []
