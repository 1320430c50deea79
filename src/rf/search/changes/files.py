"""Which files differ between two versions, and which of them were renamed."""

import heapq
import posixpath
from collections import Counter
from typing import NamedTuple
from zlib import crc32

from rf.files.git.versions import Entry, Listing
from rf.search.changes.project import Content, GitProject

SKETCH_LINES = 64  # of a file, that stand for all its lines
SAME_NAME = 0.1  # what a folder or a name that two paths share adds to their likeness, which tells copies apart
COMMON = 20  # a line that more new files have says nothing of which one an old file became


class FileChange(NamedTuple):
    path: str  # the new one, if the file is still there
    old_path: str
    old: Entry | None
    new: Entry | None

    @property
    def status(self) -> str:
        if self.old is None or self.new is None:
            return "added" if self.new else "removed"
        return "modified" if self.path == self.old_path else "renamed"

    @property
    def versions(self) -> list[tuple[str, Entry]]:
        return [(path, entry) for path, entry in ((self.old_path, self.old), (self.path, self.new)) if entry]


def differing(old: Listing, new: Listing) -> list[FileChange]:
    """By path, with a rename as two changes."""
    paths = [path for path in old if path not in new]
    paths += [path for path, entry in new.items() if not entry.is_same_as(old.get(path))]
    return [FileChange(path, path, old.get(path), new.get(path)) for path in sorted(paths, key=_in_path_order)]


def changed_files(project: GitProject, old: Listing, new: Listing) -> list[FileChange]:
    changes = differing(old, new)
    gone = {each.path: each.old for each in changes if each.old and not each.new}
    come = {each.path: each.new for each in changes if each.new and not each.old}
    renamed_from = renames(project, gone, come)
    taken = set(renamed_from.values())
    return [
        each._replace(old_path=source, old=old[source]) if (source := renamed_from.get(each.path)) else each
        for each in changes
        if each.path not in taken
    ]


def renames(project: GitProject, gone: Listing, come: Listing) -> dict[str, str]:
    """By new path, the old one. As for git, the two have at least half of their lines in common."""
    found = _unchanged(gone, come)
    taken = set(found.values())
    old = [(path, entry) for path, entry in gone.items() if path not in taken]
    new = [(path, entry) for path, entry in come.items() if path not in found]
    if not old or not new:
        return found
    sketches = dict(zip((path for path, _ in old + new), map(_sketch, project.contents(old + new)), strict=True))
    holders: dict[int, list[str]] = {}
    for path, _ in new:
        for line in sketches[path].lines:
            holders.setdefault(line, []).append(path)
    pairs = []
    for path, _ in old:
        rare = [holders[line] for line in sketches[path].lines if 0 < len(holders.get(line, ())) <= COMMON]
        for other, _ in Counter(other for others in rare for other in others).most_common(COMMON):
            if (likeness := _likeness(sketches[path], sketches[other])) >= 0.5:
                pairs.append((-likeness - SAME_NAME * _names_in_common(path, other), path, other))
    for _, path, other in sorted(pairs):
        if path not in taken and other not in found:
            found[other] = path
            taken.add(path)
    return found


def _unchanged(gone: Listing, come: Listing) -> dict[str, str]:
    """Of several files with one content, such as empty ones, those of the same name are paired first."""
    found: dict[str, str] = {}
    left = dict(gone)
    for by_name in (True, False):
        sources: dict[tuple[str, str], list[str]] = {}
        for path, entry in reversed(left.items()):
            sources.setdefault((entry.id, posixpath.basename(path) if by_name else ""), []).append(path)
        for path, entry in come.items():
            if path not in found and (same := sources.get((entry.id, posixpath.basename(path) if by_name else ""))):
                found[path] = same.pop()
                del left[found[path]]
    return found


class _Sketch(NamedTuple):
    """The lines with the lowest hashes are the same sample of any file."""

    lines: tuple[int, ...]
    total: int


def _sketch(content: Content) -> _Sketch:
    lines = (
        {crc32(line) for line in map(bytes.strip, content.split(b"\n")) if line} if isinstance(content, bytes) else ()
    )
    return _Sketch(tuple(heapq.nsmallest(SKETCH_LINES, lines)), len(lines))


def _likeness(one: _Sketch, other: _Sketch) -> float:
    """The share of the longer file's lines that both have."""
    sample = sorted({*one.lines, *other.lines})[:SKETCH_LINES]
    share = len(set(sample).intersection(one.lines, other.lines)) / len(sample)  # of the lines that either has
    shared = round(share * (one.total + other.total) / (1 + share))
    return shared / max(one.total, other.total)


def _names_in_common(path: str, other: str) -> int:
    return len(set(path.split("/")).intersection(other.split("/")))


def _in_path_order(path: str) -> bytes:
    return path.encode(errors="surrogateescape")
