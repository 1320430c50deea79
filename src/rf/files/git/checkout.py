"""What a git checkout's own files say about it. Nothing here needs git."""

import os
import re

from rf.files.disk import read_small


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


def configured_work_trees(repository: str) -> list[bytes]:
    return re.findall(rb"(?im)^\s*worktree\s*=\s*(.*?)\s*$", read_small(f"{repository}/config"))


def common_dir(root: str) -> str | None:
    """The folder whose info/exclude rg reads for the repository at `root`. For a submodule there is none."""
    own = git_dir(root)
    if own is None or own == root + ".git":
        return own
    common = read_small(f"{own}/commondir").rstrip()
    return os.path.normpath(os.path.join(own, os.fsdecode(common))) if common else None


def borrows_history(root: str) -> bool:
    """Whether .git at `root` leads to another checkout's repository. A linked worktree or a submodule is led back."""
    own = git_dir(root)
    if own is None or os.path.realpath(own) == os.path.join(os.path.realpath(root), ".git"):
        return False
    ways_back = configured_work_trees(own)
    if linked := os.path.dirname(read_small(f"{own}/gitdir").strip()):
        ways_back.append(linked)
    return os.path.realpath(root) not in (os.path.realpath(os.path.join(own, os.fsdecode(way))) for way in ways_back)


def may_track(root: str, folders: list[str]) -> list[str]:
    """Those of the folders in which git may track a file. Most indexes spell out each path, which spares asking git."""
    own = git_dir(root)
    index = read_small(f"{own}/index") if own else b""
    if index[4:8] == b"\0\0\0\4" or b"link\0" in index:  # its paths are compressed, or in another file
        return folders
    return [folder for folder in folders if os.fsencode(folder + "/") in index]


def _below(root: str, folder: str) -> bytes:
    return os.fsencode(os.path.relpath(os.path.realpath(folder or "."), os.path.realpath(root or "."))).replace(
        os.sep.encode(), b"/"
    )


def submodule_paths(root: str) -> list[bytes]:
    return re.findall(rb'(?im)^\s*path\s*=\s*"?(.*?)/?"?\s*$', read_small(root + ".gitmodules"))


def is_submodule(root: str, folder: str) -> bool:
    paths = submodule_paths(root)
    return bool(paths) and _below(root, folder) in paths


def is_sparse(root: str, folder: str) -> bool:
    """Whether a sparse checkout of the repository at `root` may leave out files below `folder`."""
    own = git_dir(root)
    patterns = read_small(f"{own}/info/sparse-checkout").splitlines() if own else []
    if not patterns or patterns in ([b"/*"], [b"*"]):
        return False
    config = read_small(f"{common_dir(root) or own}/config") + b"\n" + read_small(f"{own}/config.worktree")
    settings = re.findall(rb"(?im)^\s*sparsecheckout\s*=\s*(\w+)", config)
    if not settings or settings[-1].lower() not in (b"true", b"yes", b"on", b"1"):
        return False
    path = b"/" + _below(root, folder) + b"/"
    # A folder is whole if it is listed and no later line takes anything out of it.
    whole = [
        line
        for at, line in enumerate(patterns)
        if line.endswith(b"/") and not any(later.startswith(b"!" + line) for later in patterns[at:])
    ]
    return not path.startswith(tuple(whole))
