"""Keeps a file's first matches with their context, each line once, and counts the rest."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, cast

from rf.core.failure import Unreadable
from rf.core.findings import Hit, ReadAs, Span
from rf.core.line_ends import line_ends_in
from rf.core.lines import Entry, Excerpt, Match, Shown
from rf.core.request import NO_LIMIT, LineOptions
from rf.files.formats.streams import Block, line_bounds
from rf.files.masks.masks import Mask
from rf.match.matcher import Finder
from rf.match.replacing import Replacer
from rf.search.display import Line, characters, show
from rf.search.excerpts.runs import matching_runs
from rf.search.excerpts.whole_lines import show_occurrences, show_replaced
from rf.search.passes import again_from, find_in
from rf.symbols.guesses import is_whole_word, line_role
from rf.symbols.languages import language_of

if TYPE_CHECKING:
    from rf.symbols.patterns.matcher import SyntaxFinder

MatchingLine = tuple[int, int, list[Span]]  # its bounds, and the matches on it


class Collector:
    def __init__(
        self,
        options: LineOptions,
        hit: Hit,
        *,
        skip: int,
        keep: int,
        vet: bool,
        guess_roles: bool,
        check: Callable[[], None],
    ) -> None:
        self.options = options
        self.hit = hit
        self.skip = skip  # matches that earlier pages had
        self.keep = keep
        self.check = check
        self.guesses_roles = guess_roles
        self.max_lines = options.max_lines
        self.printable = vet and not hit.read_as.container
        self.entries: list[Entry] = []
        self.replacer: Replacer | None = None
        self.lines = self.total = 0
        self.unread = ""

    def begin(self, finder: Finder, how: ReadAs, member: str | None, mask: Mask | None) -> None:
        """Before the blocks of each text that the file has."""
        self.finder = finder
        self.split = how.split
        self.member = member
        self.language = language_of(member or self.hit.name) if self.options.symbols else None
        self.mask = mask
        self.number = 1  # of the line that is read next
        self.last_counted = 0
        self.skipped = 0
        self.binary = False
        self.code_page: Callable[[], str | None] | None = None
        self.before: deque[Line] = deque(maxlen=self.options.before)
        self.after = 0  # context lines that the last match is still owed

    def excerpt(self) -> Excerpt:
        total = self.total if self.options.only else min(self.lines, self.max_lines)
        return Excerpt(self.lines, total if self.keep else 0, self.entries, self.printable, unread=self.unread)

    @property
    def full(self) -> bool:
        return len(self.entries) >= self.keep or self.lines >= self.max_lines

    def take_in(self, block: Block) -> None:
        """The scan stopped at the first match, so only here does it show that the matcher gives up on a later line."""
        try:
            self.feed(block)
        except Unreadable as error:
            self.unread = str(error)
            raise

    def feed(self, block: Block) -> None:
        data, at = block.data, 0
        self.binary = block.binary or 0 in data
        self.code_page = block.code_page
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
            if self.full and not self.after and self._count_rest(block, start, chain([(start, end, spans)], matching)):
                return
            self._pass_over(data, at, start, block)
            self._take(self._line(data[start:end], self.number), [(a - start, b - start) for a, b in spans])
            at = end + 1
            if at <= len(data):
                self.number += 1
        self._pass_over(data, at, len(data), block)
        self.skipped = self.skipped + characters(data, block.cut) if block.cut else 0

    def _count_rest(self, block: Block, start: int, matching: Iterator[MatchingLine]) -> bool:
        """Counts the block's matches from `start` on, far faster than by taking each. False if that can't be done."""
        occurrences = self._counts_occurrences
        if block.resumed or block.cut or (occurrences and self.max_lines != NO_LIMIT):
            return False
        if self.split or self.finder.multiline or (occurrences and self.finder.can_be_empty):
            for _, _, spans in matching:
                self.lines += 1
                self.total += len(spans)
                if not self.lines % 4096:
                    self.check()
        else:
            self.lines += self.finder.count_lines(block.data, start)
            self.total += self.finder.count_occurrences(block.data, start) if occurrences else 0
        return True

    @property
    def _counts_occurrences(self) -> bool:
        return self.options.only and self.keep > 0 and self.lines < self.max_lines

    def _has_secret(self, data: bytes) -> bool:
        lines = enumerate(data.decode(errors="replace").split("\n"), self.number)
        return self.mask is not None and any(self.mask.spans(text, number, True) for number, text in lines)

    def _line(self, data: bytes, number: int) -> Line:
        return Line(data.removesuffix(b"\r"), number, self.binary, self.skipped, self.code_page)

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
                on_line = self.finder.occurrences(searched, again_from(block, start, span), end)
                spans = [each for each in on_line if each[1] > each[0]] or spans
            yield start, end, spans
            at = end + 1

    def _take(self, line: Line, spans: list[Span]) -> None:
        if line.number == self.last_counted:  # a later piece of the same line
            return
        self.last_counted = line.number
        if self.lines >= self.max_lines:
            self._context(line)
        else:
            spans = spans if self.options.only else spans[:1]
            self.total += len(spans)
            self.after = 0
            skipped = min(self.skip, len(spans))
            if skipped:
                self.skip -= skipped
                self.before.clear()
                self.after = self.options.after
            last = min(len(spans), skipped + self.keep - len(self.entries))
            for span, shown in zip(spans[skipped:last], self._texts(line, spans, skipped, last), strict=False):
                before = [show(each, None, self.mask) for each in self.before]
                self.before.clear()
                self._add(line, Match(line.number, shown, before, [], span=span))
                self.after = self.options.after
                self.check()
        self.lines += 1

    def _texts(self, line: Line, spans: list[Span], first: int, last: int) -> Iterator[Shown]:
        if not self.replacer and not self.options.only:
            return (show(line, span, self.mask) for span in spans[first:last])
        if self.replacer:
            return islice(show_replaced(line, self.mask, self.replacer, self.options.only), first, last)
        return show_occurrences(line, spans[first:last], self.mask)

    def _add(self, line: Line, match: Match) -> None:
        """The role is only a guess, by which a row is cut. Parsing the file settles it."""
        role = line_role(line.data, self.language, *match.span) if self.language and self.guesses_roles else None
        is_part = role == "definition" and not is_whole_word(line.data, *match.span)
        self.entries.append(Entry(line.number, match, role=role, member=self.member, in_longer_name=is_part))

    def _context(self, line: Line) -> None:
        if self.after:
            if self.entries and (match := self.entries[-1].match):
                match.after.append(show(line, None, self.mask))
            self.after -= 1
        elif not self.full:
            self.before.append(line)

    def _pass_over(self, data: bytes, start: int, end: int, block: Block) -> None:
        """Goes past lines that don't match."""
        if start >= end:
            return
        if (self.after or (self.options.before and not self.full)) and not block.resumed:
            lines = data[start:end].removesuffix(b"\n").split(b"\n")
            owed = min(self.after, len(lines))
            for index in [*range(owed), *range(max(owed, len(lines) - self.options.before), len(lines))]:
                self._context(self._line(lines[index], self.number + index))
        self.number += line_ends_in(data[start:end])


