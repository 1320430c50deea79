"""Runs a job's tasks: in this process while the work is small, then on a worker a core."""

import os
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from rf.workers.processes import Crew

SMALL_WORK = 300  # files; up to here, starting workers costs more than it saves
SHORT_TURN, LONG_TURN = 0.002, 0.04  # seconds that a worker goes on before it hands back what is left
GRACE = 0.25  # seconds past the deadline, before a worker that is stuck inside the engine is killed
TICK = 0.2


class TimeUp(Exception):
    """The deadline has passed."""


class Task(NamedTuple):
    work: Any
    late: bool = False  # waits until all else is done
    heavy: bool = False  # may take long, so it runs where it can be killed


class Shift:
    """What a job has found, and the tasks that it has come upon."""

    def __init__(self, deadline: float, parent: int | None = None) -> None:
        self.deadline = deadline
        self.parent = parent
        self.found: list[Any] = []
        self.tasks: list[Task] = []
        self.files = 0
        self.effort = 0  # work beyond the reading of those files, counted in files
        self.timed_out = False

    def check(self) -> None:
        if self.parent is not None and os.getppid() != self.parent:
            os._exit(1)
        if time.monotonic() > self.deadline:
            raise TimeUp


class Job(Protocol):
    def step(self, task: Task, shift: Shift) -> None: ...


class Plan(NamedTuple):
    """How each process builds its job, since compiled patterns can't be sent."""

    build: Callable[..., Job]
    arguments: tuple[Any, ...]


class Report(NamedTuple):
    found: list[Any]
    tasks: list[Task]
    files: int
    timed_out: bool


def take_turn(job: Job, tasks: list[Task], shift: Shift, seconds: float) -> Report:
    """Works depth first for about that long. Late tasks that turn up among the others are handed back."""
    stop, late = time.monotonic() + seconds, tasks[-1].late
    later: list[Task] = []
    try:
        while tasks:
            shift.check()
            job.step(tasks.pop(), shift)
            for task in shift.tasks:
                (tasks if late or not task.late else later).append(task)
            shift.tasks.clear()
            if time.monotonic() >= stop:
                break
    except TimeUp:
        shift.timed_out = True
    return Report(shift.found, later + tasks, shift.files, shift.timed_out)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """The workers of one search. None outlives the `with` block."""

    def __init__(self, size: int, deadline: float, progress: Callable[[int], None] | None = None) -> None:
        self.size = size
        self.deadline = deadline
        self.progress = progress
        self.files = 0
        self.timed_out = False
        self.workers_started = 0
        self._crew: Crew | None = None

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        if self._crew:
            self._crew.dismiss()
            self._crew = None

    def allow(self, seconds: float) -> None:
        """Makes sure that what comes next has this long, even if the deadline has passed."""
        self.deadline = max(self.deadline, time.monotonic() + seconds)

    def run(self, plan: Plan, tasks: Iterable[Task]) -> list[Any]:
        """All that the job finds, in no particular order, or as much as it found in time."""
        found: list[Any] = []
        queues: tuple[list[Task], list[Task]] = ([], [])

        def accept(report: Report) -> bool:
            found.extend(report.found)
            for task in report.tasks:
                queues[task.late].append(task)
            self.files += report.files
            self.timed_out |= report.timed_out
            return not report.timed_out

        accept(Report([], list(tasks), 0, False))
        job, work = plan.build(*plan.arguments), 0
        while queue := queues[0] or queues[1]:
            if queue[-1].heavy or work + len(queue) > SMALL_WORK:
                self._share(plan, queues, accept)
                break
            shift = Shift(self.deadline)
            report = take_turn(job, [queue.pop()], shift, 0)
            work += max(1, shift.files + shift.effort)
            if not accept(report):
                break
        return found

    def _share(self, plan: Plan, queues: tuple[list[Task], list[Task]], accept: Callable[[Report], bool]) -> None:
        if self._crew is None:
            from rf.workers.processes import hire

            self._crew = hire(self.size)
            self.workers_started = self.size
        crew, in_time = self._crew, True
        idle = list(range(self.size))
        for worker in idle:
            crew.send(worker, plan)
        while True:
            while in_time and idle and (queue := queues[0] or queues[1]):
                share = 1 if queue[-1].heavy else max(1, min(32, len(queue) // (2 * self.size)))
                batch = queue[-share:]
                del queue[-share:]
                crew.send(idle.pop(), (batch, self.deadline, LONG_TURN if len(queue) >= self.size else SHORT_TURN))
            if len(idle) == self.size:
                return
            left = self.deadline + GRACE - time.monotonic()
            if left < 0:
                self.timed_out = True
                self.__exit__()
                return
            for worker, report in crew.receive(min(left, TICK)):
                idle.append(worker)
                in_time &= accept(report)
            if self.progress:
                self.progress(self.files)
