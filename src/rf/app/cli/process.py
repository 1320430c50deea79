"""Reads this process's folder and variables, once, for a call to carry."""

import os

from rf.core.environment import Environment


def environment(cwd: "str | os.PathLike[str] | None" = None) -> Environment:
    """A `cwd` that is no folder is kept as it is, and reported when the call needs it."""
    try:
        base = "" if cwd is None else os.path.realpath(os.fsdecode(cwd))
        folder = base or os.getcwd()
    except (OSError, TypeError, ValueError):
        base = folder = ""
    if not folder and cwd is not None:
        base = repr(cwd)
    return Environment(folder=folder, base=base, home=os.path.expanduser("~"), variables=dict(os.environ))
