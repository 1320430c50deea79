"""What every search verb runs: walk and scan, then large files and history if they are needed."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from rf.core.environment import printed
from rf.core.failure import Failure
from rf.core.findings import Findings, Hit, Unread
from rf.core.limits import BULKY_BYTES
from rf.core.progress import Progress
from rf.core.request import STDIN, Request
from rf.core.session import Host
from rf.core.task import Task
from rf.files.disk import resolved_operand
from rf.files.git.unchanged import with_damage_on_purpose
from rf.files.sources.stdin import spooled
from rf.files.walk.walker import VcsFolder, Visit
from rf.match.regex import engine_for
from rf.match.regex.tree import PatternError
from rf.search.name_scanner import NameScanner
from rf.search.owners import with_owners
from rf.search.passes import LARGE
from rf.search.scanner import Scanner
from rf.search.stdin_scanner import StdinScanner
from rf.search.unmatched import UnmatchedScanner
from rf.search.walking import Deferred, Found, Near
from rf.search.workers.pool import Job, Plan
from rf.search.workspace import Workspace

T = TypeVar("T")


class Search:
    """One call's use of a workspace."""

    def __init__(self, request: Request, workspace: Workspace, progress: Progress) -> None:
        self.request = request
        self.workspace = workspace
        self.progress = progress
        self.engine = engine_for(request.environment)
        self._near: list[Near] = []
        self._literals_put_off: tuple[str, ...] = ()
        self.paths_in_history: set[str] = set()

    def beside(self, request: Request) -> "Search":
        """A further search of the same call, with its workers and its deadline."""
        return Search(request, self.workspace, self.progress)

    @property
    def near(self) -> list[Near]:
        """The files that a repaired pattern could match."""
        if literals := self._literals_put_off:
            self._literals_put_off = ()
            self._near = [each for each in self.scan(self.request, hint_literals=literals) if type(each) is Near]
            self.progress.timed_out = False  # a hint that is cut short takes nothing from the answer
        return self._near

    def run(self, hint_literals: tuple[str, ...] = ()) -> Findings:
        request = self.request
        if self.workspace.has_index and request.query.kind == "regex":  # most answers need no hint
            self._literals_put_off, hint_literals = hint_literals, ()
        if not request.lines.max_lines:  # as in rg, -m0 reads nothing
            return Findings([], [])
        found = self.scan_stdin() + self.scan(request, hint_literals=hint_literals)
        self._near = [each for each in found if type(each) is Near]
        found = self._with_deferred(found) + special_files(request)
        if request.limits.history and "history" not in request.query.skip:
            from rf.search.history.scan import History  # few calls need it

            history = History(
                request, self.progress, self.run_job, workers=self.workspace.pool.size, bulky=not _has_exact(found)
            )
            found += history.run()
            self.paths_in_history = history.paths_met
        return self.findings(found)

    def scan(
        self, request: Request, tasks: Iterable[Task] | None = None, hint_literals: tuple[str, ...] = ()
    ) -> list[Found]:
        """Without `tasks`, of all the files in the request's scope."""
        tasks = self.workspace.files(request, hint_literals) if tasks is None else tasks
        if request.query.kind in ("name", "path"):
            return self.run_job(NameScanner, request, tasks, hint_literals)
        if request.query.without_match:
            return self.run_job(UnmatchedScanner, request, tasks)
        plan: Plan[Found] = plan_of(Scanner, request)
        if hint_literals:  # they slow the scan, and are of no use once the answer has a row
            plan = plan_of(Scanner, request, hint_literals)._replace(successor=plan, ends_at=_is_default_row)
        return self._run(plan, tasks)

    def run_job(self, job: Callable[..., Job[T]], request: Request, tasks: Iterable[Task], *more: object) -> list[T]:
        return self._run(plan_of(job, request, *more), tasks)

    def _run(self, plan: Plan[T], tasks: Iterable[Task]) -> list[T]:
        try:
            return self.workspace.pool.run(plan, tasks, self.progress)
        except PatternError as error:  # a long pattern is first compiled here, and so is any in its other forms
            remedy = "Correct it, or use -F for literal text. If it is too big, split it up, or add -s."
            raise Failure("BAD_PATTERN", f"A pattern doesn't compile: {error}.", remedy) from None

    def scan_stdin(self) -> list[Found]:
        spooled = self.request.run.stdin
        if not spooled:
            return []
        if self.progress.timed_out:  # the input never ended, but what came is still searched
            self.progress.allow(1)
        return self.run_job(
            StdinScanner, self.request, [Task(spooled, heavy=os.path.getsize(spooled.path) > BULKY_BYTES)]
        )

    def findings(self, found: list[Found]) -> Findings:
        hits = _one_a_file(self.request, [each for each in found if type(each) is Hit])
        unread = [each for each in found if type(each) is Unread]
        # Beside a row, damage leaves the answer complete anyway. A hit for a definition may yet prove to be no row.
        if self.request.query.defined_name or not any(map(_is_default_row, hits)):
            unread = with_damage_on_purpose(unread, self.request.environment)
        return Findings(
            hits=with_owners(self.request, hits, self.progress),
            unread=unread,
            timed_out=self.progress.timed_out,
            vcs_folders=frozenset(each.name for each in found if type(each) is VcsFolder),
        )

    def _with_deferred(self, found: list[Found]) -> list[Found]:
        """Large binaries and archives are read only to keep an empty answer true."""
        deferred = [each for each in found if type(each) is Deferred]
        if not deferred:
            return found
        if self.progress.timed_out or _has_exact(found):
            large = [each for each in deferred if each.large]
            return [*found, *(Unread(LARGE, folder.path + name, "", folder.hidden_by) for folder, name, _ in large)]
        request = self.request._replace(limits=self.request.limits._replace(bulky=True))
        again = {folder.path + name for folder, name, _ in deferred}
        kept = [each for each in found if not (type(each) is Hit and each.name in again)]
        return kept + self.scan(request, [Visit(folder, [name]).task(heavy=True) for folder, name, _ in deferred])


