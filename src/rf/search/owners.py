"""Whose file a hit is: the project's, a third party's, or a copy's."""

import os
from collections import defaultdict
from functools import cache

from rf.core.environment import slashed
from rf.core.findings import NOT_HIDDEN, Hit, Owner, Rule
from rf.core.progress import Progress, TimeUp
from rf.core.request import Request, Scope
from rf.files.git import checkout
from rf.files.git.repository import Repository
from rf.files.walk.filter import PathFilter
from rf.files.walk.locate import Locator
from rf.files.walk.third_party import lies_in_tool_folder


def with_owners(request: Request, hits: list[Hit], progress: Progress) -> list[Hit]:
    """A file that git tracks is the project's, even in `vendor/`. So is one that is ignored only as PATH itself is."""
    hidden = [hit for hit in hits if hit.hidden_by != NOT_HIDDEN]
    if not hidden:
        return hits
    doubtful = [hit for hit in hidden if hit.hidden_by.ignored_folder or hit.hidden_by.third_party]
    tracked, folders = tracked_names(request, doubtful, progress), _Folders(request)

    def owner(hit: Hit) -> Owner:
        hidden_by = hit.hidden_by
        if hit.name in tracked and not hidden_by.worktree:
            return "project"
        if hidden_by.third_party or (hidden_by.rule and folders.is_tool_folder(hit.root)):
            return "third party"
        if hidden_by.worktree:
            return "copy"
        return "ignored" if hidden_by.ignored_folder and not folders.only_covering_rule_ignores(hit) else "project"

    return [hit if hit.hidden_by == NOT_HIDDEN else hit._replace(owner=owner(hit)) for hit in hits]


def tracked_names(request: Request, hits: list[Hit], progress: Progress) -> set[str]:
    """The names of those that git tracks. git is asked only about folders that its index may have."""
    environment = request.environment
    by_top: dict[str, dict[str, str]] = defaultdict(dict)  # each folder as the repository knows it, and as printed
    for folder in {hit.hidden_by.ignored_folder or hit.folder for hit in hits}:
        real = os.path.realpath(environment.path(folder))
        if top := checkout.top_of(os.path.dirname(real)):
            by_top[top][slashed(os.path.relpath(real, top))] = folder
    names: set[str] = set()
    for top, folders in by_top.items():
        if asked := checkout.may_track(top + "/", sorted(folders)):
            progress.allow(1)
            try:
                paths = Repository(top, environment, progress.deadline).tracked_below(asked)
            except (OSError, TimeUp):  # this only costs the files their place in the order
                continue
            for inside in asked:
                names.update(folders[inside] + path[len(inside) :] for path in paths if path.startswith(inside + "/"))
    return names


class _Folders:
    """What is known of the searched folders themselves, worked out only if a hit needs it."""

    def __init__(self, request: Request) -> None:
        environment, paths = request.environment, request.scope.paths
        self.is_tool_folder = cache(lambda root: lies_in_tool_folder(environment, paths[root]))
        self.filter = cache(lambda: PathFilter(environment, Scope(hidden=True)))
        self.locator = cache(lambda root: Locator(self.filter(), paths[root]))
        self.covering_rule = cache(lambda root: self._rule_of(os.path.realpath(environment.path(paths[root]))))

    def _rule_of(self, real: str) -> Rule | None:
        drive, path = os.path.splitdrive(real)
        hidden_by = Locator(self.filter(), drive + "/").hidden_by(slashed(real), True) if path.strip("/\\") else None
        return hidden_by.rule if hidden_by else None

    def only_covering_rule_ignores(self, hit: Hit) -> bool:
        covering = self.covering_rule(hit.root)
        if covering is None or covering != hit.hidden_by.rule:
            return False
        return all(rule == covering or rule.negated for rule in self.locator(hit.root).folder_rules(hit.name))
