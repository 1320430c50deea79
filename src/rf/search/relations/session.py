"""Puts together what one call needs to find uses and callees in the working tree."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from rf.core.environment import Environment, prefix_of
from rf.core.findings import NOT_HIDDEN, Hit
from rf.core.progress import Progress
from rf.core.request import Request, Scope
from rf.core.session import Host
from rf.files.disk import is_within
from rf.files.git.checkout import top_of
from rf.files.sources.file import File
from rf.files.walk.filter import PathFilter
from rf.files.walk.locate import Locator
from rf.search import file_kinds
from rf.search.pipeline import Search, searching
from rf.search.relations.callees import Callees
from rf.search.relations.files import Disk, absolute
from rf.search.relations.finder import SearchFinder
from rf.search.relations.project import Project
from rf.search.relations.uses import UseFinder


class Relations:
    def __init__(self, search: Search) -> None:
        request = search.request
        self.search = search
        self.environment = request.environment
        self.whole = whole_scope(request.environment, request.scope)
        self.finder = SearchFinder(search, self.whole)
        roots = tuple(absolute(request.environment, path) for path in self.whole.paths)
        self.project = Project(request.environment, Disk(request), roots, self.finder)
        self.uses = UseFinder(self.project, self.finder, search.workspace.pool, search.progress)
        self.callees = Callees(self.project, self.finder, search.progress)

    def hit_of(self, path: str) -> Hit:
        """How an answer shows a file, whether a search found it or an import led to it."""
        if found := self.uses.hits.get(path) or self.finder.hits.get(path):
            return found
        name = self._name_of(path)
        is_below = not name.startswith("../") and not os.path.isabs(name)
        hidden_by = self._locator.hidden_by(name) if is_below else None
        return self.finder.hits.setdefault(path, Hit(File(name), 0, hidden_by or NOT_HIDDEN))

    @cached_property
    def _locator(self) -> Locator:
        return Locator(PathFilter(self.environment, self.whole), ".")

    @property
    def is_narrowed(self) -> bool:
        return self.search.request.scope != self.whole

    @property
    def folder_above(self) -> str | None:
        """The top of the repository, if only a folder within it is searched."""
        top, root = top_of(self.environment.folder), self.whole.confined_to
        if top is None or top == self.environment.folder or self.whole.paths != (".",):
            return None
        return self.environment.relative(top) if root is None or is_within(top, root) else None

    def is_in_scope(self, path: str) -> bool:
        return not self.is_narrowed or path in self._paths_in_scope

    @cached_property
    def _paths_in_scope(self) -> set[str]:
        return {absolute(self.environment, name) for name in self.finder.names(self.search.request.scope)}

    def kind_of(self, path: str) -> int:
        """Source, test, doc or generated."""
        root = next((root for root in self.project.roots if path.startswith(root.rstrip("/") + "/")), "/")
        return file_kinds.kind_of(path.removeprefix(root).lstrip("/"))

    def _name_of(self, path: str) -> str:
        for typed, root in zip(self.whole.paths, self.project.roots, strict=True):
            if path.startswith(folder := root.rstrip("/") + "/"):
                return prefix_of(typed) + path.removeprefix(folder)
        try:
            return self.environment.relative(path)
        except ValueError:
            return path


@contextmanager
def relating(request: Request, host: Host, progress: Progress | None = None) -> Iterator[Relations]:
    """A warm workspace must be told at once of every folder that will be searched."""
    paths = dict.fromkeys((*request.scope.paths, *whole_scope(request.environment, request.scope).paths))
    with searching(request._replace(scope=request.scope._replace(paths=tuple(paths))), host, progress) as search:
        yield Relations(search.beside(request))


def whole_scope(environment: Environment, scope: Scope) -> Scope:
    """Where definitions and aliases are looked for, whatever narrows the uses."""
    paths = dict.fromkeys(each for path in scope.paths for each in _project_of(environment, path, scope.confined_to))
    return scope._replace(paths=tuple(paths), globs=(), caseless_globs=(), types=(), max_depth=None)


def _project_of(environment: Environment, path: str, confined_to: str | None) -> list[str]:
    """The caller's folder, unless the PATH leads out of it into another repository."""
    real = os.path.realpath(environment.path(path))
    if is_within(real, environment.folder):
        return ["."]
    top = top_of(real if os.path.isdir(real) else os.path.dirname(real))
    if top is None or top == top_of(environment.folder):
        return [path] if is_within(environment.folder, real) else [".", path]
    if top == real or (confined_to and not is_within(top, confined_to)):
        return [path]
    return [top if os.path.isabs(path) else environment.relative(top)]
