"""Cuts out the little of a file that must be parsed to know what surrounds one place in it.

A slice runs between blank lines that are followed by text in column 0. In a large class it is the class's header,
one member and the closing line.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from rf.symbols.symbol import Span, span_at

SMALL_BYTES = 1500  # cutting this any further costs more than parsing it
LOOKAHEAD_BYTES = 4000

# Lines that say nothing about the depth of the code around them.
_FILLER = rb"(?:[ \t\r]*+(?:(?:%s(?:[^\n\\]++|\\\r?.)*+|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/)[ \t\r]*+)?\n)*+"
_LABEL = rb"(?:\w+(?: slots| Q_SLOTS)?:|private|protected|public)[ \t\r]*[\n/;]"
_CONTINUATION = rb"[\s{})\].]|(?:else|elif|except|finally|catch|end|rescue|ensure|fi|done|esac|where)\b|" + _LABEL


class Slice(NamedTuple):
    focus: Span  # the part for which the slice is complete
    pieces: tuple[Span, ...]
    bodies: tuple[Span, ...] = ()  # the blocks that lost members

    @staticmethod
    def of(start: int, end: int) -> "Slice":
        return Slice((start, end), ((start, end),))


class Layout(NamedTuple):
    """Regexes for as much of a language as cutting it needs."""

    texts: str = ""  # comments and strings, so that no slice starts inside one; empty if only /* */ spans lines
    container: str = ""  # the header of a block whose members can be parsed one at a time
    remark: str = r"#(?!\[)"  # how a comment or directive of one line starts, besides //
    blocks_are_closed: bool = True  # by a brace or `end`, and not by indentation alone


@dataclass
class Frame:
    """A stretch of a file, and the lines outside it without which it doesn't parse."""

    start: int
    end: int
    heads: list[Span] = field(default_factory=list)
    tails: list[Span] = field(default_factory=list)  # the outermost first
    bodies: list[Span] = field(default_factory=list)

    def slice(self, focus: Span, *middle: Span) -> Slice:
        return Slice(focus, (*self.heads, *middle, *reversed(self.tails)), tuple(self.bodies))


class _Stretch(NamedTuple):
    start: int
    end: int
    body: tuple[int, int, bytes] | None  # where the members of its block start and end, and their indentation


@cache
def _regex(source: bytes) -> re.Pattern[bytes]:
    return re.compile(source, re.DOTALL)


class Slicer:
    def __init__(self, data: bytes, layout: Layout) -> None:
        self.data = data
        self.layout = layout
        self.blank_line = b"\n\r\n" if data.find(b"\r\n", 0, 1000) >= 0 else b"\n\n"
        self.filler = _FILLER % layout.remark.encode()
        self._blocks: dict[tuple[int, bytes], _Stretch] = {}  # the latest of each frame

    def around(self, offset: int) -> Slice:
        return self.within(Frame(0, len(self.data)), offset)

    def within(self, frame: Frame, offset: int) -> Slice:
        """Narrow the frame to the top-level stretch around the offset, then to a member of that, and so on."""
        indent = b""
        while True:
            start, end, body = self._stretch(offset, frame, indent)
            if body is None:
                return frame.slice((start, end), (start, end))
            frame.start, frame.end, indent = body
            frame.tails.append((frame.end, end))
            frame.bodies.append((frame.start, frame.end))
            if not frame.start <= offset < frame.end:
                frame.heads.append((start, frame.start))
                if not self.layout.blocks_are_closed:  # such a block can't be empty
                    frame.heads.append(self._between_blank_lines(frame.start + 1, frame.start, frame.end, indent))
                return frame.slice((start, frame.start) if offset < frame.start else (frame.end, end))
            frame.heads += self._without_long_comments(start, frame.start)

    def _stretch(self, offset: int, frame: Frame, indent: bytes) -> _Stretch:
        """One that holds a block is kept, since finding its ends takes a scan of all its members."""
        known = self._blocks.get((frame.start, indent))
        if known and known.start <= offset < known.end:
            return known
        start, end = self._between_blank_lines(offset, frame.start, frame.end, indent)
        stretch = _Stretch(start, end, self._body(start, end, indent) if end - start > SMALL_BYTES else None)
        if stretch.body:
            self._blocks[frame.start, indent] = stretch
        return stretch

    def _between_blank_lines(self, offset: int, low: int, high: int, indent: bytes) -> Span:
        data, blank = self.data, self.blank_line
        boundary = _regex(rb"(?=%s\S)%s(?:%s(?!%s)|\Z)" % (indent, self.filler, indent, _CONTINUATION)).match

        def starts_slice(at: int) -> bool:
            return not self.in_text(at) and boundary(data, at, at + LOOKAHEAD_BYTES) is not None

        before = data.rfind(blank, low, offset)
        while before >= 0 and not starts_slice(before + len(blank)):
            before = data.rfind(blank, low, before + 1)
        after = data.find(blank, max(low, offset - len(blank) + 1), high)
        while after >= 0 and not starts_slice(after + len(blank)):
            after = data.find(blank, after + 1, high)
        return before + len(blank) if before >= 0 else low, after + len(blank) if after >= 0 else high

    def _body(self, start: int, end: int, indent: bytes) -> tuple[int, int, bytes] | None:
        if not self.layout.container:
            return None
        headers = _regex(rb"(?m)^" + indent + self.layout.container.encode()).finditer(self.data, start, end)
        header = next((found for found in headers if not self.in_text(found.start())), None)
        if header is None:
            return None
        first = _regex(self.filler + rb"([ \t]*)\S").match(self.data, header.end(), end)
        if first is None or len(first[1]) <= len(indent):
            return None
        shallow = _regex(rb"\n[ \t]{0,%d}(?:[^\s#/]|#\[)" % len(indent)).finditer(self.data, header.end(), end)
        body_end = next((line.start() + 1 for line in shallow if not self.in_text(line.start() + 1)), end)
        if self.layout.blocks_are_closed and not self.data.startswith((indent + b"}", indent + b"end"), body_end):
            return None  # the indentation misleads, as after an outdented `private`
        return header.end(), body_end, first[1]

    def _without_long_comments(self, start: int, end: int) -> list[Span]:
        """A class's doc comment can be pages long, and would be parsed again with every member."""
        pieces = []
        texts = self._long_texts
        for text_start, text_end in texts[bisect_left(texts, (start,)) : bisect_left(texts, (end,))]:
            if text_end > end:
                break
            if self.data.startswith(b"/*", text_start):
                pieces.append((start, text_start + 2))
                start = text_end - 2
        return [*pieces, (start, end)]

    def in_text(self, offset: int) -> bool:
        """Whether a comment or string that began on an earlier line is still open here."""
        if self.layout.texts:
            return span_at(self._long_texts, offset - 1) is not None
        opened = self.data.rfind(b"/*", max(0, offset - 4 * LOOKAHEAD_BYTES), offset)
        return opened >= 0 and self.data.find(b"*/", opened, offset) < 0

    @cached_property
    def _long_texts(self) -> list[Span]:
        return [found.span() for found in _regex(self.layout.texts.encode()).finditer(self.data) if b"\n" in found[0]]


class Uncut(Slicer):
    """For a language in which no part of a file can be read without the rest."""

    def around(self, offset: int) -> Slice:
        return Slice.of(0, len(self.data))
