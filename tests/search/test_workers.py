"""The pool, with a job that needs no files: each task is a node of a tree, and finds its own name."""

import os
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


class Signing:
    """Finds which process did each task, and under which plan."""

    def __init__(self, plan):
        self.plan = plan

    def step(self, task, context):
        time.sleep(0.0002)
        context.found.append((task, os.getpid(), self.plan))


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


def many_tasks():
    return [Task(number, heavy=number % 7 == 0) for number in range(1000)]


def test_the_process_that_deals_does_light_tasks_and_never_a_heavy_one(pool):
    for _ in range(2):  # the second time, the workers are running
        found = pool.run(Plan(Signing, ("only",)), many_tasks(), Progress(0))
        assert sorted(task for task, _, _ in found) == many_tasks()
        assert {task.heavy for task, pid, _ in found if pid == os.getpid()} == {False}


def test_it_does_none_beside_workers_if_a_task_may_need_them_itself(pool):
    found = pool.run(Plan(Signing, ("only",), searches=True), many_tasks(), Progress(0))
    assert len(found) == 1000 and os.getpid() not in {pid for _, pid, _ in found}


@pytest.mark.parametrize("heavy", [False, True])
def test_all_go_on_to_the_next_plan_however_large_it_is(pool, heavy):
    successor = Plan(Signing, ("next" * 100_000,), heavy=heavy)
    plan = Plan(Signing, ("first" * 100_000,), heavy=heavy, successor=successor)
    found = pool.run(plan, [Task(number) for number in range(1000)], Progress(0))
    assert sorted(task.work for task, _, _ in found) == list(range(1000))
    assert {name[:4] for task, _, name in found if task.work < 100} == {"next"}