class OccurrenceCounter(Collector):
    """For -c -o: besides the lines, the matches as rg counts them."""

    occurrences = runs = 0

    def excerpt(self) -> Excerpt:
        return super().excerpt()._replace(occurrences=self.occurrences)

    def feed(self, block: Block) -> None:
        super().feed(block)
        finder, most = self.finder, self.options.max_lines
        if not (finder.can_be_empty or self.split or block.resumed or most != NO_LIMIT):
            self.occurrences += finder.count_occurrences(block.data, 0)
            return
        for _, _, spans in islice(matching_runs(finder, block, split=self.split, every=True), most - self.runs):
            self.runs += 1
            self.occurrences += len(spans)


class NodeCollector(Collector):
    """For a syntax pattern: each node is a match, shown by its first line, and the text comes in one block."""

    def excerpt(self) -> Excerpt:
        return Excerpt(self.lines, min(self.lines, self.max_lines) if self.keep else 0, self.entries)

    def feed(self, block: Block) -> None:
        data, at = block.data, 0
        self.code_page = block.code_page
        keep = max(0, min(self.skip + self.keep - len(self.entries), self.max_lines - self.lines))
        # The context of the last match ends where the next begins.
        known = min(keep + 1, self.max_lines - self.lines) if keep and self.options.after else keep
        nodes = cast("SyntaxFinder", self.finder).first_nodes(data, known, None if self.member else self.hit.nodes)
        self.lines += nodes.total
        if self.mask:
            self.mask.read(data, 1)
        found: list[tuple[Line, Span, int]] = []
        in_order = sorted(nodes.spans[:known], key=lambda span: span[0])
        for (start, end), spans in groupby(in_order, lambda span: line_bounds(data, span[0], span[0])):
            self.number += data.count(b"\n", at, start)
            line, at = self._line(data[start:end], self.number), start
            for first, last in spans:
                found.append((line, (first - start, first - start + 1), self.number + data.count(b"\n", first, last)))
        lines = data.removesuffix(b"\n").split(b"\n") if keep and (self.options.before or self.options.after) else []
        contexts = _node_contexts([(line.number, end_line) for line, _, end_line in found], self.options, len(lines))
        for (line, span, end_line), (before, after) in zip(found[:keep], contexts, strict=False):
            if self.skip:
                self.skip -= 1
                continue
            shown_before, shown = self._shown(lines, before), show(line, span, self.mask)
            self._add(line, Match(line.number, shown, shown_before, self._shown(lines, after), end_line, span))

    def _shown(self, lines: list[bytes], numbers: range) -> list[Shown]:
        return [show(self._line(lines[number - 1], number), None, self.mask) for number in numbers]


def _node_contexts(nodes: list[tuple[int, int]], options: LineOptions, lines: int) -> Iterator[tuple[range, range]]:
    """The lines before and after the first line of each node, which is given as its first and last line.

    Those after run through the node and beyond. Where another node begins, that one takes over what is owed.
    """
    done = owed = 0  # the last line that was shown, and the last that some node wants
    for index, (line, end_line) in enumerate(nodes):
        if options.after:
            owed = max(owed, end_line + options.after)
        last = min(owed, nodes[index + 1][0] - 1 if index + 1 < len(nodes) else lines)
        yield range(max(done + 1, line - options.before), line), range(line + 1, last + 1)
        done = max(line, last)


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
