"""Searches git's past: each distinct blob once, then a replay to find where each match was last seen."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from typing import IO, NamedTuple

from rf.contract.limits import TEXT_CHARS, VCS_FOLDERS
from rf.git import repository as git
from rf.git.checkout import borrows_history, git_dir, top_of
from rf.git.timeline import Timeline
from rf.model.environment import prefix_of, printed
from rf.model.findings import NOT_HIDDEN, Hit, ReadAs, Unread
from rf.model.progress import TimeUp
from rf.model.request import Limits
from rf.model.source import Version
from rf.readings.table import SUFFIXES
from rf.search.blobs import ERROR, BlobKey, BlobScanner, Verdict
from rf.search.display import Line, show
from rf.search.pipeline import Search
from rf.search.reader import DEFERRED, LARGE
from rf.secrets.masks import for_commit_subject
from rf.sources.blob import Blob
from rf.system import programs
from rf.system.disk import is_within, resolved_operand
from rf.workers.pool import Task
from rf.workspace.filter import PathFilter
from rf.workspace.ignore import InForce
from rf.workspace.locate import Locator

BLOBS_PER_TASK = 1500
PARTIAL = "GIT_HISTORY_PARTIAL"


class Root(NamedTuple):
    """A PATH, as its repository knows it."""

    number: int
    inside: str  # from the repository's root; empty for the root itself


class History:
    def __init__(self, search: Search, bulky: bool) -> None:
        """With `bulky`, large binaries are read if nothing else matches."""
        self.search = search
        self.progress = search.progress
        self.environment = environment = search.request.environment
        self.scope = scope = search.request.scope
        self.limits = search.request.limits._replace(bulky=bulky)
        self.most = self.limits.max_commits
        self.reveal = search.request.lines.reveal
        self.filter = PathFilter(environment, scope._replace(no_ignore=True, hidden=True))
        self.locator = cache(lambda root: Locator(PathFilter(environment, scope), scope.paths[root]))
        self.found: list[Hit | Unread] = []
        self.paths_met: set[str] = set()

    def run(self) -> list[Hit | Unread]:
        if not programs.find("git", self.environment):
            return [Unread("GIT_ABSENT", "", "git is not installed, so history was not searched")]
        repositories: dict[str, list[Root]] = {}
        for number, path in enumerate(self.scope.paths):
            real = resolved_operand(self.environment.path(path)).rstrip(os.sep) or os.sep
            if top := top_of(real):
                repositories.setdefault(top, []).append(Root(number, printed(os.path.relpath(real, top))))
            else:
                self.found.append(Unread("GIT_NOT_WORK_TREE", path, "Not in a git work tree, so there is no history"))
        for top, roots in repositories.items():
            try:
                self._search(git.Repository(top, self.environment, self.progress.deadline), roots)
            except OSError as error:
                self._note(roots, ERROR, f"git couldn't read the history: {error}")
            except TimeUp:
                self.progress.timed_out = True
                self.paths_met.update(self.scope.paths[root.number] for root in roots)
        return self.found

    def _note(self, roots: list[Root], code: str, cause: str) -> None:
        self.found.append(Unread(code, self.scope.paths[roots[0].number], cause))

    def _search(self, repository: git.Repository, roots: list[Root]) -> None:
        confined_to, top = self.scope.confined_to, repository.top + "/"
        if confined_to and borrows_history(top) and not is_within(os.path.realpath(git_dir(top) or top), confined_to):
            raise git.GitError(".git leads out of the root")
        commits = repository.commits(self.most + 1)
        present = repository.objects_present() if repository.is_partial() else None
        if len(commits) > self.most:
            self._note(roots, PARTIAL, f"Only the newest {self.most} commits were searched; raise --max-commits")
        elif present is not None:
            self._note(roots, PARTIAL, "This is a partial clone, and only the versions on disk were searched")
        elif repository.is_shallow():
            self._note(roots, PARTIAL, "This is a shallow clone; git fetch --unshallow gets the older commits")
        timeline = Timeline([each for each in commits[: self.most] if present is None or each.tree in present])
        if not timeline.commits:
            return
        trees = [commit.tree for commit in timeline.commits]
        nothing = hashlib.new("sha1" if len(trees[0]) == 40 else "sha256", b"tree 0\0").hexdigest()
        pairs = (
            (trees[parents[0]] if parents else nothing, tree)
            for parents, tree in zip(timeline.parents, trees, strict=True)
        )
        place = cache(lambda path: self._place(roots, _text(path)))
        with repository.diffs(
            pairs, [root.inside for root in roots] if all(root.inside for root in roots) else []
        ) as diffs:
            paths: dict[BlobKey, bytes] = {}
            for _, path, blob in self._changes(diffs):
                if blob and place(path) and (present is None or blob.decode() in present):
                    paths.setdefault(_key(blob, path), path)
            newest_first = list(paths)[::-1]
            verdicts = self._scan(repository.top, sorted(newest_first, key=paths.__getitem__))
            for verdict in verdicts:
                if verdict.unread and (where := place(paths[verdict.key])):
                    cause = (
                        verdict.cause if verdict.unread != ERROR else f"git couldn't read a version: {verdict.cause}"
                    )
                    self.found.append(Unread(LARGE if verdict.unread == DEFERRED else verdict.unread, where[1], cause))
            # A version that matches as typed beats a newer one that matches in another case.
            for needs_case in (False, True):
                readings = {v.key: v.read_as for v in verdicts if v.read_as and v.read_as.variant.case == needs_case}
                if readings:
                    self.progress.allow(1)
                    repository.deadline = self.progress.deadline
                    changes = (change for change in git.parse_changes(diffs) if place(change.path))
                    self._replay(repository, timeline, changes, readings, roots)

    def _changes(self, diffs: IO[bytes]) -> Iterable[git.Change]:
        for change in git.parse_changes(diffs):
            self.progress.check()
            yield change

    def _scan(self, top: str, versions: list[BlobKey]) -> list[Verdict]:
        """The versions come by path, newest first, which is the order in which git unpacks deltas fastest."""

        def scan(versions: list[BlobKey], limits: Limits) -> list[Verdict]:
            size = max(50, min(BLOBS_PER_TASK, len(versions) // (2 * self.search.workspace.pool.size) + 1))
            tasks = [Task(versions[at : at + size], heavy=True) for at in range(0, len(versions), size)]
            return self.search.run_job(BlobScanner, self.search.request._replace(limits=limits), tasks, top)

        verdicts = scan(versions, self.limits._replace(bulky=False))
        deferred = [each.key for each in verdicts if each.unread == DEFERRED]
        if deferred and self.limits.bulky and all(not each.read_as or each.read_as.variant.case for each in verdicts):
            verdicts = [each for each in verdicts if each.unread != DEFERRED] + scan(deferred, self.limits)
        return verdicts

    def _replay(
        self,
        repository: git.Repository,
        timeline: Timeline,
        changes: Iterable[git.Change],
        readings: dict[BlobKey, ReadAs],
        roots: list[Root],
    ) -> None:
        numbers: dict[bytes, int] = {}
        flips: dict[int, dict[int, bool]] = {}
        versions: dict[tuple[int, int], BlobKey] = {}
        for commit, path, blob in changes:
            if blob and (version := _key(blob, path)) in readings:
                versions[commit, numbers.setdefault(path, len(numbers))] = version
            if path in numbers:
                flips.setdefault(commit, {})[numbers[path]] = (commit, numbers[path]) in versions
        endings = timeline.endings(flips)
        told = {
            number: timeline.commits[end.commit if end.removed_in is None else end.removed_in]
            for number, end in endings.items()
        }
        subjects = repository.subjects(
            {timeline.commits[each].id for end in endings.values() for each in end if each is not None}
        )
        here = top_of(self.environment.folder) == repository.top
        reached_by = "" if here else self.environment.relative(repository.top)
        for path, number in numbers.items():
            end, where = endings[number], self._place(roots, _text(path))
            written = end.commit
            while (written, number) not in versions:
                written = timeline.parents[written][0]
            version, holder = versions[written, number], timeline.commits[end.commit].id
            removed_in = None if end.removed_in is None else told[number].id
            subject = self._shown(subjects.get(told[number].id, ""))
            holders_subject = subjects.get(holder, "")
            if where and not self._is_skipped(*where):
                source = Blob(
                    name=where[1],
                    version=Version(holder, removed_in, told[number].time, subject),
                    id=version.blob,
                    repository=repository.top,
                    reached_by=reached_by,
                    inside=_text(path),
                    secret_subject=self._shown(holders_subject) != holders_subject[:TEXT_CHARS],
                )
                self.found.append(Hit(source, where[0], NOT_HIDDEN, readings[version]))

    def _is_skipped(self, root: int, path: str) -> bool:
        """Whether --skip kept the walk from the file on disk, which may well match still."""
        if not self.scope.skips_files or not os.path.isdir(self.environment.path(self.scope.paths[root])):
            return False
        return os.path.lexists(self.environment.path(path)) and self.locator(root).hidden_by(path) is None

    def _shown(self, subject: str) -> str:
        mask = None if self.reveal else for_commit_subject()
        return show(Line(subject.encode(), 1), None, mask).text[:TEXT_CHARS]

    def _place(self, roots: list[Root], path: str) -> tuple[int, str] | None:
        """Which PATH has this path of the repository in scope, and how rg would print it."""
        for number, inside in roots:
            if path == inside:
                self.paths_met.add(self.scope.paths[number])
                return number, printed(self.scope.paths[number])
            if not inside or path.startswith(inside + "/"):
                self.paths_met.add(self.scope.paths[number])
                prefix = prefix_of(self.scope.paths[number])
                below = path[len(inside) :].lstrip("/")
                if self._in_scope(prefix, below.split("/")):
                    return number, prefix + below
        return None

    def _in_scope(self, prefix: str, names: list[str]) -> bool:
        if self.scope.max_depth is not None and len(names) > self.scope.max_depth:
            return False
        for depth, name in enumerate(names, 1):
            is_folder = depth < len(names)
            if (is_folder and name in VCS_FOLDERS) or not self.filter.hidden_by(
                NOT_HIDDEN, InForce(), prefix + name, name, is_folder
            ):
                return False
            prefix += name + "/"
        return True


def _text(path: bytes) -> str:
    """A committed name needn't be one that this system could hold."""
    return path.decode(errors="surrogateescape")


def _key(blob: bytes, path: bytes) -> BlobKey:
    suffix = "." + _text(path.rpartition(b".")[2]) if b"." in path else ""
    return BlobKey(blob.decode(), suffix if suffix in SUFFIXES else "")
