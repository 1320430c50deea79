"""Searches git's past: each distinct blob once, then a replay to find where each match was last seen."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import IO, NamedTuple, Protocol, TypeVar

from rf.core.environment import prefix_of, printed, slashed
from rf.core.findings import NOT_HIDDEN, Hit, ReadAs, Unread
from rf.core.limits import TEXT_CHARS
from rf.core.progress import Progress, TimeUp
from rf.core.request import Limits, Request
from rf.core.source import Introduction, Version
from rf.core.task import Task
from rf.files import programs
from rf.files.disk import is_within, resolved_operand
from rf.files.formats.table import SUFFIXES
from rf.files.git import repository as git
from rf.files.git.locate import Location, leaves, locate, submodules, way_to
from rf.files.git.timeline import Timeline
from rf.files.sources.blob import Blob
from rf.search import file_kinds
from rf.search.display import from_commit
from rf.search.history.blobs import ERROR, BlobKey, BlobScanner, Verdict
from rf.search.history.moves import MoveFinder, Removal
from rf.search.history.paths import HistoryPaths, Place, Root
from rf.search.passes import DAMAGED, DEFERRED, LARGE
from rf.search.workers.pool import Job

BLOBS_PER_TASK = 1500
REMOVALS_PER_TASK = 100
PARTIAL = "GIT_HISTORY_PARTIAL"

T = TypeVar("T")


class JobRunner(Protocol):
    """Runs a job's tasks on the workers, and gives all that they find."""

    def __call__(
        self, job: Callable[..., Job[T]], request: Request, tasks: Iterable[Task], *more: object
    ) -> list[T]: ...


class LastSeen(NamedTuple):
    """Where a path's match ends. The commits are numbers in the timeline."""

    path: bytes
    version: BlobKey
    commit: int
    removed_in: int | None
    added_in: int


class History:
    """Finds the repositories that the PATHs reach, and searches each."""

    def __init__(self, request: Request, progress: Progress, run_job: JobRunner, *, workers: int, bulky: bool) -> None:
        """With `bulky`, large binaries are read if nothing else matches."""
        self.request = request
        self.progress = progress
        self.run_job = run_job
        self.workers = workers
        self.environment = request.environment
        self.scope = request.scope
        self.limits = request.limits._replace(bulky=bulky)
        self.paths = HistoryPaths(request)
        self.paths_met = self.paths.met
        self.found: list[Hit | Unread] = []

    def run(self) -> list[Hit | Unread]:
        if not programs.find("git", self.environment):
            return [Unread("GIT_ABSENT", "", "git is not installed, so history was not searched")]
        repositories: dict[Location, list[Root]] = {}
        for number, path in enumerate(self.scope.paths):
            real = resolved_operand(self.environment.path(path)).rstrip(os.sep) or os.sep
            if location := locate(real, self.environment):
                self._add(repositories, location, [Root(number, printed(os.path.relpath(real, location.top)))])
            else:
                self.found.append(Unread("GIT_NOT_WORK_TREE", path, "Not in a git repository, so there is no history"))
        for location, roots in repositories.items():
            try:
                self._search(location, roots)
            except OSError as error:
                self.note(roots, ERROR, f"git couldn't read the history: {error}")
            except TimeUp:
                self.progress.timed_out = True
                self.paths_met.update(self.scope.paths[root.number] for root in roots)
        return self.found

    def note(self, roots: list[Root], code: str, cause: str) -> None:
        self.found.append(Unread(code, self.paths.name_of(roots[0]), cause))

    def _add(self, repositories: dict[Location, list[Root]], location: Location, roots: list[Root]) -> None:
        repositories.setdefault(location, []).extend(roots)
        paths = submodules(location.top, self.environment)
        if paths is None:
            self.note(roots, ERROR, "git couldn't read .gitmodules, so no submodule's history was searched")
        for path in paths or []:
            if inner := self.paths.in_submodule(roots, slashed(path)):
                self._add(repositories, Location(os.path.join(location.top, path)), inner)

    def _search(self, location: Location, roots: list[Root]) -> None:
        if self.scope.confined_to and leaves(location, self.scope.confined_to, self.environment):
            raise git.GitError("the repository leads out of the root")
        progress = self.progress
        repository = git.Repository(location.top, self.environment, progress.deadline, git_dir=location.git_dir)
        state = repository.state()
        present = repository.objects_present() if repository.is_partial() else None
        if present is not None:
            self.note(roots, PARTIAL, "This is a partial clone, and only the versions on disk were searched")
        elif state.shallow:
            self.note(roots, PARTIAL, "This is a shallow clone; git fetch --unshallow gets the older commits")
        _Pass(self, repository, roots, present, state.shallow).run()
        # A replacement hides the original and all that only it reaches. Of two rows for a path the first is kept.
        if state.has_replacements:
            progress.check()
            _Pass(self, repository.without_replacements(), roots, present, state.shallow).run()


