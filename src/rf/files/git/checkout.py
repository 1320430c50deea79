"""What a git checkout says about itself. Its files answer the usual questions, and git the rest."""

import os

from rf.core.environment import Environment, slashed
from rf.core.progress import TimeUp
from rf.files.disk import read_small
from rf.files.git import config


def top_of(path: str) -> str | None:
    """The root of the work tree that holds a resolved path."""
    while not os.path.lexists(os.path.join(path, ".git")):
        if os.path.dirname(path) == path:
            return None
        path = os.path.dirname(path)
    return path


def git_dir(root: str) -> str | None:
    if os.path.isdir(root + ".git"):
        return root + ".git"
    return pointed_to(root + ".git")


def pointed_to(file: str) -> str | None:
    """The repository that a file in the place of .git names."""
    line = read_small(file).partition(b"\n")[0].rstrip()
    return os.path.join(os.path.dirname(file), os.fsdecode(line[8:])) if line.startswith(b"gitdir: ") else None


def configured_work_trees(repository: str, environment: Environment) -> list[str]:
    return config.values_in(f"{repository}/config", r"^core\.worktree$", environment) or []


def common_dir(root: str) -> str | None:
    """The folder whose info/exclude rg reads for the repository at `root`. For a submodule there is none."""
    own = git_dir(root)
    if own is None or own == root + ".git":
        return own
    common = read_small(f"{own}/commondir").rstrip()
    return os.path.normpath(os.path.join(own, os.fsdecode(common))) if common else None


def borrows_history(root: str, environment: Environment) -> bool:
    """Whether .git at `root` leads to another checkout's repository. A linked worktree or a submodule is led back."""
    own = git_dir(root)
    if own is None or os.path.realpath(own) == os.path.join(os.path.realpath(root), ".git"):
        return False
    ways_back = configured_work_trees(own, environment)
    if linked := os.path.dirname(read_small(f"{own}/gitdir").strip()):
        ways_back.append(os.fsdecode(linked))
    return os.path.realpath(root) not in (os.path.realpath(os.path.join(own, way)) for way in ways_back)


def may_track(root: str, folders: list[str]) -> list[str]:
    """Those of the folders in which git may track a file. Most indexes spell out each path, which spares asking git."""
    own = git_dir(root)
    index = read_small(f"{own}/index") if own else b""
    if index[4:8] == b"\0\0\0\4" or b"link\0" in index:  # its paths are compressed, or in another file
        return folders
    return [folder for folder in folders if os.fsencode(folder + "/") in index]


def _below(root: str, folder: str) -> str:
    return slashed(os.path.relpath(os.path.realpath(folder), os.path.realpath(root)))


def submodule_paths(root: str, environment: Environment) -> list[str] | None:
    """None if git is missing, or can't read .gitmodules."""
    if not os.path.isfile(root + ".gitmodules"):
        return []
    paths = config.values_in(root + ".gitmodules", r"^submodule\..*\.path$", environment)
    return paths and [slashed(os.path.normpath(path)) for path in paths]


def is_submodule(root: str, folder: str, paths: list[str] | None) -> bool:
    """`paths` are the root's `submodule_paths`. Without them, it is enough that .gitmodules mentions the folder."""
    if paths is None:
        return os.fsencode(_below(root, folder)) in read_small(root + ".gitmodules")
    return bool(paths) and _below(root, folder) in paths


def is_sparse(root: str, folder: str, environment: Environment) -> bool:
    """Whether a sparse checkout of the repository at `root` leaves out files below `folder`, or may.

    The index is asked, since only it says what came of the patterns and the settings.
    """
    own = git_dir(root)
    if own is None or not os.path.isfile(f"{own}/info/sparse-checkout"):
        return False
    try:
        skipped = config.to_ask(root, environment).skipped_below(_below(root, folder))
    except (OSError, TimeUp):
        return True
    return not all(os.path.lexists(root + path) for path in skipped)
