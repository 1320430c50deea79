"""Finds the repository that has a path's history."""

import os
from typing import NamedTuple

from rf.core.environment import Environment
from rf.files.disk import is_within, read_small
from rf.files.git import checkout


class Location(NamedTuple):
    top: str  # where its paths begin: the root of the work tree, or a bare repository's own folder
    git_dir: str | None = None  # where git must be told, since it can't find the repository from `top`


def locate(path: str, environment: Environment) -> Location | None:
    """For a resolved path."""
    top = _nearest(path)
    if environment.get("GIT_DIR"):
        git_dir = os.path.realpath(environment.path(environment.get("GIT_DIR")))
        work_tree = _work_tree(git_dir, environment)
        # A hook passes its GIT_DIR on wherever it goes, so alone it never overrules a folder's own repository.
        if work_tree is None:
            if top is None and is_within(path, environment.folder):
                return Location(environment.folder, git_dir)
        elif is_within(path, work_tree) and (top is None or is_within(work_tree, top)):
            return Location(work_tree, git_dir)
    return Location(top) if top else None


def way_to(location: Location, environment: Environment) -> tuple[str, str | None]:
    """The -C and the --git-dir that git needs in the caller's shell, where it needs them."""
    top, git_dir = location
    if git_dir is None and environment.get("GIT_DIR"):  # which would send git elsewhere
        git_dir = os.path.join(top, ".git") if os.path.lexists(os.path.join(top, ".git")) else top
    here = locate(environment.folder, environment)
    return "" if here and here.top == top else environment.relative(top), git_dir


def submodules(top: str, environment: Environment) -> list[str] | None:
    """The paths, from `top`, of those that are checked out. None if git can't read .gitmodules."""
    listed = checkout.submodule_paths(top + "/", environment)
    if listed is None:
        return None
    found = []
    for path in dict.fromkeys(map(os.path.normpath, listed)):
        folder = os.path.join(top, path)
        # .gitmodules is the project's to write, so it may name any folder, or a link.
        is_below = path != "." and os.path.realpath(folder) == folder and is_within(folder, top)
        if is_below and os.path.lexists(os.path.join(folder, ".git")):
            found.append(os.path.relpath(folder, top))
    return found


def leaves(location: Location, root: str, environment: Environment) -> bool:
    """Whether it would show a history that belongs outside `root`."""
    top = location.top + "/"
    if location.git_dir is None and os.path.lexists(top + ".git"):
        is_inside = is_within(os.path.realpath(checkout.git_dir(top) or top), root)
        return not is_inside and checkout.borrows_history(top, environment)
    own = location.git_dir or location.top
    if os.path.isfile(own):  # as .git may be, a pointer
        own = checkout.pointed_to(own) or own
    common = os.path.join(own, os.fsdecode(read_small(f"{own}/commondir").rstrip()))
    return not all(is_within(os.path.realpath(each), root) for each in (own, os.path.join(common, "objects")))


def _nearest(path: str) -> str | None:
    while not os.path.lexists(os.path.join(path, ".git")) and not _is_bare(path):
        if os.path.dirname(path) == path:
            return None
        path = os.path.dirname(path)
    return path


def _is_bare(folder: str) -> bool:
    has_folders = all(os.path.isdir(os.path.join(folder, name)) for name in ("objects", "refs"))
    return has_folders and os.path.isfile(os.path.join(folder, "HEAD"))


def _work_tree(git_dir: str, environment: Environment) -> str | None:
    if named := environment.get("GIT_WORK_TREE"):
        return os.path.realpath(environment.path(named))
    configured = checkout.configured_work_trees(git_dir, environment)
    return os.path.realpath(os.path.join(git_dir, configured[-1])) if configured else None
