"""Cuts C and C++ between macros too. A header of registers may have thousands with no blank line among them."""

import re
from bisect import bisect_right
from functools import cache

from rf.symbols.slices import SMALL_BYTES, Layout, Slicer
from rf.symbols.symbol import Span

MACROS_A_SLICE = 16
_TEXT = rb"""/\*(?:[^*]++|\*(?!/))*+\*/|//(?:[^\n\\]++|\\\r?.)*+|"(?:[^"\\\n]++|\\\r?.)*+\""""
_REST_OF_LINE = rb"""(?:[^\n\\/"]++|\\\r?.|%s|/(?!\*)|")*+\n""" % _TEXT
_OTHER_LINE = rb"[ \t]*+#(?![ \t]*define\b)%s|(?:[ \t\r]++|%s)*+\n" % (_REST_OF_LINE, _TEXT)


@cache
def _macros() -> re.Pattern[bytes]:
    """Each with the comments and directives above it."""
    macro = rb"(?:%s)*+[ \t]*+#[ \t]*define\b%s" % (_OTHER_LINE, _REST_OF_LINE)
    return re.compile(rb"(?:%s){%d}" % (macro, MACROS_A_SLICE), re.DOTALL)


class MacroSlicer(Slicer):
    def __init__(self, data: bytes, layout: Layout) -> None:
        super().__init__(data, layout)
        self._cuts = [0]  # in the last stretch between blank lines, with its two ends

    def _between_blank_lines(self, offset: int, low: int, high: int, indent: bytes) -> Span:
        cuts = self._cuts
        if not cuts[0] <= offset < cuts[-1]:
            start, end = super()._between_blank_lines(offset, low, high, indent)
            cuts = [start]
            while end - cuts[-1] > SMALL_BYTES and (run := _macros().match(self.data, cuts[-1], end - 1)):
                cuts.append(run.end())
            cuts.append(end)
            self._cuts = cuts
        after = bisect_right(cuts, offset, 1, len(cuts) - 1)
        return cuts[after - 1], cuts[after]
