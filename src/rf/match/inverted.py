"""-v: the lines on which another matcher finds nothing."""

from collections.abc import Iterator

from rf.core.failure import Unreadable
from rf.core.findings import EXACT, Span, Variant
from rf.core.limits import LINE_BYTES, MIB
from rf.match.matcher import Finder, Matcher, Prefilter


class Inverted(Matcher):
    def __init__(self, matcher: Matcher) -> None:
        self.query, self.engine = matcher.query, matcher.engine
        self.whole_file = matcher.whole_file
        self.forms: dict[Variant, Finder] = {EXACT: InvertedFinder(matcher.finders("")[EXACT])}

    def prefilter(self, hint_literals: tuple[str, ...] = ()) -> Prefilter:
        return Prefilter(bool)  # only an empty file has no line

    def finders(self, name: str, optional: bool = False) -> dict[Variant, Finder]:
        return self.forms


class InvertedFinder(Finder):
    """A match is a whole line, without its line end."""

    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        # A text, where it was searched from, and the first matching lines there. Each line before them needs this.
        self.ahead: tuple[bytes, int, Span] = (b"", 0, (0, 0))

    def find(self, data: bytes, start: int = 0) -> Span | None:
        if len(data) > LINE_BYTES and not self.finder.multiline and data.find(b"\n", 0, LINE_BYTES) < 0:
            raise Unreadable(f"a line over {LINE_BYTES // MIB} MiB, too long for -v")
        while start < len(data):
            first, after = self._matching_lines(data, start)
            if start < first:
                end = data.find(b"\n", start)
                return start, len(data) if end < 0 else end
            start = after
        return None

    def _matching_lines(self, data: bytes, start: int) -> Span:
        known, searched_from, lines = self.ahead
        if known is data and searched_from <= start <= lines[0]:
            return lines
        lines = len(data), len(data)
        if span := self.finder.find(data, start):
            last = max(span[0], span[1] - 1)
            lines = data.rfind(b"\n", 0, span[0]) + 1, data.find(b"\n", last) + 1 or len(data)
        self.ahead = data, start, lines
        return lines

    def occurrences(self, data: bytes, start: int, end: int) -> Iterator[Span]:
        while start <= end and (line := self.find(data, start)) and line[0] <= end:
            yield line
            start = line[1] + 1

    def count_lines(self, data: bytes, start: int) -> int:
        if self.finder.multiline:
            return super().count_lines(data, start)
        lines = data.count(b"\n", start) + (start < len(data) and not data.endswith(b"\n"))
        return lines - self.finder.count_lines(data, start)
