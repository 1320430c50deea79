"""The second pass: counts and lines, for the files on a page alone."""

import contextlib
import os
from typing import NamedTuple

from rf.contract.limits import BULKY_BYTES
from rf.model.failure import TooLarge, Unreadable
from rf.model.findings import Hit
from rf.model.lines import Excerpt
from rf.model.progress import TimeUp
from rf.model.request import Request
from rf.search.collector import Collector, NodeCollector
from rf.search.masking import Masks
from rf.search.pipeline import Search
from rf.search.reader import Content, Reader, shown_blocks
from rf.workers.pool import Task, TaskContext


class Order(NamedTuple):
    hit: Hit
    keep: int  # matches
    vet: bool = False  # whether to find out if the file is printable


def read(search: Search, orders: list[Order]) -> dict[str, Excerpt]:
    """By the hit's name. If time runs out, some are missing or cut short."""
    tasks = [Task(order, heavy=_is_heavy(search.request, order.hit)) for order in reversed(orders)]
    return dict(search.run_job(Excerpter, search.request, tasks)) if tasks else {}


def _is_heavy(request: Request, hit: Hit) -> bool:
    if hit.source.path is None or hit.read_as.container:
        return True
    try:
        return os.stat(request.environment.path(hit.source.path)).st_size > BULKY_BYTES
    except OSError:
        return False


class Excerpter:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.reader = Reader(request.query, request.limits)
        self.masks = Masks(request)

    def step(self, task: Task, context: TaskContext[tuple[str, Excerpt]]) -> None:
        order: Order = task.work
        hit, matcher = order.hit, self.reader.matcher
        kind = NodeCollector if hit.nodes else Collector
        collector = kind(self.request.lines, hit, order.keep, vet=order.vet, check=context.check)
        try:
            with contextlib.suppress(OSError, Unreadable, TooLarge), hit.source.open(self.request.environment) as file:
                content = Content(file, hit.name, 0, True, self.request.query.nul, context.check)
                for part, how in self.reader.matching_parts(content, hit.read_as):
                    mask = self.masks.of(hit, part.member) if order.keep or order.vet else None
                    finder = matcher.finders(part.member or hit.name)[how.variant]
                    collector.begin(finder, how, part.member, mask)
                    for block in shown_blocks(matcher, finder, part, how, context.check):
                        collector.feed(block)
        except TimeUp:
            context.found.append((hit.name, collector.excerpt()._replace(cut_short=True, printable=False)))
            raise
        context.found.append((hit.name, collector.excerpt()))
