"""Where the project's files come from: the disk, or any other tree that acts like it."""

import contextlib
import os
import posixpath
from typing import Protocol

from rf.core.environment import Environment, slashed
from rf.core.findings import Hit
from rf.core.request import Request
from rf.files.disk import is_within
from rf.files.sources.file import File
from rf.search import texts


class Files(Protocol):
    """By absolute path. It is sent to workers, so it must be small and picklable."""

    def read(self, path: str) -> bytes | None:
        """As UTF-8."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def names_in(self, folder: str) -> list[str]:
        """The name of a folder ends with a slash."""

    def real(self, path: str) -> str: ...


def absolute(environment: Environment, name: str) -> str:
    """The path of a file that an answer prints by this name."""
    return posixpath.normpath(slashed(os.path.join(environment.folder, name)))


class Disk:
    def __init__(self, request: Request) -> None:
        self.request = request

    def _is_allowed(self, path: str) -> bool:
        root = self.request.scope.confined_to
        return "\0" not in path and (root is None or is_within(os.path.realpath(path), root))

    def read(self, path: str) -> bytes | None:
        return texts.whole(self.request, Hit(File(path), 0)) if self._is_allowed(path) else None

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path) and self._is_allowed(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path) and self._is_allowed(path)

    def names_in(self, folder: str) -> list[str]:
        if self.is_folder(folder):
            with contextlib.suppress(OSError), os.scandir(folder) as entries:
                return [entry.name + "/" * entry.is_dir() for entry in entries]
        return []

    def real(self, path: str) -> str:
        return slashed(os.path.realpath(path))
