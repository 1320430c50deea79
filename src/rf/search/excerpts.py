"""The second pass: counts and lines, for the files on a page alone."""

import contextlib
import os
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from rf.contract.limits import BULKY_BYTES
from rf.matchers.pattern import Finder, Query, Span, compile_query
from rf.matchers.regex.tree import can_be_empty
from rf.model.findings import Hit
from rf.readings.reader import find_in, read_blocks
from rf.readings.streams import Block, Unreadable, line_bounds
from rf.search.display import Line, Shown, characters, show
from rf.search.masking import Masks
from rf.secrets.masks import Mask
from rf.system.disk import open_file
from rf.workers.pool import Shift, Task, TimeUp

NO_LIMIT = 1 << 62
MatchingLine = tuple[int, int, list[Span]]  # its bounds, and the matches on it


class Wanted(NamedTuple):
    """What to show of a file."""

    before: int = 0
    after: int = 0
    only: bool = False
    max_lines: int = NO_LIMIT  # the caller's own cap, which leaves nothing "omitted"
    reveal: bool = False
    sensitive: tuple[str, ...] = ()


class Match(NamedTuple):
    line: int
    shown: Shown
    before: list[Shown]
    after: list[Shown]
    end_line: int | None = None


class Excerpt(NamedTuple):
    lines: int  # that match
    total: int  # of matches that the caller asked for
    matches: list[Match]
    printable: bool = False  # the whole file can be printed: it is text, and has nothing to mask
    cut_short: bool = False


class Order(NamedTuple):
    hit: Hit
    keep: int  # matches
    vet: bool = False  # whether to find out if the file is printable

    def task(self) -> Task:
        try:
            heavy = bool(self.hit.past or self.hit.reading.codec) or os.stat(self.hit.path).st_size > BULKY_BYTES
        except OSError:
            heavy = False
        return Task(self, heavy=heavy)


class Excerpter:
    def __init__(self, query: Query, wanted: Wanted) -> None:
        self.pattern = compile_query(query)
        self.wanted = wanted
        self.masks = Masks(wanted.reveal, wanted.sensitive)

    def step(self, task: Task, shift: Shift) -> None:
        order: Order = task.work
        hit, mask = order.hit, self.masks.of(order.hit) if order.keep or order.vet else None
        collector = Collector(self.pattern.finders[hit.reading.variant], self.wanted, order, mask)
        try:
            with contextlib.suppress(OSError, Unreadable), _open(hit) as file:
                for block in read_blocks(self.pattern, file, hit.reading, 0, shift.check):
                    collector.feed(block, shift)
        except TimeUp:
            shift.found.append((hit.path, collector.excerpt()._replace(cut_short=True, printable=False)))
            raise
        shift.found.append((hit.path, collector.excerpt()))


def _open(hit: Hit) -> IO[bytes]:
    if not hit.past:
        return open_file(hit.path)
    from rf.git.repository import open_blob

    return open_blob(hit.past.repository, hit.past.blob)


