"""The one walk that every search verb shares: which files there are, and what veils each."""

import os
import stat
from typing import NamedTuple

from rf.contract.limits import READ_BYTES, VCS_FOLDERS
from rf.git import checkout
from rf.system.disk import HAS_FOLDER_HANDLES, identity_of, is_junction, is_within, open_file, open_path
from rf.workers.pool import Shift, Task
from rf.workspace import ignore
from rf.workspace.ignore import InForce
from rf.workspace.own_output import OwnOutput
from rf.workspace.scope import CLEAR, Judge, Scope, Veil


class Folder(NamedTuple):
    path: str  # as rg prints it, with its last slash; empty for the caller's folder
    root: int  # which PATH it was reached through
    depth: int  # of its entries; 0 for the stand-in folder of a file that was named as PATH
    in_force: InForce = InForce()
    veil: Veil = CLEAR
    ancestors: tuple[tuple[int, int], ...] = ()  # under -L, to notice a loop


class Visit(NamedTuple):
    """Some files of a folder, or without `names` the folder to list."""

    folder: Folder
    names: list[str] | None = None

    def task(self, heavy: bool = False) -> Task:
        return Task(self, late=self.folder.veil.rule is not None, heavy=heavy)


class Gap(NamedTuple):
    """Something that was not searched."""

    code: str
    path: str
    cause: str = ""
    veil: Veil = CLEAR


class VcsFolder(NamedTuple):
    """A folder such as .hg was passed over, so commands must stay out of it too."""

    name: str


def printed(path: str) -> str:
    """A PATH as it begins the paths below it."""
    path = ignore.slashed(path)
    while path.startswith("./"):
        path = path[2:].lstrip("/")
    return "" if path == "." else path


def prefix_of(path: str) -> str:
    """For a PATH that is a folder: as `printed`, with its last slash."""
    prefix = printed(path)
    return prefix + "/" * (prefix != "" and not prefix.endswith("/"))


def root_folder(path: str, root: int) -> Folder:
    prefix = prefix_of(path)
    return Folder(prefix, root, 1, ignore.above(prefix))


def starts(scope: Scope, chosen: frozenset[str]) -> list[Task]:
    tasks = []
    for root, path in enumerate(scope.paths):
        if path not in chosen:
            continue
        if not os.path.isdir(path):
            folder, slash, name = printed(path).rpartition("/")
            tasks.append(Visit(Folder(folder + slash, root, 0), [name]).task())
        elif scope.max_depth != 0:
            tasks.append(Visit(root_folder(path, root)).task())
    return tasks[::-1]