@contextmanager
def searching(request: Request, host: Host, progress: Progress | None = None) -> Iterator[Search]:
    """In a cold call, no worker outlives the `with` block. `progress` is for a call whose time is already running."""
    progress = progress or Progress(request.run.timeout, host.progress)
    with ExitStack() as stack:
        if STDIN in request.scope.paths and host.read_stdin:
            stdin = stack.enter_context(spooled(host.read_stdin, progress))
            request = request._replace(run=request.run._replace(stdin=stdin))
        yield Search(request, stack.enter_context((host.workspace or Workspace.for_one)(request)), progress)


def plan_of(job: Callable[..., Job[T]], request: Request, *more: object) -> Plan[T]:
    return Plan(job, (request, *more), heavy=request.query.may_stall)


def _is_default_row(found: Found) -> bool:
    return type(found) is Hit and not found.filters and not found.hidden_by.worktree


def _has_exact(found: list[Found]) -> bool:
    return any(type(each) is Hit and not each.read_as.variant.case for each in found)


def special_files(request: Request) -> list[Found]:
    found: list[Found] = []
    for path in request.scope.paths:
        place = request.environment.path(path)
        if not os.path.isdir(place) and not os.path.isfile(place) and os.path.exists(place) and path != os.devnull:
            found.append(Unread("UNREADABLE", path, "a device, socket or FIFO"))
    return found


def _one_a_file(request: Request, hits: list[Hit]) -> list[Hit]:
    """However many PATHs reach it, and whether on disk or in history."""
    paths = request.scope.paths
    if len(paths) == 1 and not request.limits.history:
        return hits
    cuts = [len(printed(path).rstrip("/")) for path in paths]
    places = [resolved_operand(request.environment.path(path)) for path in paths]
    best: dict[str, Hit] = {}
    for hit in sorted(
        hits, key=lambda hit: (hit.read_as.variant.case, "history" in hit.filters, len(hit.filters), hit.root)
    ):
        place = os.path.normpath(f"{places[hit.root]}/{hit.name[cuts[hit.root] :]}")
        kept, past = best.setdefault(place, hit), hit.source.version
        if past and not past.removed_in and not kept.source.version:  # history knows who brought the match on disk
            best[place] = kept._replace(introduced=kept.introduced or hit.introduced)
    return list(best.values())