class Collector:
    """Keeps a file's first matches with their context, each line once, and counts the rest."""

    def __init__(self, finder: Finder, wanted: Wanted, order: Order, mask: Mask | None) -> None:
        self.finder = finder
        self.wanted = wanted
        self.keep = order.keep
        self.max_lines = wanted.max_lines
        self.mask = mask
        self.split = order.hit.reading.split
        self.printable = order.vet and not order.hit.reading.codec
        self.matches: list[Match] = []
        self.lines = self.total = 0
        self.number = 1  # of the line that is read next
        self.last_counted = 0
        self.skipped = 0
        self.binary = False
        self.before: deque[Line] = deque(maxlen=wanted.before)
        self.after = 0  # context lines that the last match is still owed

    def excerpt(self) -> Excerpt:
        total = self.total if self.wanted.only else min(self.lines, self.max_lines)
        return Excerpt(self.lines, total, self.matches, self.printable)

    @property
    def full(self) -> bool:
        return len(self.matches) >= self.keep or self.lines >= self.max_lines

    def feed(self, block: Block, shift: Shift) -> None:
        data, at = block.data, 0
        self.binary = block.binary or 0 in data
        if self.mask and (self.after or self.printable or not self.full):
            self.mask.read(data, self.number)
        if self.printable:
            self.printable = not self.binary and not self._has_secret(data)
        searched = data.replace(b"\0", b"\n") if self.split else data
        if self.finder.multiline and self.max_lines != NO_LIMIT:  # -m then counts matches, each with all its lines
            first = islice(self.finder.occurrences(searched, 0, len(data)), self.max_lines)
            self.max_lines = max(self.max_lines, sum(1 for _ in _covered_lines(data, first)))
        matching = self._matching_lines(block, searched)
        for start, end, spans in matching:
            if (
                self.full
                and not self.after
                and self._count_rest(block, start, chain([(start, end, spans)], matching), shift)
            ):
                return
            self._pass_over(data, at, start, block)
            self._take(self._line(data[start:end], self.number), [(a - start, b - start) for a, b in spans], shift)
            at = end + 1
            self.number += at <= len(data)
        self._pass_over(data, at, len(data), block)
        self.skipped = self.skipped + characters(data, block.cut) if block.cut else 0

    def _count_rest(self, block: Block, start: int, matching: Iterator[MatchingLine], shift: Shift) -> bool:
        """Counts the block's matches from `start` on, far faster than by taking each. False if that can't be done."""
        occurrences = self._counts_occurrences
        if block.resumed or block.cut or (occurrences and self.max_lines != NO_LIMIT):
            return False
        if self.split or self.finder.multiline or (occurrences and can_be_empty(self.finder.tree)):
            for _, _, spans in matching:
                self.lines += 1
                self.total += len(spans)
                if not self.lines % 4096:
                    shift.check()
        else:
            self.lines += self.finder.count_lines(block.data, start)
            self.total += self.finder.count_occurrences(block.data, start) if occurrences else 0
        return True

    @property
    def _counts_occurrences(self) -> bool:
        return self.wanted.only and self.keep > 0 and self.lines < self.max_lines

    def _has_secret(self, data: bytes) -> bool:
        lines = enumerate(data.decode(errors="replace").split("\n"), self.number)
        return self.mask is not None and any(self.mask.spans(text, number, True) for number, text in lines)

    def _line(self, data: bytes, number: int) -> Line:
        return Line(data.removesuffix(b"\r"), number, self.binary, self.skipped)

    def _matching_lines(self, block: Block, searched: bytes) -> Iterator[MatchingLine]:
        """Each matching line's bounds, with the first match on it, or under -o with all."""
        data = block.data
        if self.finder.multiline:
            yield from _covered_lines(data, self.finder.occurrences(searched, 0, len(data)))
            return
        at = 0
        while span := find_in(self.finder, block, searched, at):
            start, end = line_bounds(data, span[0], span[0])
            spans = [span]
            if self._counts_occurrences:
                spans = [each for each in self.finder.occurrences(searched, span[0], end) if each[1] > each[0]] or spans
            yield start, end, spans
            at = end + 1

    def _take(self, line: Line, spans: list[Span], shift: Shift) -> None:
        if line.number == self.last_counted:  # a later piece of the same line
            return
        self.last_counted = line.number
        if self.lines >= self.max_lines:
            self._context(line)
        else:
            spans = spans if self.wanted.only else spans[:1]
            self.total += len(spans)
            self.after = 0
            for span in spans[: self.keep - len(self.matches)]:
                before = [show(each, None, self.mask) for each in self.before]
                self.before.clear()
                self.matches.append(Match(line.number, show(line, span, self.mask, self.wanted.only), before, []))
                self.after = self.wanted.after
                shift.check()
        self.lines += 1

    def _context(self, line: Line) -> None:
        if self.after:
            self.matches[-1].after.append(show(line, None, self.mask))
            self.after -= 1
        elif not self.full:
            self.before.append(line)

    def _pass_over(self, data: bytes, start: int, end: int, block: Block) -> None:
        """Goes past lines that don't match."""
        if start >= end:
            return
        if (self.after or (self.wanted.before and not self.full)) and not block.resumed:
            lines = data[start:end].removesuffix(b"\n").split(b"\n")
            owed = min(self.after, len(lines))
            for index in [*range(owed), *range(max(owed, len(lines) - self.wanted.before), len(lines))]:
                self._context(self._line(lines[index], self.number + index))
        self.number += data.count(b"\n", start, end)


def _covered_lines(data: bytes, matches: Iterator[Span]) -> Iterator[MatchingLine]:
    """Under -U: every line that a match touches, with the parts of the matches that lie on it."""
    start, end = 0, -1
    spans: list[Span] = []
    for at, stop in matches:
        while at < len(data) or (at == stop and not data.endswith(b"\n")):
            if at > end:
                if spans:
                    yield start, end, spans
                (start, end), spans = line_bounds(data, at, at), []
            if stop > at or not spans:
                spans.append((at, min(stop, end)))
            at = end + 1
            if at >= stop:
                break
    if spans:
        yield start, end, spans
