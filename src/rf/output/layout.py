"""Which entries go on a page first, and how many of them fit."""

from collections.abc import Callable, Iterator
from itertools import accumulate, count
from typing import NamedTuple

from rf.core.findings import Hit
from rf.core.lines import Entry, Excerpt


class Row(NamedTuple):
    """A hit, with what was read of it."""

    hit: Hit
    excerpt: Excerpt
    skipped: int = 0  # entries that earlier pages had

    @property
    def unread(self) -> int:
        return self.excerpt.total - self.skipped - len(self.excerpt.entries)


class Slot(NamedTuple):
    """A place on a page: one entry of a row, or a row that has none."""

    row: int
    entry: int | None


def every_slot(rows: list[Row]) -> list[Slot]:
    return [Slot(at, index) for at, row in enumerate(rows) for index in range(len(row.excerpt.entries)) or [None]]


def in_order(rows: list[Row]) -> list[Slot]:
    """Up to the end of what was read of a row: no later row may come before the rest of it."""
    last = next((at for at, row in enumerate(rows) if row.unread), len(rows))
    return every_slot(rows[: last + 1])


def in_rounds(rows: list[Row], numbers: range, most: int | None = None) -> Iterator[Slot]:
    """One entry of each of these rows, then their other definitions, then a further entry of each, and so on."""
    firsts, definitions, queues = [], [], []
    for at in numbers:
        entries = rows[at].excerpt.entries
        ranked = sorted(range(len(entries)), key=lambda index: entries[index].worth)[:most]
        defining = max(1, sum(entries[index].role == "definition" for index in ranked))
        firsts.append(Slot(at, ranked[0] if ranked else None))
        definitions += [Slot(at, index) for index in ranked[1:defining]]
        queues.append([Slot(at, index) for index in ranked[defining:]])
    yield from firsts + definitions
    for depth in count():
        queues = [queue for queue in queues if len(queue) > depth]
        if not queues:
            return
        yield from (queue[depth] for queue in queues)


def least_bytes(entry: Entry) -> int:
    """What an entry takes at the least, in either view."""
    if entry.match:
        match = entry.match
        return sum(len(line.text) + 3 for line in (match.shown, *match.before, *match.after))
    return 3 + len(entry.text.text if entry.text else entry.symbol.signature if entry.symbol else "")


def most_that_fit(weights: list[int], least: int, budget: int, size: Callable[[int], int]) -> int:
    """The most slots, `least` or more, whose page is within the budget. A weight is a slot's rough size.

    Measuring a page means labelling and drawing it, so the next count to try is estimated from the last.
    """
    totals = [0, *accumulate(weights)]
    low, high = least, len(weights)  # the answer is one of these, or between them
    tried, measured = least, size(least)
    base, scale = measured - totals[least], 2.0
    while low < high:
        room = budget - measured
        guess = next((n for n in range(high, low, -1) if (totals[n] - totals[tried]) * scale <= room), low + 1)
        tried, measured = guess, size(guess)
        if measured <= budget:
            low = guess
        else:
            high = guess - 1
        scale = max(0.1, (measured - base) / max(1, totals[guess]))
    return low
