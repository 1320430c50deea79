"""A block's matches, grouped and counted as rg's printer does it."""

from collections.abc import Iterator

from rf.core.findings import Span
from rf.core.request import NO_LIMIT
from rf.files.formats.streams import Block, line_bounds
from rf.match.matcher import Finder, as_rg_counts
from rf.search.passes import again_from, find_in

Run = tuple[int, int, list[Span]]  # the bounds of a matching line, or under -U of several that touch, and the matches


def matching_runs(finder: Finder, block: Block, *, split: bool, every: bool, most: int = NO_LIMIT) -> Iterator[Run]:
    """Without `every`, a line has only its first match. With `split`, a NUL ends a line for the pattern.

    Under -U, rg's -m counts matches and not lines, and `most` is that number.
    """
    data = block.data
    searched = data.replace(b"\0", b"\n") if split else data
    if finder.multiline:
        # An empty match that touches the one before it isn't printed, and yet it brings in its line.
        for start, end, spans in _joined(data, finder.occurrences(searched, 0, len(data)), most):
            yield start, end, list(as_rg_counts(iter(spans)))
        return
    at = 0
    while span := find_in(finder, block, searched, at):
        start, end = line_bounds(data, span[0], span[0])
        spans = [span]
        if every:
            on_line = as_rg_counts(finder.occurrences(searched, again_from(block, start, span), end))
            spans = [each for each in on_line if each[0] < len(data)] or spans
        yield start, end, spans
        at = end + 1


def _joined(data: bytes, matches: Iterator[Span], most: int) -> Iterator[Run]:
    start, end = 0, -1
    spans: list[Span] = []
    for count, (first, last) in enumerate(matches):
        if first == len(data) and data.endswith(b"\n"):
            break
        if count >= most:  # it adds no line, but counts on the lines that are printed
            if first > end:
                break
            spans.append((first, last))
            continue
        if first > end:
            low = data.rfind(b"\n", 0, first) + 1
            if spans and low > end + 1:
                yield start, end, spans
                spans = []
            start = start if spans else low
        if max(first, last - 1) > end:
            end = line_bounds(data, first, max(first, last - 1))[1]
        spans.append((first, last))
    if spans:
        yield start, end, spans
