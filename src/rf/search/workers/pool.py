"""Runs a job's tasks: in this process while the work is small, then on a worker a core."""

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Generic, TypeVar

from rf.core.progress import Progress
from rf.core.task import Task
from rf.search.workers.jobs import Job as Job
from rf.search.workers.jobs import Plan as Plan
from rf.search.workers.jobs import Report, Turn, take_turn
from rf.search.workers.jobs import TaskContext as TaskContext

if TYPE_CHECKING:
    from rf.search.workers.processes import Workers

SMALL_WORK = 300  # files; up to here, starting workers costs more than it saves
SMALL_SECONDS = 0.005  # the same for workers that are already running, since each must compile the pattern
SHORT_TURN, LONG_TURN = 0.002, 0.04  # seconds that a worker goes on before it reports
GRACE = 0.25  # seconds past the deadline, before a worker that is stuck inside the engine is killed
TICK = 0.2

T = TypeVar("T")


def _reports_from_here(job: Job[T], tasks: list[Task], progress: Progress) -> Iterator[Report[T]]:
    while tasks:
        report = take_turn(job, tasks, TaskContext(progress.deadline), 0)
        yield report
        tasks = report.tasks


def _turn(elapsed: float) -> float:
    """Others may wait for as long as a turn lasts, so a short job has short ones."""
    return min(LONG_TURN, 4 * SHORT_TURN + elapsed / 10)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Run(Generic[T]):
    """The tasks that are left of one job, and what it has found."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.found: list[T] = []
        self.early: list[Task] = []
        self.late: list[Task] = []
        self.in_time = True

    @property
    def queue(self) -> list[Task]:
        return (self.early or self.late) if self.in_time else []

    def take(self, workers: int) -> list[Task]:
        """The next tasks for one of that many workers."""
        queue = self.queue
        count = 1 if queue[-1].heavy else max(1, min(32, len(queue) // (2 * workers)))
        batch = queue[-count:]
        del queue[-count:]
        return batch

    def accept(self, report: Report[T]) -> None:
        self.found += report.found
        for task in report.tasks:
            (self.late if task.late else self.early).append(task)
        self.progress.files += report.files
        if report.timed_out:
            self.progress.timed_out, self.in_time = True, False


class WorkerPool:
    """Its workers start when they are first needed, and last until `stop`."""

    def __init__(self, size: int, start_method: str = "") -> None:
        self.size = size
        self.start_method = start_method
        self._workers: Workers | None = None

    def stop(self) -> None:
        if self._workers:
            self._workers.stop()
            self._workers = None

    def run(self, plan: Plan[T], tasks: Iterable[Task], progress: Progress) -> list[T]:
        """All that the job finds, in no particular order, or as much as it found in time."""
        run: _Run[T] = _Run(progress)
        run.accept(Report([], list(tasks), 0, False))
        if plan.heavy:
            self._share(plan, run)
            return run.found
        job, work, start = plan.build(*plan.arguments), 0, time.monotonic()
        while queue := run.queue:
            are_ready = self._workers and len(queue) > 1 and time.monotonic() - start > SMALL_SECONDS
            if queue[-1].heavy or are_ready or work + len(queue) > SMALL_WORK:
                self._share(plan, run)
                break
            context: TaskContext[T] = TaskContext(progress.deadline)
            run.accept(take_turn(job, [queue.pop()], context, 0))
            work += max(1, context.files + context.effort)
        return run.found

    def stream(self, plan: Plan[T], tasks: list[Task], progress: Progress) -> Iterator[T]:
        """What the job finds, in the order of the tasks, holding no more than one step's findings a worker.

        A step that leaves a task behind is continued, by the process that took it, before the next task's turn.
        """
        if plan.heavy or len(tasks) > 1 or any(task.heavy for task in tasks):
            reports = self._reports_in_order(plan, tasks, progress)
        else:
            reports = _reports_from_here(plan.build(*plan.arguments), tasks, progress)
        for report in reports:
            paused = time.monotonic()
            yield from report.found
            progress.deadline += time.monotonic() - paused  # a slow reader is no fault of the search
            if report.timed_out:
                progress.timed_out = True
                self.stop()
                return

    def _reports_in_order(self, plan: Plan[T], tasks: list[Task], progress: Progress) -> Iterator[Report[T]]:
        workers, waiting = self._started(plan, progress), deque(tasks)
        idle = list(range(self.size))
        turns: deque[int] = deque()
        ready: dict[int, Report[T]] = {}
        while waiting or turns:
            while idle and waiting:
                turns.append(idle.pop())
                workers.send(turns[-1], Turn([waiting.popleft()], progress.deadline, 0))
            while turns[0] not in ready:
                left = progress.deadline + GRACE - time.monotonic()
                if left < 0:
                    yield Report([], [], 0, timed_out=True)
                    return
                ready.update(workers.receive(min(left, TICK)))
            report = ready.pop(turns[0])
            yield report
            if report.tasks:
                workers.send(turns[0], Turn(report.tasks, progress.deadline, 0))
            else:
                idle.append(turns.popleft())

    def _started(self, plan: Plan[T], progress: Progress) -> "Workers":
        if self._workers is None:
            from rf.search.workers.processes import start_workers  # a small search needs none

            self._workers = start_workers(self.size, self.start_method)
        progress.workers = self.size
        for worker in range(self.size):
            self._workers.send(worker, plan)
        return self._workers

    def _share(self, plan: Plan[T], run: _Run[T]) -> None:
        workers, progress = self._started(plan, run.progress), run.progress
        idle = list(range(self.size))
        paused: list[int] = []  # those that have kept tasks
        outdated: set[int] = set()
        seen, start = 0, time.monotonic()
        while True:
            if plan.successor and any(map(plan.ends_at, run.found[seen:])):
                plan, outdated = plan.successor, set(range(self.size))
            seen = len(run.found)
            while paused or (idle and run.queue):
                worker, batch = (idle.pop(), run.take(self.size)) if idle and run.queue else (paused.pop(), [])
                if worker in outdated:
                    outdated.remove(worker)
                    workers.send(worker, plan)
                if len(run.queue) >= self.size:
                    workers.send(worker, Turn(batch, progress.deadline, _turn(time.monotonic() - start), keeps=1))
                else:  # others will soon want work
                    workers.send(worker, Turn(batch, progress.deadline, SHORT_TURN, keeps=0.5))
            if len(idle) == self.size:
                return
            left = progress.deadline + GRACE - time.monotonic()
            if left < 0:
                progress.timed_out = True
                self.stop()
                return
            for worker, report in workers.receive(min(left, TICK)):
                (paused if report.has_kept else idle).append(worker)
                run.accept(report)
            if progress.report:
                progress.report(progress.files)
