"""Tells the folders whose files aren't the project's own work."""

import os

from rf.core.environment import Environment
from rf.files.git.checkout import common_dir, top_of

# Folders that tools fill. One counts only where it is ignored: a vendor/ that is committed is the project's.
TOOL_FOLDERS = frozenset(
    "node_modules bower_components jspm_packages .pnpm-store .yarn .npm vendor Pods Carthage .bundle elm-stuff"
    " site-packages dist-packages __pypackages__ __pycache__ .venv venv .tox .nox .eggs .pixi .conda .direnv"
    " .mypy_cache .pytest_cache .ruff_cache .hypothesis .cache .parcel-cache .turbo .next .nuxt .svelte-kit .angular"
    " .gradle .m2 .cargo .terraform .dart_tool .pub-cache .stack-work .build _deps .zig-cache".split()
)
# Entries by which a tool marks a folder as its own. Such a folder often holds the rule that ignores its files.
TOOL_MARKS = frozenset(("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"))


def is_worktree_copy(environment: Environment, folder: str, outer_repository: str) -> bool:
    """Whether a folder with a .git of its own is a worktree of the repository around it."""
    inner, outer = (common_dir(environment.path(each or "./")) for each in (folder, outer_repository))
    return inner is not None and outer is not None and os.path.realpath(inner) == os.path.realpath(outer)


def lies_in_tool_folder(environment: Environment, path: str) -> bool:
    """For a PATH: whether it, or a folder above it in its repository, is one that tools fill."""
    real = os.path.realpath(environment.path(path))
    top = top_of(real)
    while real != top and real != os.path.dirname(real):
        if os.path.basename(real) in TOOL_FOLDERS or any(os.path.exists(f"{real}/{mark}") for mark in TOOL_MARKS):
            return True
        real = os.path.dirname(real)
    return False
