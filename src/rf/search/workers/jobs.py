"""A job, and one turn of a process at its tasks."""

import math
import os
import time
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from rf.core.progress import TimeUp
from rf.core.task import Task

PARENT_SECONDS = 0.05  # between a worker's looks at whether its parent is still there

T = TypeVar("T")


class TaskContext(Generic[T]):
    """What a job has found, and the tasks that it has come upon."""

    def __init__(self, deadline: float, parent: int | None = None) -> None:
        self.deadline = deadline
        self.parent = parent
        self._parent_seen = time.monotonic()
        self.found: list[T] = []
        self.tasks: list[Task] = []
        self.files = 0
        self.effort = 0  # work beyond the reading of those files, counted in files

    def check(self) -> None:
        """Raises TimeUp. A worker whose parent has died ends here."""
        now = time.monotonic()
        if now > self._parent_seen + PARENT_SECONDS:
            self._parent_seen = now
            if self.parent is not None and os.getppid() != self.parent:
                os._exit(1)
        if now > self.deadline:
            raise TimeUp


class Job(Protocol[T]):
    def step(self, task: Task, context: TaskContext[T]) -> None: ...


class Plan(NamedTuple, Generic[T]):
    """How each process builds its job, since compiled patterns can't be sent."""

    build: Callable[..., Job[T]]
    arguments: tuple[Any, ...]
    heavy: bool = False  # building it may take long, and so may any task
    # A task may start a search of its own. So the process that has the pool does none while the workers are busy.
    searches: bool = False
    # Once any worker has found something that `ends_at` accepts, all of them go on with this plan.
    successor: "Plan[T] | None" = None
    ends_at: Callable[[T], bool] = bool


class Turn(NamedTuple):
    """What a worker is to do next."""

    tasks: list[Task]  # without any, it goes on with those that it kept
    deadline: float
    seconds: float
    keeps: float = 0  # the share of its unfinished tasks that it doesn't hand back


class Report(NamedTuple, Generic[T]):
    found: list[T]
    tasks: list[Task]
    files: int
    timed_out: bool
    has_kept: bool = False  # the worker has further tasks


def take_turn(
    job: Job[T], tasks: list[Task], context: TaskContext[T], seconds: float, *, light_only: bool = False
) -> Report[T]:
    """Works depth first for about that long. Late tasks that turn up among the others are handed back."""
    stop, late, timed_out = time.monotonic() + seconds, tasks[-1].late, False
    later: list[Task] = []
    try:
        while tasks and not (light_only and tasks[-1].heavy):
            context.check()
            job.step(tasks.pop(), context)
            for task in context.tasks:
                (tasks if late or not task.late else later).append(task)
            context.tasks.clear()
            if time.monotonic() >= stop:
                break
    except TimeUp:
        timed_out = True
    return Report(context.found, later + tasks, context.files, timed_out)


def keeping(share: float, report: Report[T]) -> tuple[list[Task], Report[T]]:
    """The tasks that a worker keeps, and its report without them. To send a task costs as much as to do a small one.

    It keeps the newest, which lie deepest in the tree and so are the smallest. Late ones must wait their turn, and a
    heavy one is for whoever is free first.
    """
    small = [task for task in report.tasks if not (task.late or task.heavy)]
    count = 0 if report.timed_out else math.ceil(share * len(small))
    if not count:
        return [], report
    handed_back = small[:-count] + [task for task in report.tasks if task.late or task.heavy]
    return small[-count:], report._replace(tasks=handed_back, has_kept=True)