class Walker:
    """Lists folders and hands their files to `search`, which each verb supplies."""

    batch = 100

    def __init__(self, scope: Scope, own: OwnOutput) -> None:
        self.scope = scope
        self.own = own
        self.judge = Judge(scope)

    def search(self, visit: Visit, handle: int | None, heavy: bool, shift: Shift) -> None:
        """Searches `visit.names`. `handle` is their open folder, where the system has such handles."""
        raise NotImplementedError

    def wants(self, folder: Folder, name: str) -> bool:
        """Whether the verb would look at a file of this name."""
        return True

    def veil(self, folder: Folder, name: str) -> Veil | None:
        """A file's veil, or None if it can be no row. Judging costs, so ask only once the file matters."""
        path = folder.path + name
        if self.own.is_stdout(path):
            return None
        return self.judge.veil(folder.veil, folder.in_force, path, name, False) if folder.depth else CLEAR

    def unreadable(self, folder: Folder, name: str, error: OSError, shift: Shift) -> None:
        gone = isinstance(error, FileNotFoundError | NotADirectoryError)
        if not gone and (not name or self.veil(folder, name)):
            shift.found.append(Gap("UNREADABLE", (folder.path + name).rstrip("/") or ".", error.strerror or str(error)))

    def step(self, task: Task, shift: Shift) -> None:
        visit: Visit = task.work
        handle = None
        try:
            if HAS_FOLDER_HANDLES and visit.folder.depth:
                handle = open_path(visit.folder.path or ".")
            if visit.names is None:
                visit = self._list(visit.folder, handle, shift)
            if visit.names:
                shift.files += 0 if task.heavy else len(visit.names)
                self.search(visit, handle, task.heavy, shift)
        except OSError as error:
            self.unreadable(visit.folder, "", error, shift)
        finally:
            if handle is not None:
                os.close(handle)

    def _list(self, folder: Folder, handle: int | None, shift: Shift) -> Visit:
        """Queues the folder's subfolders and all but the first batch of its files."""
        where = (folder.path or ".") if handle is None else handle
        if self.scope.follow:
            identity = identity_of(os.stat(where))
            if identity in folder.ancestors:  # a loop: all that is below was reached by a shorter path
                return Visit(folder)
            folder = folder._replace(ancestors=(*folder.ancestors, identity))
        names: list[str] = []
        others: list[os.DirEntry[str]] = []
        with os.scandir(where) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    names.append(entry.name)
                else:
                    others.append(entry)
        if notable := ignore.NOTABLE.intersection(names + [entry.name for entry in others] if others else names):
            folder = folder._replace(in_force=ignore.entering(folder.in_force, folder.path, notable, len(folder.path)))
        self._note_checkout(folder, not names and not others, shift)
        for entry in others:
            if entry.is_dir(follow_symlinks=False) and not is_junction(entry):
                if inner := self._inner(folder, entry.name):
                    shift.tasks.append(Visit(inner).task())
                elif entry.name in VCS_FOLDERS:
                    shift.found.append(VcsFolder(entry.name))
            elif (entry.is_symlink() or is_junction(entry)) and self._follow(folder, entry, shift):
                names.append(entry.name)
        if self.judge.narrows:
            names = [name for name in names if self.judge.has_file(folder.path + name, name)]
        if self.scope.skip.intersection(("ignore", "hidden")):
            names = [name for name in names if self.veil(folder, name)]
        for at in range(self.batch, len(names), self.batch):
            shift.tasks.append(Visit(folder, names[at : at + self.batch]).task())
        return Visit(folder, names[: self.batch])

    def _inner(self, folder: Folder, name: str) -> Folder | None:
        if name in VCS_FOLDERS or folder.depth == self.scope.max_depth:
            return None
        path = folder.path + name
        veil = self.judge.veil(folder.veil, folder.in_force, path, name, True)
        return veil and Folder(path + "/", folder.root, folder.depth + 1, folder.in_force, veil, folder.ancestors)

    def _follow(self, folder: Folder, link: os.DirEntry[str], shift: Shift) -> bool:
        """Deals with a link, and says whether to search it as a file."""
        if folder.veil.rule and not self.scope.follow:
            return False
        try:
            mode = link.stat().st_mode
        except PermissionError as error:
            if self.scope.follow:
                self.unreadable(folder, link.name, error, shift)
            return False
        except OSError:  # it leads nowhere
            return False
        inner = self._inner(folder, link.name) if stat.S_ISDIR(mode) else None
        if not inner and not stat.S_ISREG(mode):
            return False
        path = folder.path + link.name
        target = os.path.realpath(path)
        fenced = self.scope.fence is not None and not is_within(target, self.scope.fence)
        if self.scope.follow and not fenced:
            if inner:
                shift.tasks.append(Visit(inner).task())
            return not inner
        veil = inner.veil if inner else self.veil(folder, link.name)
        if (
            veil
            and not veil.rule
            and not any(is_within(target, os.path.realpath(root)) for root in self.scope.paths)
            and (inner or (self.wants(folder, link.name) and (fenced or _is_text(path))))
        ):
            shift.found.append(Gap("SYMLINK_SKIPPED", path, "the root" * fenced, veil))
        return False

    def _note_checkout(self, folder: Folder, empty: bool, shift: Shift) -> None:
        repository = folder.in_force.repository
        if repository is None or folder.veil.rule:
            return
        if empty and checkout.is_submodule(repository, folder.path):
            shift.found.append(Gap("NOT_CHECKED_OUT", folder.path.rstrip("/") or ".", "an empty submodule"))
        elif (folder.depth == 1 or repository == folder.path) and checkout.is_sparse(repository, folder.path):
            shift.found.append(Gap("NOT_CHECKED_OUT", folder.path.rstrip("/") or ".", "a sparse checkout"))


def _is_text(path: str) -> bool:
    from rf.readings.encodings import utf16_of

    try:
        with open_file(path) as file:
            head = file.read(READ_BYTES)
    except OSError:
        return True
    return 0 not in head or utf16_of(head) is not None
