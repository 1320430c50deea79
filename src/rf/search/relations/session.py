"""Puts together what one call needs to find uses and callees in the working tree."""

import os

from rf.core.environment import Environment
from rf.core.request import Scope
from rf.search.pipeline import Search
from rf.search.relations.callees import Callees
from rf.search.relations.files import Disk, absolute
from rf.search.relations.finder import SearchFinder
from rf.search.relations.project import Project
from rf.search.relations.uses import UseFinder


class Relations:
    def __init__(self, search: Search) -> None:
        request = search.request
        self.search = search
        self.whole = whole_scope(request.environment, request.scope)
        self.finder = SearchFinder(search, self.whole)
        roots = tuple(absolute(request.environment, path) for path in self.whole.paths)
        self.project = Project(request.environment, Disk(request), roots, self.finder)
        self.uses = UseFinder(self.project, self.finder, search.workspace.pool, search.progress)
        self.callees = Callees(self.project, self.finder, search.progress)


def whole_scope(environment: Environment, scope: Scope) -> Scope:
    """Where definitions and aliases are looked for: the caller's folder, and any PATH that lies outside it."""
    here = absolute(environment, ".").rstrip("/") + "/"
    outside = [path for path in scope.paths if not f"{absolute(environment, path)}/".startswith(here)]
    is_elsewhere = len(outside) == len(scope.paths) and all(os.path.isdir(environment.path(path)) for path in outside)
    paths = tuple(outside) if is_elsewhere else (".", *outside)
    return scope._replace(paths=paths, globs=(), caseless_globs=(), types=(), max_depth=None)
