"""The repository that `diff` or `log` asks, and the texts that it holds."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from io import BytesIO

from rf.core.environment import slashed
from rf.core.failure import TooLarge, Unreadable
from rf.core.findings import Unread
from rf.core.progress import Progress, TimeUp
from rf.core.request import Request
from rf.files import programs
from rf.files.disk import is_within
from rf.files.formats import table, text
from rf.files.formats.sample import Sample
from rf.files.formats.shapes import as_it_stands
from rf.files.git.locate import Location, leaves, locate
from rf.files.git.repository import GitError
from rf.files.git.versions import SUBMODULE, Entry, Listing, Versions
from rf.files.git.worktree import WorkTree, content_of
from rf.search.changes import limits
from rf.search.texts import read_all

PARTIAL = "GIT_HISTORY_PARTIAL"
# Why a version has no text. The first two leave an answer complete.
BINARY, TOO_LARGE, NOT_FETCHED, UNREADABLE = "binary", "too large to compare", "not fetched", "unreadable"
Content = bytes | str  # UTF-8 with LF line ends, or one of those reasons


class NoRepository(Exception):
    def __init__(self, warning: Unread) -> None:
        self.warning = warning


def location_of(request: Request, place: str, name: str) -> Location:
    """Of the repository that holds a resolved path, which the caller calls `name`. Raises NoRepository."""
    if not programs.find("git", request.environment):
        raise NoRepository(Unread("GIT_ABSENT", "", "git is not installed, so there is nothing to compare"))
    location, root = locate(place, request.environment), request.scope.confined_to
    if location is None:
        raise NoRepository(Unread("GIT_NOT_WORK_TREE", name, "Not in a git repository", named=True))
    if root and leaves(location, root, request.environment):
        raise NoRepository(git_failed(name, GitError("the repository leads out of the root")))
    return location


def git_failed(name: str, error: OSError) -> Unread:
    return Unread("GIT_HISTORY_ERROR", name, f"git couldn't read the history: {error}")


class GitProject:
    """Its paths are from the repository's top. It shows none that lies outside the root."""

    def __init__(self, request: Request, location: Location, progress: Progress) -> None:
        self.request = request
        self.progress = progress
        self.top = location.top
        self.git = Versions(self.top, request.environment, progress.deadline, git_dir=location.git_dir)
        self.is_bare = location.git_dir is None and not os.path.lexists(os.path.join(self.top, ".git"))
        root = request.scope.confined_to
        self._allowed = slashed(os.path.relpath(root, self.top)) + "/" if root and not is_within(self.top, root) else ""
        self.unread: list[Unread] = []

    @cached_property
    def is_shallow(self) -> bool:
        return self.git.state().shallow

    @property
    def folder(self) -> str:
        """As much of the repository as may be searched."""
        return os.path.normpath(os.path.join(self.top, self._allowed))

    def absolute(self, path: str) -> str:
        return slashed(os.path.join(self.top, path))

    def inside(self, place: str) -> str:
        return slashed(os.path.relpath(place, self.top))

    def name_of(self, path: str) -> str:
        """From the caller's folder."""
        return self.request.environment.relative(self.absolute(path))

    def committed(self, commit: str) -> Listing:
        return self._confined(self.git.tree(commit))

    def staged(self) -> Listing:
        return self._confined(self.git.staged())

    def on_disk(self, with_ignored: bool = False) -> Listing:
        if self.is_bare:
            return {}
        return self._confined(WorkTree(self.git, self.request.scope.confined_to).listing(with_ignored))

    def _confined(self, listing: Listing) -> Listing:
        return {path: entry for path, entry in listing.items() if path.startswith(self._allowed)}

    def contents(self, versions: Sequence[tuple[str, Entry]]) -> Iterator[Content]:
        """In their order, and one at a time."""
        stored = [entry.id for _, entry in versions if self._is_in_git(entry)]
        blobs = self.git.blobs(stored, limits.COMPARED_BYTES)
        for path, entry in versions:
            self.progress.check()
            if self._is_in_git(entry):
                size, file = next(blobs, (-1, None))
                yield text_of(file.read()) if file else UNREADABLE if size < 0 else TOO_LARGE
            elif entry.mode == SUBMODULE:
                yield BINARY
            else:
                yield self._from_disk(path) if entry.on_disk else NOT_FETCHED

    def note_missing(self, path: str, content: Content) -> None:
        if content == NOT_FETCHED:
            cause = "This is a partial clone, and versions that it hasn't fetched were not compared"
            self.unread.append(Unread(PARTIAL, self.name_of(path), cause))
        elif content == UNREADABLE:
            self.unread.append(Unread("UNREADABLE", self.name_of(path), "no permission, or git lacks a version"))

    def failure(self, name: str, error: GitError) -> Unread:
        """A partial clone that lacks trees makes git fail."""
        with contextlib.suppress(GitError, TimeUp):
            if self.git.is_partial():
                return Unread(PARTIAL, name, "This is a partial clone, and it hasn't fetched all that is needed")
        return git_failed(name, error)

    def _is_in_git(self, entry: Entry) -> bool:
        return not entry.on_disk and entry.mode != SUBMODULE and self.git.has(entry.id)

    def _from_disk(self, path: str) -> Content:
        try:
            data = content_of(self.absolute(path), limits.COMPARED_BYTES + 1)
        except OSError:
            return UNREADABLE
        return TOO_LARGE if len(data) > limits.COMPARED_BYTES else text_of(data)


def text_of(data: bytes) -> Content:
    """However the file was saved."""
    if data and not text.is_as_it_stands("", data):
        sample = Sample(as_it_stands(BytesIO(data)))
        if table.container_of("", data) or (sample.has_nul and not sample.wide and not sample.appended):
            return BINARY
        try:
            decoded = read_all(next(text.parts(BytesIO(data), "", 0)).open(), 3 * len(data))
        except (Unreadable, TooLarge):
            return BINARY
        data = (decoded or b"").removeprefix(b"\xef\xbb\xbf")
    return data.replace(b"\r\n", b"\n")
