"""Which of a repository's paths a search wants, and how an answer prints them."""

import os
from functools import cache
from typing import NamedTuple

from rf.core.environment import prefix_of, printed
from rf.core.findings import NOT_HIDDEN
from rf.core.limits import VCS_FOLDERS
from rf.core.request import Request
from rf.files.walk.filter import PathFilter
from rf.files.walk.ignore import InForce
from rf.files.walk.locate import Locator


class Root(NamedTuple):
    """A PATH, as one repository knows it."""

    number: int
    inside: str = ""  # from the repository's root; empty for the root itself
    submodule: str = ""  # from PATH, where the repository lies below it


class Place(NamedTuple):
    root: int  # which PATH has it
    name: str  # as rg would print it


class HistoryPaths:
    def __init__(self, request: Request) -> None:
        self.environment = environment = request.environment
        self.scope = scope = request.scope
        self.filter = PathFilter(environment, scope._replace(no_ignore=True, hidden=True))
        self.locator = cache(lambda root: Locator(PathFilter(environment, scope), scope.paths[root]))
        self.met: set[str] = set()  # the PATHs that some commit has

    def name_of(self, root: Root) -> str:
        path = self.scope.paths[root.number]
        return prefix_of(path) + root.submodule if root.submodule else path

    def place(self, roots: list[Root], path: str) -> Place | None:
        """For a file's path in the repository. None if it is out of scope."""
        for root in roots:
            given = self.scope.paths[root.number]
            if path == root.inside:
                self.met.add(given)
                return Place(root.number, printed(given))
            if below := _below(root, path):
                self.met.add(given)
                if self._in_scope(prefix_of(given), below, is_file=True):
                    return Place(root.number, prefix_of(given) + below)
        return None

    def in_submodule(self, roots: list[Root], path: str) -> list[Root]:
        """The PATHs that reach the submodule at this path of the repository, as the submodule knows them."""
        return [
            Root(root.number, submodule=below)
            for root in roots
            if (below := _below(root, path))
            and self._in_scope(prefix_of(self.scope.paths[root.number]), below, is_file=False)
        ]

    def is_skipped(self, place: Place) -> bool:
        """Whether --skip kept the walk from the file on disk, which may well match still."""
        on_disk = self.environment.path
        if not self.scope.skips_files or not os.path.isdir(on_disk(self.scope.paths[place.root])):
            return False
        return os.path.lexists(on_disk(place.name)) and self.locator(place.root).hidden_by(place.name) is None

    def _in_scope(self, prefix: str, path: str, is_file: bool) -> bool:
        names = path.split("/")
        file_depth = len(names) if is_file else len(names) + 1
        if self.scope.max_depth is not None and file_depth > self.scope.max_depth:
            return False
        for depth, name in enumerate(names, 1):
            is_folder = depth < file_depth
            if is_folder and name in VCS_FOLDERS:
                return False
            if not self.filter.hidden_by(NOT_HIDDEN, InForce(), prefix + name, name, is_folder):
                return False
            prefix += name + "/"
        return True


def _below(root: Root, path: str) -> str | None:
    """A path of the repository, from PATH."""
    if root.submodule:
        return f"{root.submodule}/{path}"
    if not root.inside:
        return path
    return path[len(root.inside) + 1 :] if path.startswith(root.inside + "/") else None