class _Pass:
    """One search of one repository's commits."""

    def __init__(
        self,
        history: History,
        repository: git.Repository,
        roots: list[Root],
        present: set[str] | None,
        is_shallow: bool,
    ) -> None:
        """`present` has the objects of a partial clone."""
        self.history, self.repository, self.roots, self.present = history, repository, roots, present
        self.is_shallow = is_shallow
        self.request, self.progress = history.request, history.progress
        self.place = cache(lambda path: history.paths.place(roots, _text(path)))
        self.timeline = self._timeline()

    def run(self) -> None:
        if not self.timeline.commits:
            return
        inside = [root.inside for root in self.roots]
        with self.repository.diffs(self.timeline.tree_pairs(), inside if all(inside) else []) as diffs:
            paths = self._versions(diffs)
            newest_first = list(paths)[::-1]
            verdicts = self._scan(sorted(newest_first, key=paths.__getitem__))
            self._note_unread(verdicts, paths)
            # A version that matches as typed beats a newer one that matches in another case.
            for needs_case in (False, True):
                readings = {v.key: v.read_as for v in verdicts if v.read_as and v.read_as.variant.case == needs_case}
                if readings:
                    self.progress.allow(1)
                    self.repository.deadline = self.progress.deadline
                    self._add_hits(self._replay(diffs, readings), readings)

    def _timeline(self) -> Timeline:
        most = self.request.limits.max_commits
        commits = self.repository.commits(most + 1)
        if len(commits) > most:
            self.history.note(self.roots, PARTIAL, f"Only the newest {most} commits were searched; raise --max-commits")
        return Timeline([each for each in commits[:most] if self.present is None or each.tree in self.present])

    def _is_present(self, blob: bytes | None) -> bool:
        return self.present is None or blob is None or blob.decode() in self.present

    def _changes(self, diffs: IO[bytes]) -> Iterator[git.Change]:
        for change in git.parse_changes(diffs):
            self.progress.check()
            yield change

    def _versions(self, diffs: IO[bytes]) -> dict[BlobKey, bytes]:
        """Each distinct one that is in scope, oldest first, with the first path that had it."""
        paths: dict[BlobKey, bytes] = {}
        for _, path, blob, _ in self._changes(diffs):
            if blob and self.place(path) and self._is_present(blob):
                paths.setdefault(_key(blob, path), path)
        return paths

    def _scan(self, versions: list[BlobKey]) -> list[Verdict]:
        """The versions come by path, newest first, which is the order in which git unpacks deltas fastest."""

        def scan(versions: list[BlobKey], limits: Limits) -> list[Verdict]:
            size = max(50, min(BLOBS_PER_TASK, len(versions) // (2 * self.history.workers) + 1))
            tasks = [Task(versions[at : at + size], heavy=True) for at in range(0, len(versions), size)]
            return self.history.run_job(BlobScanner, self.request._replace(limits=limits), tasks, self.repository)

        limits = self.history.limits
        verdicts = scan(versions, limits._replace(bulky=False))
        deferred = [each.key for each in verdicts if each.unread == DEFERRED]
        if deferred and limits.bulky and all(not each.read_as or each.read_as.variant.case for each in verdicts):
            verdicts = [each for each in verdicts if each.unread != DEFERRED] + scan(deferred, limits)
        return verdicts

    def _note_unread(self, verdicts: list[Verdict], paths: dict[BlobKey, bytes]) -> None:
        """A version that is damaged was committed that way."""
        for key, _, code, cause in verdicts:
            if code and (place := self.place(paths[key])):
                cause = f"git couldn't read a version: {cause}" if code == ERROR else cause
                unread = Unread(LARGE if code == DEFERRED else code, place.name, cause, on_purpose=code == DAMAGED)
                self.history.found.append(unread)

    def _replay(self, diffs: IO[bytes], readings: dict[BlobKey, ReadAs]) -> list[LastSeen]:
        numbers: dict[bytes, int] = {}  # of the paths that have matched
        flips: dict[int, dict[int, bool]] = {}
        versions: dict[tuple[int, int], BlobKey] = {}  # by commit and path, where a matching one was written
        matching = {key.blob.encode() for key in readings}
        for commit, path, blob, _ in git.parse_changes(diffs):
            if blob and blob in matching and (version := _key(blob, path)) in readings and self.place(path):
                versions[commit, numbers.setdefault(path, len(numbers))] = version
            if path in numbers:
                flips.setdefault(commit, {})[numbers[path]] = (commit, numbers[path]) in versions
        endings = self.timeline.endings(flips)
        found = []
        for path, number in numbers.items():
            written = endings[number].commit
            while (written, number) not in versions:
                written = self.timeline.parents[written][0]
            found.append(LastSeen(path, versions[written, number], *endings[number]))
        return found

    def _add_hits(self, found: list[LastSeen], readings: dict[BlobKey, ReadAs]) -> None:
        commits = self.timeline.commits
        numbers = {number for each in found for number in (each.commit, each.removed_in, each.added_in)}
        bylines = self.repository.bylines({commits[number].id for number in numbers if number is not None})
        subjects = {commit: byline.subject for commit, byline in bylines.items()}
        moves = self._moves(found, readings)
        reached_by, git_dir = way_to(Location(self.repository.top, self.repository.git_dir), self.request.environment)
        for each in found:
            place: Place | None = self.place(each.path)
            if not place or self.history.paths.is_skipped(place):
                continue
            holder = commits[each.commit]
            removal = None if each.removed_in is None else commits[each.removed_in]
            version = Version(
                commit=holder.id,
                removed_in=removal.id if removal else None,
                time=(removal or holder).time,
                subject=self._shown(subjects.get((removal or holder).id, "")),
                moved_to=moves.get(each.path),
            )
            holders_subject = subjects.get(holder.id, "")
            source = Blob(
                name=place.name,
                version=version,
                id=each.version.blob,
                repository=self.repository.top,
                reached_by=reached_by,
                inside=_text(each.path),
                secret_subject=self._shown(holders_subject) != holders_subject[:TEXT_CHARS],
                git_dir=git_dir,
                as_stored=self.repository.as_stored,
            )
            kind = file_kinds.kind_of(file_kinds.below(place.name, prefix_of(self.request.scope.paths[place.root])))
            hit = Hit(source, place.root, NOT_HIDDEN, readings[each.version], kind=kind)
            self.history.found.append(hit._replace(introduced=self._introduction(each.added_in, bylines)))

    def _introduction(self, number: int, bylines: dict[str, git.Byline]) -> Introduction | None:
        """None where the history that was read ends at that commit, so that an older one may have brought the match."""
        commit, parents = self.timeline.commits[number], self.timeline.parents[number]
        if len(parents) < len(commit.parents) or (self.is_shallow and not parents):
            return None
        author, subject = bylines.get(commit.id, git.Byline())
        return Introduction(commit.id, commit.time, self._shown(author), self._shown(subject))

    def _moves(self, found: list[LastSeen], readings: dict[BlobKey, ReadAs]) -> dict[bytes, str]:
        """The name under which each path's match went on, where it did."""
        try:
            removals = [each for each in self._removals(found, readings) if each.others]
        except git.GitError:  # an object that is out of scope is missing
            return {}
        except TimeUp:
            self.progress.timed_out = True
            return {}
        if not removals:
            return {}
        size = REMOVALS_PER_TASK
        tasks = [Task(removals[at : at + size], heavy=True) for at in range(0, len(removals), size)]
        variants = list({read_as.variant for read_as in readings.values()})
        moves = self.history.run_job(MoveFinder, self.request, tasks, self.repository, variants)
        return {old: self._name(new) for old, new in moves}

    def _removals(self, found: list[LastSeen], readings: dict[BlobKey, ReadAs]) -> list[Removal]:
        """The whole of each commit that took a match away, since a match may move out of scope."""
        lost: dict[tuple[str, str], set[bytes]] = {}
        for each in found:
            if each.removed_in is not None:
                lost.setdefault(self.timeline.tree_pair(each.removed_in, each.commit), set()).add(each.path)
        if not lost:
            return []
        losers = list(lost.values())
        removals = [Removal([], []) for _ in losers]
        with self.repository.diffs(lost, []) as diffs:
            for change in self._changes(diffs):
                if not (self._is_present(change.old) and self._is_present(change.blob)):
                    continue
                if change.path in losers[change.step]:
                    removals[change.step].losers.append(change)
                elif change.blob and change.blob != change.old and self._may_match(change.blob, change.path, readings):
                    removals[change.step].others.append(change)
        return removals

    def _may_match(self, blob: bytes, path: bytes, readings: dict[BlobKey, ReadAs]) -> bool:
        if self.place(path):
            return _key(blob, path) in readings
        root = self.request.scope.confined_to
        return root is None or is_within(os.path.normpath(os.path.join(self.repository.top, _text(path))), root)

    def _name(self, path: bytes) -> str:
        place: Place | None = self.place(path)
        return place.name if place else self.request.environment.relative(f"{self.repository.top}/{_text(path)}")

    def _shown(self, subject: str) -> str:
        return from_commit(subject, self.request.lines.reveal).text


def _text(path: bytes) -> str:
    """A committed name needn't be one that this system could hold."""
    return path.decode(errors="surrogateescape")


def _key(blob: bytes, path: bytes) -> BlobKey:
    return BlobKey(blob.decode(), _suffix(path))


@lru_cache(maxsize=4096)
def _suffix(path: bytes) -> str:
    suffix = "." + _text(path.rpartition(b".")[2]) if b"." in path else ""
    return suffix if suffix in SUFFIXES else ""
