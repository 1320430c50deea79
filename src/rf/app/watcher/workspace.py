"""The workspace of a warm call: the same workers as the last call had, and only the files that could match."""

import os
from socket import socket

from rf.app.watcher import wire
from rf.app.watcher.folding import HAS_ESCAPES
from rf.app.watcher.needs import NOTHING, Need, all_of, any_of, need_of
from rf.core.limits import BULKY_BYTES
from rf.core.request import Limits, Query, Request, Scope
from rf.core.task import Task
from rf.files.disk import is_within
from rf.files.walk.walker import Known
from rf.match.regex.parse import parse
from rf.match.spellings import has_other_spellings
from rf.search.matchers import matcher_of
from rf.search.workers.pool import SMALL_EFFORT, WorkerPool
from rf.search.workspace import Workspace

# The fields under which the index holds. Any other must have its default, so that a new flag starts out cold.
UNDERSTOOD = {
    Query: "patterns kind language sisters fallback fixed case boundary multiline dotall crlf nul defined_name skip",
    Scope: "paths globs caseless_globs types max_depth no_ignore hidden skip confined_to type_changes"
    " glob_case_insensitive ignore_file_case_insensitive no_ignore_dot no_ignore_exclude no_ignore_files"
    " no_ignore_global no_ignore_parent no_ignore_vcs no_require_git",
    Limits: "max_filesize bulky max_commits",
}
OWN_FILES = ("/proc/", "/dev/fd/", "/dev/std")  # they mean something else in each process


class Declined(Exception):
    """The caller must search cold."""


def is_shared(path: str) -> bool:
    return not ("/" + os.path.normpath(path).lstrip("/")).startswith(OWN_FILES)


def _is_understood(request: Request) -> bool:
    for part in (request.query, request.scope, request.limits):
        understood = UNDERSTOOD[type(part)].split()
        if any(
            getattr(part, name) != default for name, default in part._field_defaults.items() if name not in understood
        ):
            return False
    return not request.query.may_stall and not 0 < request.limits.max_filesize < BULKY_BYTES


def _needs(request: Request, hint_literals: tuple[str, ...]) -> tuple[Need, Need]:
    """Of a text, and of a binary."""
    trees = matcher_of(request).trees()
    hints = [parse(each, "umi", within_line=False).tree for each in hint_literals]
    escaped = [all_of([HAS_ESCAPES, need_of(hint, lambda char: not has_other_spellings(char))]) for hint in hints]
    # A hint can see through more in a binary's UTF-16 than its signature does.
    in_binary = NOTHING if hints else any_of(need_of(tree, str.isascii) for tree in trees)
    return any_of([*map(need_of, trees + hints), *escaped]), in_binary


class WarmWorkspace(Workspace):
    has_index = True

    def __init__(self, request: Request, pool: WorkerPool, root: str, watcher: socket) -> None:
        """Raises Declined."""
        super().__init__(pool)
        self.watcher = watcher
        self.real: dict[str, str] = {}
        for path in request.scope.paths:
            place = request.environment.path(path)
            self.real[path] = os.path.realpath(place)
            if path == "-" or not is_shared(place) or not is_within(self.real[path], root):
                raise Declined
        if not _is_understood(request):
            raise Declined

    def __exit__(self, *failure: object) -> None:
        if any(failure):  # the workers may be in the middle of a task
            self.pool.stop()

    def files(self, request: Request, hint_literals: tuple[str, ...] = ()) -> list[Task]:
        tasks = super().files(request, hint_literals)
        paths = request.scope.paths
        if request.query.kind in ("name", "path") or not _is_understood(request) or not self.real.keys() >= set(paths):
            return tasks
        in_text, in_binary = _needs(request, hint_literals)
        if in_text == NOTHING:
            return tasks
        wire.send(self.watcher, ([self.real[path] for path in paths], in_text, in_binary, request.limits.max_filesize))
        try:
            matcher_of(request).prefilter(hint_literals)  # is compiled for the scan while the watcher looks
        finally:
            known = wire.receive(self.watcher)
        if known is None:
            raise Declined
        return [_narrowed(task, known[task.work.folder.root]) if task.work.names is None else task for task in tasks]


def _narrowed(task: Task, known: Known | None) -> Task:
    return task._replace(work=task.work._replace(known=known), effort=_effort_of(known))


def _effort_of(known: Known | None) -> int:
    """Its files, counted only as far as matters to the pool."""
    effort, pending = 0, [known]
    while pending and effort <= SMALL_EFFORT:
        if folder := pending.pop():
            effort += len(folder[0])
            pending += folder[1].values()
    return effort
