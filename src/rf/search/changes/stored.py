"""The files in which a commit, or the index, differs from the disk. They stand in for those when callers are sought."""

from collections.abc import Iterator
from copy import copy

from rf.core.progress import Progress
from rf.files.git.versions import LINK, SUBMODULE, Entry, Listing
from rf.search.changes import limits
from rf.search.changes.files import differing
from rf.search.changes.project import GitProject


class StoredTexts:
    def __init__(self, project: GitProject, listing: Listing) -> None:
        self.project = project
        self._versions: dict[str, tuple[str, Entry]] = {}
        self.exists: dict[str, bool] = {}
        for change in differing(listing, project.on_disk()):
            path, entry = project.absolute(change.path), change.old
            if entry and entry.state == "conflict":  # the index has no one version, so the disk's serves
                continue
            if not entry or entry.mode not in (LINK, SUBMODULE):
                self.exists[path] = entry is not None
                self._versions |= {path: (change.path, entry)} if entry else {}
        self._kept: dict[str, bytes | None] = {}
        self._room = limits.KEPT_BYTES

    def __getstate__(self) -> dict[str, object]:
        """A worker reads what it needs by itself, and can't report progress."""
        project = copy(self.project)
        project.progress = Progress(0)
        return self.__dict__ | {"project": project, "_kept": {}}

    def read(self, path: str) -> bytes | None:
        if path in self._kept or path not in self._versions:
            return self._kept.get(path)
        return next((text for _, text in self._fetched([path])), None)

    def each(self) -> Iterator[tuple[str, bytes]]:
        kept = dict(self._kept)
        yield from ((path, text) for path, text in kept.items() if text is not None)
        yield from self._fetched([path for path in self._versions if path not in kept])

    def _fetched(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        versions = [self._versions[path] for path in paths]
        for path, (inside, _), content in zip(paths, versions, self.project.contents(versions), strict=True):
            if isinstance(content, str):
                self.project.note_missing(inside, content)
                self._kept[path] = None
                continue
            if len(content) <= self._room:
                self._kept[path], self._room = content, self._room - len(content)
            yield path, content
