"""Finds the programs that rf runs."""

import os

from rf.core.environment import Environment


def folders(environment: Environment) -> list[str]:
    """The absolute entries of PATH. Through any other, the searched folder could supply the program."""
    entries = environment.variables.get("PATH", os.defpath).split(os.pathsep)
    if os.name == "nt":
        entries = [entry.strip('"') for entry in entries]
    return [entry for entry in entries if os.path.isabs(entry)]


def find(name: str, environment: Environment, *, scripts: bool = False) -> str | None:
    """shutil.which won't do: on Windows it tries the current folder first.

    There a batch file is taken only with `scripts`, since a shell would read its arguments.
    """
    files = [name]
    if os.name == "nt":
        endings = (".exe", ".com", ".bat", ".cmd") if scripts else (".exe",)
        if not name.lower().endswith(endings):
            files = [name + ending for ending in endings]
    paths = (os.path.join(folder, file) for folder in folders(environment) for file in files)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
