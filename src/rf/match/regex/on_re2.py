"""Runs a tree on RE2, for platforms that rurex has no wheel for.

RE2's classes are ASCII and lack set operations, so each class is spelled out as ranges of UTF-8 bytes. It also lacks
Unicode word boundaries and CR LF anchors. For those, it finds the lines that match without them, and then matches each
such line again with marks in it. Either way the time is linear.
"""

import contextlib
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import re2

from rf.core.limits import PATTERN_BYTES
from rf.match.regex import Match, Regex, re2_marks, tree
from rf.match.regex.re2_classes import Ranges, ranges_of, utf8_runs
from rf.match.regex.tree import TOO_BIG, Look, Node, OneOf, PatternError, Range, Repeat, Sequence, Text

NAME = "re2"
MAX_COUNT = 1000  # RE2's cap on a repetition count, and on the product of nested ones
NOTHING = r"[^\s\S]"


class Found(NamedTuple):
    start: int
    end: int

    def span(self) -> tuple[int, int]:
        return self.start, self.end


def _options(latin1: bool) -> Any:
    options = re2.Options()
    options.log_errors, options.never_capture, options.max_mem = False, True, 4 * PATTERN_BYTES
    options.encoding = re2.Options.Encoding.LATIN1 if latin1 else re2.Options.Encoding.UTF8
    return options


def _compiled(node: Node, marked: bool) -> Any:
    try:
        return re2.compile(f"(?m){_spell(node, marked)[0]}".encode(), _options(latin1=not marked))
    except re2.error as error:
        raise PatternError(TOO_BIG if "too large" in str(error) else "the RE2 engine can't read it") from None


def compile_tree(node: Node) -> Regex:
    if any(isinstance(part, Look) and (part.crlf or part.kind not in tree.ANCHORS) for part in tree.leaves(node)):
        return _Confirmed(node)
    return _Direct(node)


def count(regex: Any, data: bytes, start: int) -> int:
    return sum(1 for _ in regex.finditer(data, start, len(data)))


def line_counter(node: Node) -> Callable[[bytes, int], int]:
    lines = compile_tree(Sequence((node, *tree.REST_OF_LINE)))
    if isinstance(lines, _Direct):
        # Each match costs microseconds in the binding, so one match takes a whole run of matching lines.
        further = Repeat(Sequence((tree.REST_OF_LINE[0], node, *tree.REST_OF_LINE)), 0, None)
        with contextlib.suppress(PatternError):  # twice the size may be too big
            lines = _Direct(Sequence((node, *tree.REST_OF_LINE, further)))
    return lambda data, start: sum(data.count(b"\n", *run.span()) for run in lines.finditer(data, start, len(data)))


def compile_set(patterns: list[str]) -> Callable[[bytes], int]:
    matcher = re2.Set.FullMatchSet(_options(latin1=True))
    try:
        for pattern in patterns:
            matcher.Add(f"(?s){pattern}".encode())
        matcher.Compile()
    except re2.error as error:
        raise PatternError(str(error)) from None
    return lambda text: max(matcher.Match(text) or [-1])


class _Direct:
    def __init__(self, node: Node) -> None:
        self.regex = _compiled(node, marked=False)

    def is_match(self, data: bytes) -> bool:
        return self.regex.search(data) is not None

    def search(self, data: bytes, start: int, end: int) -> Match | None:
        # RE2 would look past `end` for an anchor, so it gets a view that ends there.
        found: Match | None = self.regex.search(data if end >= len(data) else memoryview(data)[:end], start)
        return found

    def finditer(self, data: bytes, start: int, end: int) -> Iterator[Match]:
        while start <= end and (found := self.search(data, start, end)):
            yield found
            start = max(found.span()[1], found.span()[0] + 1)


