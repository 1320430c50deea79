"""Deals one job's tasks out to the workers, and takes in what they find."""

import time
from typing import TYPE_CHECKING, Generic, TypeVar

from rf.core.progress import Progress
from rf.core.task import Task
from rf.search.workers.jobs import Job, Plan, Report, TaskContext, Turn, take_turn

if TYPE_CHECKING:
    from rf.search.workers.processes import Workers

SHORT_TURN, LONG_TURN = 0.002, 0.04  # seconds that a worker goes on before it reports
OWN_TURN = 0.0004  # the same for the process that deals, since a worker may be waiting for it
MOST_DEALT, MOST_OWN = 32, 8  # tasks for a turn of each
FEW_CORES = 4  # up to here, dealing leaves a process the time to do tasks itself
GRACE = 0.25  # seconds past the deadline, before a worker that is stuck inside the engine is killed
TICK = 0.2

T = TypeVar("T")


class Run(Generic[T]):
    """The tasks that are left of one job, and what it has found."""

    def __init__(self, plan: Plan[T], tasks: list[Task], progress: Progress) -> None:
        self.plan = plan
        self.progress = progress
        self.found: list[T] = []
        self.early: list[Task] = []
        self.late: list[Task] = []
        self.in_time = True
        self._job: Job[T] | None = None
        self._add(tasks)

    def _add(self, tasks: list[Task]) -> None:
        for task in tasks:
            (self.late if task.late else self.early).append(task)

    @property
    def job(self) -> Job[T]:
        """For this process."""
        if self._job is None:
            self._job = self.plan.build(*self.plan.arguments)
        return self._job

    @property
    def queue(self) -> list[Task]:
        return (self.early or self.late) if self.in_time else []

    def take(self, most: int) -> list[Task]:
        """The next tasks. A heavy one comes alone."""
        queue = self.queue
        count = 1 if queue[-1].heavy else max(1, most)
        batch = queue[-count:]
        del queue[-count:]
        return batch

    def accept(self, report: Report[T]) -> None:
        self.found += report.found
        self._add(report.tasks)
        self.progress.files += report.files
        if report.timed_out:
            self.progress.timed_out, self.in_time = True, False

    def follow_plan(self, news: list[T]) -> None:
        """Goes on to the plan's successor, if these findings call for that."""
        if self.plan.successor and any(map(self.plan.ends_at, news)):
            self.plan, self._job = self.plan.successor, None


class Sharing(Generic[T]):
    """Keeps `size` processes at work. This one may be among them, since what it finds needn't be sent."""

    def __init__(self, run: Run[T], workers: "Workers", size: int) -> None:
        self.run, self.workers, self.size = run, workers, size
        self.takes_part = size <= FEW_CORES and not (run.plan.heavy or run.plan.searches)
        self.idle = list(range(size))
        self.plans: dict[int, Plan[T]] = {}  # the last that each worker was sent
        self.start = time.monotonic()

    def finish(self) -> bool:
        """False if a worker is stuck past the deadline."""
        run, progress, seen = self.run, self.run.progress, 0
        while True:
            run.follow_plan(run.found[seen:])
            seen = len(run.found)
            while run.queue and self.idle and not self._is_left_to_this_process():
                self._deal(self.idle.pop())
            if run.queue and self.idle:
                context: TaskContext[T] = TaskContext(progress.deadline)
                run.accept(take_turn(run.job, run.take(MOST_OWN), context, OWN_TURN, light_only=True))
                self._hear(0)
            elif len(self.idle) == self.size:
                return True
            elif (left := progress.deadline + GRACE - time.monotonic()) > 0:
                self._hear(min(left, TICK))
            else:
                return False

    def _is_left_to_this_process(self) -> bool:
        """It stands in for the last idle worker, and keeps the last task."""
        queue = self.run.queue
        return self.takes_part and not queue[-1].heavy and (len(self.idle) == 1 or len(queue) == 1)

    def _hear(self, seconds: float) -> None:
        run = self.run
        for worker, report in self.workers.receive(seconds):
            run.accept(report)
            if report.has_kept:
                self._send_turn(worker, [])
            else:
                self.idle.append(worker)
        if run.progress.report:
            run.progress.report(run.progress.files)

    def _deal(self, worker: int) -> None:
        run = self.run
        if self.plans.get(worker) is not run.plan:
            self.plans[worker] = run.plan
            self.workers.send(worker, run.plan)
        self._send_turn(worker, run.take(min(MOST_DEALT, len(run.queue) // self.size)))
        self._send_turn(worker, [])  # a turn ahead, so that it needn't wait for the reply to a report

    def _send_turn(self, worker: int, tasks: list[Task]) -> None:
        run = self.run
        seconds, keeps = SHORT_TURN, 1.0
        if self.plans[worker] is not run.plan:
            # It is to hand everything back and get the new plan when idle. Sending it now could block both processes.
            keeps = 0
        elif len(run.queue) < self.size:  # others will soon want work
            keeps = 0.5
        else:  # they may wait for as long as a turn lasts, so a short job has short ones
            seconds = min(LONG_TURN, SHORT_TURN + (time.monotonic() - self.start) / 40)
        self.workers.send(worker, Turn(tasks, run.progress.deadline, seconds, keeps))
