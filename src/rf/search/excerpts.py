"""The second pass: counts and lines, for the files on a page alone."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from rf.contract.limits import BULKY_BYTES
from rf.model.failure import TooLarge, Unreadable
from rf.model.findings import Hit, ReadAs
from rf.model.lines import Excerpt
from rf.model.progress import TimeUp
from rf.model.request import Request
from rf.readings import table
from rf.readings.shapes import Part
from rf.search.collector import Collector, NodeCollector
from rf.search.masking import Masks
from rf.search.pipeline import Search
from rf.search.reader import Content, Outcome, Reader, read_blocks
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
                for part, how in self._matching_parts(hit, file, context.check):
                    mask = self.masks.of(hit, part.member) if order.keep or order.vet else None
                    collector.begin(matcher.finders(part.member or hit.name)[how.variant], how, part.member, mask)
                    for block in read_blocks(matcher, part, how, context.check):
                        collector.feed(block)
        except TimeUp:
            context.found.append((hit.name, collector.excerpt()._replace(cut_short=True, printable=False)))
            raise
        context.found.append((hit.name, collector.excerpt()))

    def _matching_parts(self, hit: Hit, file: IO[bytes], check: Callable[[], None]) -> Iterator[tuple[Part, ReadAs]]:
        container = hit.read_as.container
        if not container or not table.CONTAINERS[container].has_members:
            yield next(table.parts_of(file, container, 0)), hit.read_as
            return
        # The scan stopped at the first member that matched, and each may be in an encoding of its own.
        content = Content(file, hit.name, 0, True, self.request.query.nul, check)
        for part in table.parts_of(file, container, self.request.limits.max_filesize):
            self.reader.examine_part(content, part, ReadAs(container=container), outcome := Outcome())
            if outcome.read_as and outcome.read_as.variant.case == hit.read_as.variant.case:
                yield part, outcome.read_as
