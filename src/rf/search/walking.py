"""The part of a scan that walks: it lists folders, and hands their files to `search`."""

import os
from typing import NamedTuple, TypeAlias

from rf.core.environment import prefix_of
from rf.core.findings import PLAIN, HiddenBy, Hit, Nodes, ReadAs, Unread
from rf.core.request import Request
from rf.core.task import Task
from rf.files.disk import HAS_FOLDER_HANDLES, open_path
from rf.files.sources.file import File
from rf.files.walk.walker import Folder, Known, VcsFolder, Visit, Walker
from rf.search import file_kinds
from rf.search.workers.pool import TaskContext


class Near(NamedTuple):
    """A file that passed the prefilter, and doesn't match as the caller wrote it."""

    folder: Folder
    name: str
    disguised: bool = False  # it holds a filler, or another spelling of one of the pattern's characters


class Deferred(NamedTuple):
    """A large binary or archive, or any archive in a third-party folder, to be read if nothing else matches."""

    folder: Folder
    name: str
    large: bool = True


Found: TypeAlias = Hit | Unread | VcsFolder | Near | Deferred
Context: TypeAlias = TaskContext[Found]


class Scan:
    batch = 100  # files in a task

    def __init__(self, request: Request) -> None:
        self.request = request
        self.walker = Walker(request, self.wants)
        self.prefixes = [prefix_of(path) for path in request.scope.paths]

    def hit_at(
        self, folder: Folder, name: str, hidden_by: HiddenBy, read_as: ReadAs = PLAIN, nodes: Nodes | None = None
    ) -> Hit:
        path = folder.path + name
        kind = file_kinds.kind_of(file_kinds.below(path, self.prefixes[folder.root]))
        return Hit(File(path), folder.root, hidden_by, read_as, nodes, "project", kind)

    def wants(self, folder: Folder, name: str) -> bool:
        """Whether the scan would look at a file of this name."""
        raise NotImplementedError

    def search(self, folder: Folder, names: list[str], handle: int | None, heavy: bool, context: Context) -> None:
        """`handle` is the open folder, where the system has such handles."""
        raise NotImplementedError

    def step(self, task: Task, context: Context) -> None:
        folder, names, known = task.work
        handle = None
        try:
            is_only_passed = known is not None and not known[0]
            if HAS_FOLDER_HANDLES and folder.depth and not is_only_passed:
                handle = open_path(self.request.environment.path(folder.path))
            if names is None:
                folder, names = self._list(folder, handle, known, context)
            if names:
                context.files += 0 if task.heavy else len(names)
                self.search(folder, names, handle, task.heavy, context)
        except OSError as error:
            context.found += self.walker.unreadable(folder, "", error)
        finally:
            if handle is not None:
                os.close(handle)

    def _list(
        self, folder: Folder, handle: int | None, known: Known | None, context: Context
    ) -> tuple[Folder, list[str]]:
        """Queues the folder's subfolders and all but the first batch of its files."""
        folder, names, subfolders, passed_over = self.walker.list_folder(folder, handle, known)
        context.found += passed_over
        for subfolder in subfolders:
            below = known and known[1][subfolder.path[len(folder.path) : -1]]
            context.tasks.append(Visit(subfolder, None, below).task())
        for at in range(self.batch, len(names), self.batch):
            context.tasks.append(Visit(folder, names[at : at + self.batch]).task())
        return folder, names[: self.batch]
