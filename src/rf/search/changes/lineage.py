"""Follows one symbol back through the commits, to the one that brought it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rf.core.findings import Unread
from rf.files.git.repository import Commit
from rf.files.git.versions import Entry, Listing
from rf.search.changes import files
from rf.search.changes.counterparts import Found, counterpart, namesake, symbol_named
from rf.search.changes.nodes import likeness
from rf.search.changes.project import PARTIAL, Content, GitProject
from rf.search.changes.signatures import interface
from rf.search.changes.text import Text

READ_AHEAD = 40  # versions of the file, for each run of git


class Step(NamedTuple):
    commit: Commit
    change: str  # as in a diff; or "oldest", where a shallow clone ends, and the commit may only hold the symbol
    path: str
    old_path: str | None = None  # where it was before, if that is elsewhere
    old_name: str | None = None  # masked
    versions: tuple[Found | None, Found] | None = None


@dataclass
class Lineage:
    path: str = ""
    steps: list[Step] = field(default_factory=list)  # newest first
    is_uncommitted: bool = False  # the symbol on disk isn't as HEAD has it


class Tracer:
    def __init__(self, project: GitProject, keeps_texts: bool) -> None:
        """Without `keeps_texts`, the steps have no `versions`."""
        self.project, self.git = project, project.git
        self.keeps_texts = keeps_texts
        self.lineage = Lineage()  # it has what was found so far, if time runs out
        self._contents: dict[str, Content] = {}
        self._paths: list[str] = []  # all that the file has had

    def trace(self, path: str, name: str, line: int) -> None:
        """The symbol whose name is on that line of the file on disk."""
        text, head = self._text(path, Entry("", "", on_disk=True)), self.git.id_of("HEAD")
        symbol = text and symbol_named(text, name, line)
        if not text or not symbol:
            return
        current, self.lineage.path = Found(text, symbol), path
        committed = self._in_commit(head, current, None) if head else None
        self.lineage.is_uncommitted = not committed or committed.lines != current.lines
        pending = [(head, committed)] if head and committed else []
        followed = set()
        while pending:
            start, found = pending.pop()
            if (start, found.path) not in followed:
                followed.add((start, found.path))
                pending += self._follow(start, found)

    def _follow(self, start: str, found: Found) -> Iterator[tuple[str, Found]]:
        """Within one file. Gives the commits from which to go on under an older path."""
        history = self.git.commits_of_file(start, found.path)
        blobs = {commit.id: blob for commit, blob in history}
        reached = {history[0][0].id: found} if history else {}
        for at, (commit, _) in enumerate(history):
            if not (new := reached.pop(commit.id, None)):
                continue
            self.project.progress.check()
            present = {parent: blob for parent in commit.parents if (blob := blobs.get(parent))}
            if any(blob not in self._contents for blob in present.values()):
                self._read_ahead(
                    new.path, [*present.values(), *(blob for _, blob in history[at:][:READ_AHEAD] if blob)]
                )
            texts = {parent: self._text(new.path, Entry("", blob)) for parent, blob in present.items()}
            if None in texts.values():  # it can't be told what this commit did
                continue
            older = {parent: old for parent, text in texts.items() if text and (old := counterpart(new, text))}
            if not older:
                yield from self._began(commit, new, is_new_file=not present)
                continue
            same = next((parent for parent, old in older.items() if old.lines == new.lines), None)
            if not same:
                self._changed(commit, next(iter(older.values())), new)
            for parent in [same] if same else older:
                reached.setdefault(parent, older[parent])

    def _began(self, commit: Commit, new: Found, is_new_file: bool) -> Iterator[tuple[str, Found]]:
        """The file had no such symbol before this commit, or had another path."""
        stored = self.git.commit_named(commit.id)  # with the parents that it really has
        parents = stored.parents if stored else ()
        for parent in parents if is_new_file else ():
            if old := self._in_commit(parent, new, commit.id):
                if old.lines != new.lines:
                    self._changed(commit, old, new)
                yield parent, old
                return
        source = self._taken_from(parents[0], commit.id, new) if parents else None
        change = "moved" if source else "oldest" if not parents and self.project.is_shallow else "added"
        self._add(Step(commit, change, new.path, source), None, new)

    def _changed(self, commit: Commit, old: Found, new: Found) -> None:
        before, after = old.symbol, new.reread.symbol
        change = "body" if interface(old.text, before) == interface(new.text, after) else "signature"
        old_name = old.text.shown(before).name if before.name != after.name else None
        self._add(Step(commit, change, new.path, old.path if old.path != new.path else None, old_name), old, new)

    def _in_commit(self, commit: str, new: Found, later: str | None) -> Found | None:
        """`new` is the symbol in the `later` commit, or else on disk. Its file may have been renamed since."""
        path, listing = new.path, self.project.committed(commit)
        if path not in listing:
            after = self.project.committed(later) if later else self.project.on_disk()
            gone: Listing = {each: entry for each, entry in listing.items() if each not in after}
            path = files.renames(self.project, gone, {path: after[path]}).get(path, "") if path in after else ""
        text = self._text(path, listing[path]) if path else None
        return counterpart(new, text) if text else None

    def _taken_from(self, parent: str, commit: str, new: Found) -> str | None:
        changes = files.differing(self.project.committed(parent), self.project.committed(commit))
        changes = [change for change in changes if change.old and change.path != new.path]
        contents = self.project.contents([version for change in changes for version in change.versions])
        name_line = new.text.lines[new.symbol.name_line - 1].strip()
        for change in changes:
            before, after = next(contents), next(contents) if change.new else b""
            if (
                isinstance(before, bytes)
                and isinstance(after, bytes)
                and before.count(name_line) > after.count(name_line)
            ):
                old = namesake(new, Text(self.project.request, [change.path], before))
                if old and likeness(old.lines, new.lines) > 0.5:
                    return change.path
        return None

    def _add(self, step: Step, old: Found | None, new: Found) -> None:
        self.lineage.steps.append(step._replace(versions=(old, new)) if self.keeps_texts else step)

    def _read_ahead(self, path: str, blobs: list[str]) -> None:
        self._contents = dict(zip(blobs, self.project.contents([(path, Entry("", id)) for id in blobs]), strict=True))

    def _text(self, path: str, entry: Entry) -> Text | None:
        content = (
            self._contents[entry.id] if entry.id in self._contents else next(self.project.contents([(path, entry)]))
        )
        if path not in self._paths:
            self._paths += [path, self.project.absolute(path)]
        if isinstance(content, str):
            cause = f"A version of the file is {content}, so the commits before it are unknown"
            self.project.unread.append(Unread(PARTIAL, self.project.name_of(path), cause))
            return None
        return Text(self.project.request, [path, *self._paths], content)
