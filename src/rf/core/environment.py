"""The folder and the variables of a call."""

import os
from typing import NamedTuple


class Environment(NamedTuple):
    """All that rf knows of its surroundings. Only the adapters ask the process, so calls can run side by side."""

    folder: str  # absolute and resolved; empty if it no longer exists
    base: str  # what makes a relative path usable: the folder, or nothing where the process runs in it
    home: str
    variables: dict[str, str]

    def path(self, path: str) -> str:
        """A path of the caller's, as the system must be given it."""
        return os.path.join(self.base, path) or "."

    def operand(self, path: str) -> str:
        """As `path`, but what names no file, as "" and "-" don't, stays as it is for the error about it."""
        return path if path in ("", "-") else self.path(path)

    def expand_home(self, path: str) -> str:
        return self.home + path[1:] if path == "~" or path.startswith(("~/", "~" + os.sep)) else path

    def get(self, name: str) -> str:
        return self.variables.get(name, "")

    def relative(self, path: str) -> str:
        """From the folder, with forward slashes. Raises ValueError for a path on another drive."""
        return slashed(os.path.relpath(os.path.join(self.folder, path), self.folder))


def slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def printed(path: str) -> str:
    """A PATH as it begins the paths below it."""
    path = slashed(path)
    while path.startswith("./"):
        path = path[2:].lstrip("/")
    return "" if path == "." else path


def prefix_of(path: str) -> str:
    """For a PATH that is a folder: as `printed`, with its last slash."""
    prefix = printed(path)
    return prefix if not prefix or prefix.endswith("/") else prefix + "/"
