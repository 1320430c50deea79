"""The one walk that every search verb shares: which files there are, and what hides each."""

import os
import stat
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from rf.core.environment import Environment, prefix_of, printed
from rf.core.findings import NOT_HIDDEN, HiddenBy, Unread
from rf.core.limits import READ_BYTES, VCS_FOLDERS
from rf.core.request import STDIN, Request
from rf.core.task import Task
from rf.files.disk import identity_of, is_junction, is_within, open_file
from rf.files.formats.encodings import wide_of
from rf.files.git import checkout
from rf.files.walk import ignore, third_party
from rf.files.walk.filter import PathFilter
from rf.files.walk.ignore import InForce
from rf.files.walk.own_output import is_stdout

NOTABLE = ignore.NOTABLE | third_party.TOOL_MARKS


class Folder(NamedTuple):
    path: str  # as rg prints it, with its last slash; empty for the caller's folder
    root: int  # which PATH it was reached through
    depth: int  # of its entries; 0 for the stand-in folder of a file that was named as PATH
    in_force: InForce = InForce()
    hidden_by: HiddenBy = NOT_HIDDEN
    ancestors: tuple[tuple[int, int], ...] = ()  # under -L, to notice a loop


# A folder less all that an index has ruled out: its files, its folders and its links. A folder's None is "list it".
Known = tuple[list[str], dict[str, "Known | None"], list[str]]


class KnownEntry(NamedTuple):
    """Stands in for the os.DirEntry of a folder or a link."""

    name: str
    path: str = ""  # of a link

    def is_dir(self, follow_symlinks: bool) -> bool:
        return not self.path

    def is_symlink(self) -> bool:
        return bool(self.path)

    def stat(self) -> os.stat_result:
        return os.stat(self.path)


class Visit(NamedTuple):
    """Some files of a folder, or without `names` the folder to list."""

    folder: Folder
    names: list[str] | None = None
    known: Known | None = None  # what to take for its listing

    def task(self, heavy: bool = False) -> Task:
        return Task(self, self.folder.hidden_by.rule is not None, heavy)


class VcsFolder(NamedTuple):
    """A folder such as .hg that was passed over."""

    name: str


class Listing(NamedTuple):
    folder: Folder  # with its own ignore files in force
    names: list[str]  # of the files in scope
    subfolders: list[Folder]
    passed_over: list[Unread | VcsFolder]


def root_folder(environment: Environment, path: str, root: int, without_git: bool = False) -> Folder:
    prefix = prefix_of(path)
    return Folder(prefix, root, 1, ignore.above(environment, prefix, without_git))


def starts(request: Request) -> list[Task]:
    """The tasks that begin a walk, the first PATH's last."""
    tasks = []
    for root, path in enumerate(request.scope.paths):
        if path == STDIN:
            continue
        if os.path.isfile(request.environment.path(path)):
            folder, slash, name = printed(path).rpartition("/")
            tasks.append(Visit(Folder(folder + slash, root, 0), [name]).task())
        elif os.path.isdir(request.environment.path(path)) and request.scope.max_depth != 0:
            tasks.append(Visit(root_folder(request.environment, path, root, request.scope.no_require_git)).task())
    return tasks[::-1]