class _Confirmed:
    def __init__(self, node: Node) -> None:
        self.loose = _Direct(tree.without_looks(node))
        self.exact = _compiled(node, marked=True)
        self.copies = re2_marks.copies_for(node)
        # Without a line end in it, or with one only at its very end, a match lies on one line.
        ends_line = isinstance(node, Sequence) and node.nodes[-1:] == (Text("\n"),)
        self.spans_lines = sum(map(tree.can_match_lf, tree.leaves(node))) > ends_line

    def is_match(self, data: bytes) -> bool:
        return self.search(data, 0, len(data)) is not None

    def search(self, data: bytes, start: int, end: int) -> Match | None:
        return next(self.finditer(data, start, end), None)

    def finditer(self, data: bytes, start: int, end: int) -> Iterator[Match]:
        while start <= end and (near := self.loose.search(data, start, end)):
            at = near.span()[0]
            low = max(0, at - 4)  # the character before
            stop = end if self.spans_lines else data.find(b"\n", at, end) + 1 or end
            line = re2_marks.Marked(data[low:stop], self.copies)
            while at <= stop and (found := self.exact.search(line.data, line.offsets[at - low])):
                first, last = (low + line.unmarked(offset) for offset in found.span())
                if first < stop or stop == end:
                    yield Found(first, last)
                at = max(last, first + 1)
            start = stop + (stop == end)


def _spell(node: Node, marked: bool) -> tuple[str, int]:
    """The regex, and the largest product of nested counts in it."""
    step = re2_marks.ANY_MARKS if marked else ""
    if isinstance(node, Text):
        points = (Range(ord(char), ord(char)) for char in node.text)
        return "".join(
            _in_bytes(OneOf(point, node.fold, node.unicode or point.low > 0x7F), step) for point in points
        ), 1
    if isinstance(node, OneOf):
        return _in_bytes(node, step), 1
    if isinstance(node, Look):
        return re2_marks.spell(node) if marked else node.kind, 1
    if isinstance(node, Repeat):
        return _repeated(node, *_spell(node.node, marked))
    parts = [_spell(each, marked) for each in node.nodes]
    texts, counts = [text for text, _ in parts], max((counts for _, counts in parts), default=1)
    return "".join(texts) if isinstance(node, Sequence) else f"(?:{'|'.join(texts) if parts else NOTHING})", counts


def _repeated(node: Repeat, body: str, inner: int) -> tuple[str, int]:
    body, lazy, most = f"(?:{body})", "" if node.greedy else "?", MAX_COUNT // inner
    full, rest = divmod(node.least, most)
    more, extra = divmod((node.most or node.least) - node.least, most)
    if (node.most or node.least) * inner * len(body) > 4 * PATTERN_BYTES:
        raise PatternError(TOO_BIG)
    needed = f"{body}{{{most}}}" * full + (f"{body}{{{rest}}}" if rest else "")
    optional = f"{body}{{0,{most}}}{lazy}" * more + (f"{body}{{0,{extra}}}{lazy}" if extra else "")
    if node.most is None:
        needed, optional = ("", f"{body}+{lazy}") if node.least == 1 else (needed, f"{body}*{lazy}")
    return needed + optional, inner * max(1, rest, extra, most if full or more else 0)


@cache
def _in_bytes(node: OneOf, step: str) -> str:
    ranges = ranges_of(node.members, node.fold, node.unicode)
    runs = (
        [run for low, high in ranges for run in utf8_runs(low, high)] if node.unicode else [[each] for each in ranges]
    )
    return _trie(runs, step) if runs else NOTHING


def _trie(runs: list[Ranges], step: str) -> str:
    rests: dict[tuple[int, int], list[Ranges]] = {}
    for first, *rest in runs:
        rests.setdefault(first, []).extend([rest] if rest else [])
    branches: dict[str, str] = {}  # first bytes, by what follows them
    for (low, high), tails in rests.items():
        tail = _trie(tails, step) if tails else ""
        branches[tail] = branches.get(tail, "") + f"\\x{low:02x}-\\x{high:02x}"
    return f"{step}(?:" + "|".join(f"[{first}]{tail}" for tail, first in branches.items()) + ")"
