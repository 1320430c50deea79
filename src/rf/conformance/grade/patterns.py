"""The user's regexes, in ripgrep's dialect and on its engine, and the evidence that they find."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rf.conformance.grade.transcript import Line
from rf.match.regex import Regex, engine_named, tree
from rf.match.regex.parse import parse

QUOTE_CHARS = 160
LEAD_CHARS = 40


class Evidence(NamedTuple):
    first: Line
    last: Line
    quote: str

    def __str__(self) -> str:
        return cited(self.first.number, self.quote)


def cited(number: int, quote: str) -> str:
    return f"line {number}: `{quote}`"


def excerpt(text: str, at: int = 0) -> str:
    """The text, or where it is long a window on it near `at`."""
    start = max(0, min(at - LEAD_CHARS, len(text) - QUOTE_CHARS))
    window = text[start : start + QUOTE_CHARS].strip()
    return ("…" if start else "") + window + ("…" if start + QUOTE_CHARS < len(text) else "")


def encoded(text: str) -> bytes:
    return text.encode(errors="replace")  # a JSON string may hold half a surrogate pair


def compiled(source: str, flags: str = "u") -> Regex:
    return engine_named().compile_tree(parse(source, flags, within_line=False).tree)


class Pattern:
    """Matches within a line, unless it spells out a line break. Raises PatternError."""

    def __init__(self, source: str) -> None:
        self.source = source
        parsed = parse(source, "um", within_line=False).tree
        self._regex = engine_named().compile_tree(parsed)
        self._spans_lines = any(isinstance(part, tree.Text) and "\n" in part.text for part in tree.leaves(parsed))

    def find(self, lines: Sequence[Line]) -> Evidence | None:
        """The first match."""
        if self._spans_lines:
            return min(self._in_blocks(lines), key=lambda found: found.last.end, default=None)
        for line in lines:
            data = encoded(line.text)
            if data.strip() and (found := self._regex.search(data, 0, len(data))):
                return Evidence(line, line, excerpt(line.text, len(data[: found.span()[0]].decode(errors="ignore"))))
        return None

    def _in_blocks(self, lines: Sequence[Line]) -> Iterator[Evidence]:
        blocks = defaultdict(list)
        for line in lines:
            blocks[line.block].append(line)
        for block in blocks.values():
            rows = [encoded(line.text) + b"\n" for line in block]
            data = b"".join(rows)
            if found := self._regex.search(data, 0, len(data)):
                (start, end), ends = found.span(), list(accumulate(map(len, rows)))[:-1]
                first, last = (block[bisect_right(ends, at)] for at in (start, max(start, end - 1)))
                yield Evidence(first, last, excerpt(data[start:end].decode(errors="ignore")))
