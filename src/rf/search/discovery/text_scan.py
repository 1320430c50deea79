"""A scan that reads whole text files, and leaves out the folders that aren't the project's own."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from rf.core.findings import Hit, Owner, Unread
from rf.core.limits import BULKY_BYTES, READ_BYTES
from rf.core.request import NO_LIMIT, Request
from rf.core.task import Task
from rf.files.disk import READ
from rf.files.formats import encodings
from rf.files.sources.file import File
from rf.files.walk.own_output import is_saved_answer
from rf.files.walk.third_party import lies_in_tool_folder
from rf.files.walk.walker import Folder, Visit, root_folder, starts
from rf.search import file_kinds, owners, texts
from rf.search.passes import LARGE
from rf.search.pipeline import Search, special_files
from rf.search.walking import Scan
from rf.search.workers.jobs import TaskContext

Context: TypeAlias = TaskContext[Any]
# These are a third party's even where no rule ignores them, as in a project without git.
INSTALLED = frozenset(("node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__"))
EFFORT_BYTES = 8 * 1024  # going through this many takes as long as ruling a file out of a search


class Reach(IntEnum):
    """How far a scan goes. Each takes in those before it."""

    PROJECT = 0
    IGNORED = 1  # such as dist/
    DEPENDENCIES = 2


class Extent(NamedTuple):
    reach: Reach
    tracked: frozenset[str] = frozenset()  # files in ignored folders that are the project's, and their folders


class PassedOver(NamedTuple):
    """An ignored folder, in which git may still track some files."""

    folder: Folder


class TextScan(Scan):
    def __init__(self, request: Request, extent: Extent) -> None:
        super().__init__(request)
        self.tracked = extent.tracked
        paths = request.scope.paths
        self.reach = [extent.reach] * len(paths)
        self.covered = set[int]()  # the PATHs in which a rule from above ignores any name, as `*` does
        for root, path in enumerate(paths):
            hidden_by = self.walker.hidden_by(root_folder(request.environment, path, root), "any name")
            if hidden_by and hidden_by.rule:
                self.covered.add(root)
                self.reach[root] = max(extent.reach, Reach.IGNORED)
            if path != "." and lies_in_tool_folder(request.environment, path):  # whoever names one wants all of it
                self.reach[root] = Reach.DEPENDENCIES

    def take(self, hit: Hit, text: bytes, context: Context) -> None:
        raise NotImplementedError

    def puts_off(self, folder: Folder, name: str, size: int) -> bool:
        """Whether to leave a file for a scan that reaches further."""
        return False

    def below(self, hit: Hit) -> str:
        return file_kinds.below(hit.name, self.prefixes[hit.root])

    def is_serving(self, hit: Hit, text: bytes) -> bool:
        """A file that is ignored, where the source isn't, was likely made from the source."""
        is_made = hit.hidden_by.rule and not self.tracked and hit.root not in self.covered
        return bool(is_made or hit.hidden_by.dot) or file_kinds.is_serving(self.below(hit), text)

    def enters(self, folder: Folder) -> bool:
        return self._reach_of(folder) <= self.reach[folder.root] or folder.path in self.tracked

    def _reach_of(self, folder: Folder) -> Reach:
        hidden_by, names = folder.hidden_by, folder.path[len(self.prefixes[folder.root]) :].split("/")
        is_installed = hidden_by.tool_folder or not INSTALLED.isdisjoint(names)
        if hidden_by.worktree or (is_installed and not self.request.scope.no_ignore):
            return Reach.DEPENDENCIES
        return Reach.IGNORED if hidden_by.rule else Reach.PROJECT

    def step(self, task: Task, context: Context) -> None:
        folder = task.work.folder
        if self.enters(folder):
            super().step(task, context)
        elif folder.hidden_by.rule and not folder.hidden_by.worktree and not self.tracked:
            context.found.append(PassedOver(folder))

    def search(self, folder: Folder, names: list[str], handle: int | None, heavy: bool, context: Context) -> None:
        if not self.enters(folder):  # only its listing shows that a tool has marked it
            return
        if folder.path in self.tracked:
            names = [name for name in names if folder.path + name in self.tracked]
        for name in names:
            if self.wants(folder, name) and (hidden_by := self.walker.hidden_by(folder, name)):
                context.check()
                owner: Owner = "third party" if hidden_by.third_party and not self.tracked else "project"
                hit = Hit(File(folder.path + name), folder.root, hidden_by, owner=owner)
                try:
                    with _opened(self.request.environment.path(hit.name) if handle is None else name, handle) as file:
                        self._read(hit, file, folder, name, heavy, context)
                except OSError as error:
                    context.found += self.walker.unreadable(folder, name, error)

    def _read(self, hit: Hit, file: int, folder: Folder, name: str, heavy: bool, context: Context) -> None:
        text = os.read(file, READ_BYTES)
        size = os.fstat(file).st_size if len(text) == READ_BYTES else len(text)
        is_wide = encodings.wide_of(text) is not None
        if 0 in text and not is_wide:
            if not folder.depth:
                context.found.append(Unread("NOT_DECODED", hit.name, "no plain text", named=True))
        elif size > (self.request.limits.max_filesize or NO_LIMIT):
            context.found.append(Unread(LARGE, hit.name, "", hit.hidden_by))
        elif self.puts_off(folder, name, size):
            return
        elif size > BULKY_BYTES and not heavy:
            context.tasks.append(Visit(folder, [name]).task(heavy=True))
        elif not is_saved_answer(text, self.request.id):
            if is_wide:
                text = texts.whole(self.request, hit, most=NO_LIMIT) or b""
            elif size > len(text):
                text += os.read(file, size - len(text))
            context.effort += size // EFFORT_BYTES
            self.take(hit, text.removeprefix(encodings.UTF8_MARK), context)


@contextmanager
def _opened(path: str, folder: int | None) -> Iterator[int]:
    file = os.open(path, READ, dir_fd=folder)
    try:
        yield file
    finally:
        os.close(file)


def scan(search: Search, job: Callable[..., TextScan], reach: Reach, *more: object) -> list[Any]:
    """All that the job finds. It reads every file, so a watcher's index has nothing to rule out."""
    request = search.request
    found = search.run_job(job, request, starts(request), Extent(reach), *more)
    passed_over = [each.folder for each in found if type(each) is PassedOver]
    tracked = frozenset(path for file in _tracked_in(search, passed_over) for path in _with_its_folders(file))
    if tasks := [Visit(folder).task() for folder in passed_over if folder.path in tracked]:
        found += search.run_job(job, request, tasks, Extent(reach, tracked), *more)
    return found + special_files(request)


def _tracked_in(search: Search, folders: list[Folder]) -> set[str]:
    """A rule such as `lib/` or `build/` often covers some of the project's own source too."""
    stand_ins = [Hit(File(folder.path), folder.root, folder.hidden_by) for folder in folders]
    return owners.tracked_names(search.request, stand_ins, search.progress)


def _with_its_folders(path: str) -> list[str]:
    return [*accumulate(name + "/" for name in path.split("/")[:-1]), path]
