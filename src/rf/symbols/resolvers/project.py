"""The project as a resolver sees it. Every path is absolute and normalised, with forward slashes."""

import posixpath
from collections.abc import Iterator
from typing import Protocol

from rf.symbols.resolvers.tree import File


class Project(Protocol):
    """Whatever can't be read, or lies outside --root, is missing."""

    roots: tuple[str, ...]  # the folders that are searched; reading may go above them

    def file(self, path: str) -> File | None:
        """None also for a file that no resolver reads, or that is too large or minified."""

    def read(self, path: str) -> bytes | None:
        """As UTF-8: for a manifest such as go.mod, or for a look at a file before it is parsed."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def names_in(self, folder: str) -> list[str]:
        """Sorted. The name of a folder ends with a slash."""

    def real(self, path: str) -> str:
        """With links resolved, as for a workspace's package in node_modules."""

    def files_in_with(self, folder: str, word: str, suffix: str) -> list[File]:
        """The files directly in a folder that end with the suffix and hold the word. It parses nothing."""

    def files_with(self, word: str) -> list[str]:
        """The project's own files that hold the word, sorted. Each new word costs a search of the whole tree."""

    def files_named(self, ending: str) -> list[str]:
        """The project's own files whose path ends with these names ("go.mod", "util/List.java"), sorted.

        The first call costs a walk of the whole tree.
        """

    def has_folder_named(self, name: str) -> bool:
        """Whether any of the project's own files lies below such a folder. It shares the walk of `files_named`."""


def join(folder: str, *names: str) -> str:
    return posixpath.normpath(posixpath.join(folder, *names))


def folder_of(path: str) -> str:
    return posixpath.dirname(path)


def folders_above(path: str) -> Iterator[str]:
    """From the one that holds it, up to the top."""
    while (folder := posixpath.dirname(path)) and folder != path:
        yield folder
        path = folder


def nearest(paths: list[str], to: str) -> str | None:
    """The one that shares the most folders with it. None if several do."""
    shared = [len(posixpath.commonprefix([path.split("/"), to.split("/")])) for path in paths]
    return paths[shared.index(max(shared))] if paths and shared.count(max(shared)) == 1 else None
