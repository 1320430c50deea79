"""The second pass: counts and lines, for the files on a page alone."""

import contextlib
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple, TypeAlias

from rf.core.failure import TooLarge, Unreadable
from rf.core.findings import Hit, Variant
from rf.core.limits import BULKY_BYTES
from rf.core.lines import Entry, Excerpt
from rf.core.progress import TimeUp
from rf.core.request import NO_LIMIT, Request
from rf.core.task import Task
from rf.match.matcher import Finder
from rf.match.replacing import Replacer
from rf.search.excerpts.abridged import with_short_comments
from rf.search.excerpts.collector import Collector, NodeCollector, OccurrenceCounter
from rf.search.excerpts.labels import Labeller, MaskedCode
from rf.search.excerpts.masking import Masks
from rf.search.passes import Content
from rf.search.pipeline import Search
from rf.search.reader import Reader, shown_blocks
from rf.search.texts import PARSE_EFFORT, QUICK_PARSE_BYTES, is_larger
from rf.search.workers.pool import Job, TaskContext
from rf.symbols.languages import language_of
from rf.symbols.symbol import Budget

EXCERPT_EFFORT = 10  # a row's lines take as long as ruling this many files out


class Allowance(NamedTuple):
    """A row's part of a page's budgets. Its most telling matches are labelled as they are read, as far as that goes."""

    matches: int
    parsed: int  # bytes


class Order(NamedTuple):
    hit: Hit
    keep: int  # entries
    skip: int = 0  # those that earlier pages had
    vet: bool = False  # whether to find out if the file is printable
    by_role: bool = False  # the row may be cut, and then keeps its lines by their roles
    allowance: Allowance | None = None
    bodies: int = 0  # for definitions: how many have their body
    number: int = 0  # among the orders given together


Excerpts: TypeAlias = TaskContext[tuple[Order, Excerpt]]


def read(
    search: Search,
    request: Request,
    orders: list[Order],
    job: Callable[[Request], Job[tuple[Order, Excerpt]]] | None = None,
) -> list[Excerpt | None]:
    """One for each order. If time runs out, some are cut short or None."""
    tasks = [
        Task(order._replace(number=at), heavy=is_heavy(request, order.hit), effort=EXCERPT_EFFORT)
        for at, order in enumerate(orders)
    ]
    found = search.run_job(job or Excerpter, request, reversed(tasks)) if tasks else []
    by_number = {order.number: excerpt for order, excerpt in found}
    return [by_number.get(at) for at in range(len(orders))]


def is_heavy(request: Request, hit: Hit) -> bool:
    is_parsed = request.lines.bodies or request.detail in ("definitions", "outline")
    return is_larger(request, hit, QUICK_PARSE_BYTES if is_parsed else BULKY_BYTES)


class Excerpter:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.reader = Reader(request)
        self.masks = Masks(request)
        self.replacers: dict[Variant, Replacer] = {}

    def step(self, task: Task, context: Excerpts) -> None:
        order: Order = task.work
        hit, matcher, options = order.hit, self.reader.matcher, self.request.lines
        # A body's lines are entries too, so how many matches a page skips is known only once all have their symbols.
        may_be_code = bool(language_of(hit.name) or hit.read_as.container)
        with_bodies = options.bodies and self.request.has_labels and may_be_code
        counts_occurrences = options.only and self.request.detail == "count"
        collector = (NodeCollector if hit.nodes else OccurrenceCounter if counts_occurrences else Collector)(
            options,
            hit,
            skip=0 if with_bodies else order.skip,
            keep=NO_LIMIT if with_bodies else order.keep,
            vet=order.vet,
            guess_roles=order.by_role,
            check=context.check,
        )
        try:
            with contextlib.suppress(OSError, Unreadable, TooLarge), hit.source.open(self.request.environment) as file:
                content = Content(file, hit.name, 0, True, self.request.query.nul, context.check)
                for part, how in self.reader.matching_parts(content, hit.read_as):
                    mask = self.masks.of(hit, part.member) if order.keep or order.vet else None
                    finder = matcher.finders(part.member or hit.name)[how.variant]
                    collector.begin(finder, how, part.member, mask)
                    collector.replacer = self.replacer(how.variant, finder)
                    for block in shown_blocks(matcher, finder, part, how, context.check):
                        collector.take_in(block)
            excerpt = self._with_bodies(order, collector.excerpt(), context) if with_bodies else None
            if order.allowance and may_be_code:
                excerpt = self._with_first_labels(hit, collector.excerpt(), order.allowance)
        except TimeUp:
            context.found.append((order, collector.excerpt()._replace(cut_short=True, printable=False)))
            raise
        context.found.append((order, excerpt or collector.excerpt()))

    def _with_first_labels(self, hit: Hit, excerpt: Excerpt, allowance: Allowance) -> Excerpt:
        """The others are left to the page."""
        entries, budget = excerpt.entries, Budget(allowance.parsed)
        labeller = Labeller(self.request, self.masks, budget)
        for at in sorted(range(len(entries)), key=lambda index: entries[index].worth)[: allowance.matches]:
            labelled, file = labeller.labelled(hit, entries[at]), labeller.file(hit, entries[at].member)
            if not file or file.code.skipped:
                break
            entries[at] = labelled
        return excerpt._replace(parsed=allowance.parsed - budget.left)

    def replacer(self, variant: Variant, finder: Finder) -> Replacer | None:
        template, query = self.request.lines.replace, self.request.query
        if template is None or query.invert:
            return None
        if variant not in self.replacers:
            self.replacers[variant] = Replacer(template, query, variant, finder, self.reader.matcher.engine)
        return self.replacers[variant]

    def _with_bodies(self, order: Order, excerpt: Excerpt, context: Excerpts) -> Excerpt:
        labeller, entries = Labeller(self.request, self.masks), []
        context.effort += PARSE_EFFORT
        for entry in excerpt.entries:
            context.check()
            entries.append(labeller.labelled(order.hit, entry))
        by_member = [(member, list(each)) for member, each in groupby(entries, lambda entry: entry.member)]
        entries = [
            entry._replace(member=member)
            for member, matches in by_member
            for entry in self._bodies_in(labeller.file(order.hit, member), matches)
        ]
        return excerpt._replace(total=len(entries), entries=entries[order.skip : order.skip + order.keep])

    def _bodies_in(self, file: MaskedCode | None, matches: list[Entry]) -> list[Entry]:
        if file is None:
            return matches
        if not self.request.run.abridged:
            return file.with_bodies(matches)
        return with_short_comments(file, file.with_bodies(matches, idle_roles=("comment", "import")))
