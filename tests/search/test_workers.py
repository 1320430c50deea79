"""The pool, with a job that needs no files: each task is a node of a tree, and finds its own name."""

import time
from itertools import product

import pytest

from rf.core.progress import Progress
from rf.core.task import Task
from rf.search.workers.jobs import Plan
from rf.search.workers.pool import WorkerPool


class Branching:
    def __init__(self, depth):
        self.depth = depth

    def step(self, task, context):
        time.sleep(0.0005)  # so that a job takes many turns
        context.found.append(task.work)
        if len(task.work) < self.depth:
            context.tasks += [Task(task.work + letter, late=task.late or letter == "z") for letter in "abz"]


@pytest.fixture(params=[1, 3])
def pool(request):
    pool = WorkerPool(request.param, "fork")
    yield pool
    pool.stop()


def run(pool, depth, timeout=0):
    progress = Progress(timeout, None)
    return pool.run(Plan(Branching, (depth,), heavy=True), [Task("")], progress), progress


def names(depth):
    return sorted("".join(letters) for length in range(depth + 1) for letters in product("abz", repeat=length))


def test_each_task_is_done_once_whoever_keeps_it(pool):
    assert sorted(run(pool, depth=5)[0]) == names(5)


def test_a_worker_alone_does_late_tasks_after_all_others():
    pool = WorkerPool(1, "fork")
    try:
        are_late = ["z" in name for name in run(pool, depth=5)[0]]
    finally:
        pool.stop()
    assert are_late == sorted(are_late)


def test_what_was_kept_when_time_ran_out_is_no_part_of_the_next_job(pool):
    assert run(pool, depth=30, timeout=0.1)[1].timed_out
    assert sorted(run(pool, depth=3)[0]) == names(3)
