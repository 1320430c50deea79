"""Asks git which files a commit and the index hold. It never has git read a file on disk, which could run a filter."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rf.files.git.repository import MOST_PATHS, Commit, Repository, Silent, parse_changes, parse_commits
from rf.files.git.timeline import EMPTY_TREES

LINK, SUBMODULE = "120000", "160000"
INTENT_TO_ADD = 0x20000000
_INDEX_ENTRY = re.compile(rb"(\S) (\d+) (\w+) (\d)\t([^\0]*)\0((?:  .*\n)*)")


class Entry(NamedTuple):
    """One version of a file."""

    mode: str
    id: str
    on_disk: bool = False  # git may not have its content
    state: Literal["", "conflict", "filtered", "dirty"] = ""  # only a submodule is dirty

    def is_same_as(self, other: "Entry | None") -> bool:
        if other is None or {self.state, other.state} & {"conflict", "dirty"}:
            return False
        return (self.mode, self.id) == (other.mode, other.id)


Listing = dict[str, Entry]  # by path from the repository's top


class Indexed(NamedTuple):
    path: str
    entry: Entry
    is_trusted: bool  # git was told not to look for it on disk
    cached: str  # the times, the size and the flags that git noted, as `ls-files --debug` prints them

    @property
    def is_only_announced(self) -> bool:
        """By `git add -N`."""
        return bool(int(self.cached.partition("flags: ")[2] or "0", 16) & INTENT_TO_ADD)


class Versions(Repository):
    @cached_property
    def empty_tree(self) -> str:
        return self._lines("hash-object", "-t", "tree", "--stdin")[0]

    @cached_property
    def objects_of_partial_clone(self) -> set[str] | None:
        """None for any other clone. git must not be asked for an object that is not among them."""
        return self.objects_present() if self.is_partial() else None

    def has(self, id: str) -> bool:
        return self.objects_of_partial_clone is None or id in self.objects_of_partial_clone

    def id_of(self, revision: str) -> str | None:
        """git reads the name from its stdin, where nothing is a flag."""
        if not revision or any(char in revision for char in "\n\r\0"):
            return None
        answer = self._lines("cat-file", "--batch-check=%(objectname)", lines=[revision])[0]
        return answer if re.fullmatch("[0-9a-f]+", answer) else None

    def merge_base(self, one: str, other: str) -> str | None:
        try:
            return self._lines("merge-base", one, other)[0]
        except Silent:
            return None

    def tree(self, id: str) -> Listing:
        if id in EMPTY_TREES.values():
            return {}
        listing = {}
        for field in self._fields("ls-tree", "-r", "-z", "--full-tree", id):
            facts, _, path = field.partition("\t")
            mode, _kind, blob = facts.split(" ")
            listing[path] = Entry(mode, blob)
        return listing

    def index(self) -> Iterator[Indexed]:
        """A path with a conflict comes several times."""
        with self._run("ls-files", "-z", "-v", "--stage", "--debug") as out:
            data = out.read()
        for found in _INDEX_ENTRY.finditer(data):
            tag, mode, id, stage, path, cached = map(os.fsdecode, found.groups())
            entry = Entry(mode, id, state="" if stage == "0" else "conflict")
            yield Indexed(path, entry, tag == "S" or tag.islower(), cached)

    def staged(self) -> Listing:
        return {each.path: each.entry for each in self.index() if not each.is_only_announced}

    def index_time(self) -> int:
        """In nanoseconds; 0 if there is no index."""
        path = os.path.join(self.top, self._lines("rev-parse", "--git-path", "index")[0])
        return os.stat(path).st_mtime_ns if os.path.exists(path) else 0

    def untracked(self, with_ignored: bool) -> list[str]:
        """A repository inside this one is listed as its folder, with a last slash."""
        return self._fields("ls-files", "-z", "--others", *(() if with_ignored else ("--exclude-standard",)))

    def switch(self, name: str, default: bool) -> bool:
        """A setting whose every value but false turns something on."""
        values = self.settings(f"^{re.escape(name)}$")
        return values[-1].lower() not in ("false", "no", "off", "0") if values else default

    def attributes(self, paths: list[str], names: Iterable[str]) -> dict[str, dict[str, str]]:
        """By path, those that are given: "set", "unset" or a value."""
        found: dict[str, dict[str, str]] = {path: {} for path in paths}
        for start in range(0, len(paths), MOST_PATHS // 4):
            fields = self._fields("check-attr", "-z", *names, "--", *paths[start : start + MOST_PATHS // 4])
            for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
                if value != "unspecified":
                    found[path][name] = value
        return found

    def commits_of_file(self, start: str, path: str) -> list[tuple[Commit, str | None]]:
        """Those that changed it, newest first, each with its blob. Their parents are among them."""
        options = ("--date-order", "--parents", "--format=%H %T %ct %P")
        commits = parse_commits(self._lines("rev-list", *options, start, "--", path))
        with self.diffs(((self.empty_tree, commit.tree) for commit in commits), [path]) as diffs:
            blobs = {each.step: each.blob for each in parse_changes(diffs) if each.path == os.fsencode(path)}
        return [(commit, (blobs.get(at) or b"").decode() or None) for at, commit in enumerate(commits)]
