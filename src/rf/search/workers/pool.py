"""Runs a job's tasks: in this process while the work is small, then on a worker a core."""

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from rf.core.progress import Progress
from rf.core.task import Task
from rf.search.workers.jobs import Job as Job
from rf.search.workers.jobs import Plan as Plan
from rf.search.workers.jobs import Report, Turn, take_turn
from rf.search.workers.jobs import TaskContext as TaskContext
from rf.search.workers.sharing import GRACE, TICK, Run, Sharing

if TYPE_CHECKING:
    from rf.search.workers.processes import Workers

SMALL_WORK = 300  # files; up to here, starting workers costs more than it saves
SMALL_SECONDS = 0.01  # the same for workers that are already running, since each must compile the pattern
# Tasks that are known to take more effort than this are shared at once: with running workers, and with new ones.
SMALL_EFFORT, LARGE_EFFORT = 100, 900

T = TypeVar("T")


def _reports_from_here(job: Job[T], tasks: list[Task], progress: Progress) -> Iterator[Report[T]]:
    while tasks:
        report = take_turn(job, tasks, TaskContext(progress.deadline), 0)
        yield report
        tasks = report.tasks


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerPool:
    """Its workers start when they are first needed, and last until `stop`."""

    def __init__(self, size: int, start_method: str = "") -> None:
        self.size = size
        self.start_method = start_method
        self._workers: Workers | None = None

    @property
    def pids(self) -> list[int]:
        return self._workers.pids if self._workers else []

    def stop(self) -> None:
        if self._workers:
            self._workers.stop()
            self._workers = None

    def run(self, plan: Plan[T], tasks: Iterable[Task], progress: Progress) -> list[T]:
        """All that the job finds, in no particular order, or as much as it found in time."""
        run = Run(plan, list(tasks), progress)
        if not plan.heavy:
            self._begin_here(run)
        if run.queue and not Sharing(run, self._started(progress), self.size).finish():
            progress.timed_out = True
            self.stop()
        return run.found

    def _begin_here(self, run: Run[T]) -> None:
        """Until the work turns out to be worth sharing."""
        if sum(task.effort for task in run.queue) > (SMALL_EFFORT if self._workers else LARGE_EFFORT):
            return
        job, work, start = run.job, 0, time.monotonic()
        while queue := run.queue:
            are_ready = self._workers and len(queue) > 1 and time.monotonic() - start > SMALL_SECONDS
            if queue[-1].heavy or are_ready or work + len(queue) > SMALL_WORK:
                return
            context: TaskContext[T] = TaskContext(run.progress.deadline)
            run.accept(take_turn(job, [queue.pop()], context, 0))
            work += max(1, context.files + context.effort)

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
        workers, waiting = self._started(progress), deque(tasks)
        idle = list(range(self.size))
        for worker in idle:
            workers.send(worker, plan)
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

    def _started(self, progress: Progress) -> "Workers":
        if self._workers is None:
            from rf.search.workers.processes import start_workers  # a small search needs none

            self._workers = start_workers(self.size, self.start_method)
        progress.workers = self.size
        return self._workers
