"""Finds the programs that rf runs."""

import os

from rf.model.environment import Environment


def find(name: str, environment: Environment) -> str | None:
    """Only in the absolute entries of PATH, or the searched folder could supply the program.

    shutil.which won't do: on Windows it tries the current folder first.
    """
    file = name + ".exe" if os.name == "nt" else name
    for folder in environment.variables.get("PATH", os.defpath).split(os.pathsep):
        path = os.path.join(folder, file)
        if os.path.isabs(folder) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    return None
