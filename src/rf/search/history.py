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
from rf.matchers.pattern import Query
from rf.model.findings import Hit, Past
from rf.readings.reader import DEFERRED, LARGE, Limits, Reading
from rf.readings.streams import RG_ARCHIVES
from rf.search.blobs import ERROR, BlobScanner, Verdict, Version
from rf.search.display import Line, show
from rf.secrets.masks import for_commit_subject
from rf.system.disk import is_within, resolved_operand
from rf.workers.pool import Plan, Pool, Shift, Task, TimeUp
from rf.workspace.ignore import InForce, slashed
from rf.workspace.locate import Locator
from rf.workspace.scope import CLEAR, Judge, Scope
from rf.workspace.walk import Gap, prefix_of, printed, root_folder

BLOBS_PER_TASK = 1500
PARTIAL = "GIT_HISTORY_PARTIAL"


class Root(NamedTuple):
    """A PATH, as its repository knows it."""

    number: int
    inside: str  # from the repository's root; empty for the root itself


class Search:
    def __init__(self, pool: Pool, scope: Scope, query: Query, limits: Limits, most: int, reveal: bool) -> None:
        self.pool = pool
        self.scope = scope
        self.query = query
        self.limits = limits
        self.most = most
        self.reveal = reveal
        self.judge = Judge(scope._replace(no_ignore=True, hidden=True))
        self.locator = cache(lambda root: Locator(Judge(scope), root_folder(scope.paths[root], root)))
        self.found: list[Hit | Gap] = []
        self.roots_met: set[int] = set()

    def run(self) -> None:
        if not git.is_installed():
            self.found.append(Gap("GIT_ABSENT", "", "git is not installed, so history was not searched"))
            return
        repositories: dict[str, list[Root]] = {}
        for number, path in enumerate(self.scope.paths):
            real = resolved_operand(path).rstrip(os.sep) or os.sep
            if top := top_of(real):
                repositories.setdefault(top, []).append(Root(number, printed(os.path.relpath(real, top))))
            else:
                self.found.append(Gap("GIT_NOT_WORK_TREE", path, "Not in a git work tree, so there is no history"))
        for top, roots in repositories.items():
            try:
                self._search(git.Repository(top, self.pool.deadline), roots)
            except OSError as error:
                self._note(roots, ERROR, f"git couldn't read the history: {error}")
            except TimeUp:
                self.pool.timed_out = True
                self.roots_met.update(root.number for root in roots)

    def _note(self, roots: list[Root], code: str, cause: str) -> None:
        self.found.append(Gap(code, self.scope.paths[roots[0].number], cause))

    def _search(self, repository: git.Repository, roots: list[Root]) -> None:
        fence, top = self.scope.fence, repository.top + "/"
        if fence and borrows_history(top) and not is_within(os.path.realpath(git_dir(top) or top), fence):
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
            paths: dict[Version, bytes] = {}
            for _, path, blob in self._changes(diffs):
                if blob and place(path) and (present is None or blob.decode() in present):
                    paths.setdefault(_version(blob, path), path)
            newest_first = list(paths)[::-1]
            verdicts = self._scan(repository.top, sorted(newest_first, key=paths.__getitem__))
            for verdict in verdicts:
                if verdict.gap and (where := place(paths[verdict.version])):
                    cause = verdict.cause if verdict.gap != ERROR else f"git couldn't read a version: {verdict.cause}"
                    self.found.append(Gap(LARGE if verdict.gap == DEFERRED else verdict.gap, where[1], cause))
            # A version that matches as typed beats a newer one that matches in another case.
            for needs_case in (False, True):
                readings = {
                    v.version: v.reading for v in verdicts if v.reading and v.reading.variant.case == needs_case
                }
                if readings:
                    self.pool.allow(1)
                    repository.deadline = self.pool.deadline
                    changes = (change for change in git.parse_changes(diffs) if place(change.path))
                    self._replay(repository, timeline, changes, readings, roots)

    def _changes(self, diffs: IO[bytes]) -> Iterable[git.Change]:
        clock = Shift(self.pool.deadline)
        for change in git.parse_changes(diffs):
            clock.check()
            yield change

    def _scan(self, top: str, versions: list[Version]) -> list[Verdict]:
        """The versions come by path, newest first, which is the order in which git unpacks deltas fastest."""

        def scan(versions: list[Version], limits: Limits) -> list[Verdict]:
            size = max(50, min(BLOBS_PER_TASK, len(versions) // (2 * self.pool.size) + 1))
            tasks = [Task(versions[at : at + size], heavy=True) for at in range(0, len(versions), size)]
            return self.pool.run(Plan(BlobScanner, (top, self.query, limits)), tasks)

        verdicts = scan(versions, self.limits._replace(bulky=False))
        deferred = [each.version for each in verdicts if each.gap == DEFERRED]
        if deferred and self.limits.bulky and all(not each.reading or each.reading.variant.case for each in verdicts):
            verdicts = [each for each in verdicts if each.gap != DEFERRED] + scan(deferred, self.limits)
        return verdicts

    def _replay(
        self,
        repository: git.Repository,
        timeline: Timeline,
        changes: Iterable[git.Change],
        readings: dict[Version, Reading],
        roots: list[Root],
    ) -> None:
        numbers: dict[bytes, int] = {}
        flips: dict[int, dict[int, bool]] = {}
        versions: dict[tuple[int, int], Version] = {}
        for commit, path, blob in changes:
            if blob and (version := _version(blob, path)) in readings:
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
        here = top_of(os.path.realpath(".")) == repository.top
        reached_by = "" if here else slashed(os.path.relpath(repository.top))
        for path, number in numbers.items():
            end, where = endings[number], self._place(roots, _text(path))
            written = end.commit
            while (written, number) not in versions:
                written = timeline.parents[written][0]
            version, holder = versions[written, number], timeline.commits[end.commit].id
            removed_in = None if end.removed_in is None else told[number].id
            subject = self._shown(subjects.get(told[number].id, ""))
            holders_subject = subjects.get(holder, "")
            past = Past(
                repository.top,
                reached_by,
                _text(path),
                version.blob,
                holder,
                removed_in,
                told[number].time,
                subject,
                secret_subject=self._shown(holders_subject) != holders_subject[:TEXT_CHARS],
            )
            if where and not self._is_skipped(*where):
                self.found.append(Hit(where[1], where[0], CLEAR, readings[version], past))

    def _is_skipped(self, root: int, path: str) -> bool:
        """Whether --skip kept the walk from the file on disk, which may well match still."""
        if not self.scope.skip.intersection(("ignore", "hidden")) or not os.path.isdir(self.scope.paths[root]):
            return False
        return os.path.lexists(path) and self.locator(root).veil(path) is None

    def _shown(self, subject: str) -> str:
        mask = None if self.reveal else for_commit_subject()
        return show(Line(subject.encode(), 1), None, mask).text[:TEXT_CHARS]

    def _place(self, roots: list[Root], path: str) -> tuple[int, str] | None:
        """Which PATH has this path of the repository in scope, and how rg would print it."""
        for number, inside in roots:
            if path == inside:
                self.roots_met.add(number)
                return number, printed(self.scope.paths[number])
            if not inside or path.startswith(inside + "/"):
                self.roots_met.add(number)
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
            if (is_folder and name in VCS_FOLDERS) or not self.judge.veil(
                CLEAR, InForce(), prefix + name, name, is_folder
            ):
                return False
            prefix += name + "/"
        return True


def _text(path: bytes) -> str:
    """A committed name needn't be one that this system could hold."""
    return path.decode(errors="surrogateescape")


def _version(blob: bytes, path: bytes) -> Version:
    suffix = "." + _text(path.rpartition(b".")[2]) if b"." in path else ""
    return Version(blob.decode(), suffix if suffix in RG_ARCHIVES else "")