class Walker:
    def __init__(self, request: Request, wants: Callable[[Folder, str], bool]) -> None:
        """`wants` says whether the search would look at a file of this name."""
        self.environment = request.environment
        self.scope = request.scope
        self.stdout_file = request.run.stdout_file
        self.wants = wants
        self.filter = PathFilter(request.environment, request.scope)
        self.submodule_paths = cache(lambda top: checkout.submodule_paths(top, self.environment))

    def hidden_by(self, folder: Folder, name: str) -> HiddenBy | None:
        """What hides a file, or None if it can be no row. This costs, so ask only once the file matters."""
        path = folder.path + name
        if self.stdout_file and is_stdout(self.environment.path(path), self.stdout_file):
            return None
        if not folder.depth:  # a file that is named as PATH passes every filter
            return NOT_HIDDEN
        return self.filter.hidden_by(folder.hidden_by, folder.in_force, path, name, False)

    def unreadable(self, folder: Folder, name: str, error: OSError) -> list[Unread]:
        """Nothing for an entry that is simply gone, or that could be no row."""
        hidden_by = self.hidden_by(folder, name) if name else folder.hidden_by
        if isinstance(error, FileNotFoundError | NotADirectoryError) or not hidden_by:
            return []
        return [Unread("UNREADABLE", (folder.path + name).rstrip("/") or ".", error.strerror or str(error), hidden_by)]

    def list_folder(self, folder: Folder, handle: int | None, known: Known | None = None) -> Listing:
        """`handle` is the open folder, where the system has such handles. Raises OSError."""
        where = self.environment.path(folder.path) if handle is None else handle
        if self.scope.follow:
            identity = identity_of(os.stat(where))
            if identity in folder.ancestors:  # a loop: all that is below was reached by a shorter path
                return Listing(folder, [], [], [])
            folder = folder._replace(ancestors=(*folder.ancestors, identity))
        names, others = self._known_entries(folder, known) if known else _entries(where)
        if notable := NOTABLE.intersection(names + [entry.name for entry in others] if others else names):
            folder = self._entered(folder, notable)
        listing = Listing(folder, names, [], [])
        self._note_checkout(listing, empty=not (known or names or others))
        for entry in others:
            if entry.is_dir(follow_symlinks=False) and not is_junction(entry):
                if inner := self.subfolder(folder, entry.name):
                    listing.subfolders.append(inner)
                elif entry.name in VCS_FOLDERS:
                    listing.passed_over.append(VcsFolder(entry.name))
            elif entry.is_symlink() or is_junction(entry):
                self._add_link(listing, entry)
        if self.filter.narrows:
            names[:] = [name for name in names if self.filter.has_file(folder.path + name, name)]
        if self.scope.skips_files:
            names[:] = [name for name in names if self.hidden_by(folder, name)]
        return listing

    def _known_entries(self, folder: Folder, known: Known) -> tuple[list[str], list[Any]]:
        files, folders, links = known
        others = [KnownEntry(name, self.environment.path(folder.path + name)) for name in links]
        return files, [*map(KnownEntry, folders), *others]

    def _entered(self, folder: Folder, notable: frozenset[str]) -> Folder:
        hidden_by, outer, name = folder.hidden_by, folder.in_force.repository, folder.path.rstrip("/")
        if folder.depth > 1 and not hidden_by.tool_folder and notable & third_party.TOOL_MARKS:
            hidden_by = hidden_by._replace(tool_folder=name)
        nested = folder.depth > 1 and ".git" in notable and not hidden_by.worktree
        if nested and outer is not None and third_party.is_worktree_copy(self.environment, folder.path, outer):
            hidden_by = hidden_by._replace(worktree=name)
        in_force = ignore.entering(self.environment, folder.in_force, folder.path, notable, len(folder.path))
        return folder._replace(in_force=in_force, hidden_by=hidden_by)

    def subfolder(self, folder: Folder, name: str) -> Folder | None:
        """None if the walk doesn't enter it."""
        if name in VCS_FOLDERS or folder.depth == self.scope.max_depth:
            return None
        path = folder.path + name
        hidden_by = self.filter.hidden_by(folder.hidden_by, folder.in_force, path, name, True)
        if hidden_by is None:
            return None
        return Folder(path + "/", folder.root, folder.depth + 1, folder.in_force, hidden_by, folder.ancestors)

    def _add_link(self, listing: Listing, link: os.DirEntry[str]) -> None:
        folder = listing.folder
        if folder.hidden_by.rule and not self.scope.follow and self._stays_inside(folder, link.name):
            return
        try:
            mode = link.stat().st_mode
        except PermissionError as error:
            if self.scope.follow:
                listing.passed_over.extend(self.unreadable(folder, link.name, error))
            return
        except OSError:  # it leads nowhere
            return
        inner = self.subfolder(folder, link.name) if stat.S_ISDIR(mode) else None
        if not inner and not stat.S_ISREG(mode):
            return
        path = folder.path + link.name
        target = self._real(path)
        leaves_root = self.scope.confined_to is not None and not is_within(target, self.scope.confined_to)
        if self.scope.follow and not leaves_root:
            if inner:
                listing.subfolders.append(inner)
            else:
                listing.names.append(link.name)
            return
        hidden_by = inner.hidden_by if inner else self.hidden_by(folder, link.name)
        # Tools link their programs to the system's, as .venv/bin/python is.
        if not hidden_by or (hidden_by.third_party and not inner):
            return
        if any(is_within(target, self._real(root)) for root in self.scope.paths):
            return
        if inner or (self.wants(folder, link.name) and (leaves_root or _is_text(target))):
            cause = "the root" if leaves_root else ""
            listing.passed_over.append(Unread("SYMLINK_SKIPPED", path, cause, hidden_by, minor=bool(hidden_by.rule)))

    def _stays_inside(self, folder: Folder, name: str) -> bool:
        """A quick test for the thousands of links in a pnpm store. If the target is a link too, the walk meets that."""
        try:
            target = os.readlink(self.environment.path(folder.path + name))
        except OSError:
            return True
        return not os.path.isabs(target) and target.split(os.sep).count("..") < folder.depth

    def _real(self, path: str) -> str:
        return os.path.realpath(self.environment.path(path))

    def _note_checkout(self, listing: Listing, empty: bool) -> None:
        folder = listing.folder
        repository = folder.in_force.repository
        is_top = folder.depth == 1 or repository == folder.path
        if repository is None or folder.hidden_by.rule or not (empty or is_top):
            return
        top, here = self.environment.path(repository or "./"), self.environment.path(folder.path)
        name = folder.path.rstrip("/") or "."
        if empty and checkout.is_submodule(top, here, self.submodule_paths(top)):
            listing.passed_over.append(Unread("NOT_CHECKED_OUT", name, "an empty submodule"))
        elif is_top and checkout.is_sparse(top, here, self.environment):
            listing.passed_over.append(Unread("NOT_CHECKED_OUT", name, "a sparse checkout"))


def _entries(where: str | int) -> tuple[list[str], list[os.DirEntry[str]]]:
    """The names of the regular files, and the other entries."""
    names, others = [], []
    with os.scandir(where) as entries:
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                names.append(entry.name)
            else:
                others.append(entry)
    return names, others


def _is_text(path: str) -> bool:
    try:
        with open_file(path) as file:
            head = file.read(READ_BYTES)
    except OSError:
        return True
    return 0 not in head or wide_of(head) is not None
