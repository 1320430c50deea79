"""Cuts out the little of a file that must be parsed to know what surrounds one place in it.

A slice runs between blank lines that are followed by text in column 0. In a large class it is the class's header,
one member and the closing line.
"""

import re
from bisect import bisect_left
from functools import cache, cached_property
from typing import NamedTuple

from rf.symbols.languages import Language

SMALL_BYTES = 1500  # cutting this any further costs more than parsing it
LOOKAHEAD_BYTES = 4000

Span = tuple[int, int]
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


@cache
def _regex(source: bytes) -> re.Pattern[bytes]:
    return re.compile(source, re.DOTALL)


def span_at(spans: list[Span], offset: int) -> Span | None:
    """The one of some sorted, separate spans that holds the offset."""
    index = bisect_left(spans, (offset + 1,)) - 1
    return spans[index] if index >= 0 and offset < spans[index][1] else None


class Slicer:
    def __init__(self, data: bytes, language: Language) -> None:
        self.data = data
        self.language = language
        self.blank_line = b"\n\r\n" if data.find(b"\r\n", 0, 1000) >= 0 else b"\n\n"
        # In JavaScript, # starts a private name and not a comment or a directive.
        self.filler = _FILLER % (b"#!" if language.name in ("javascript", "typescript", "tsx") else rb"#(?!\[)")

    def around(self, offset: int) -> Slice:
        data = self.data
        start, end = 0, len(data)
        heads: list[Span] = []
        tails: list[Span] = []
        bodies: list[Span] = []
        if self.language.name == "php":
            if not data.startswith(b"<?php") or b"?>" in data or offset < len(b"<?php\n"):
                return Slice.of(start, end)
            start = len(b"<?php\n")
            heads.append((0, start))
        if self.language.name == "cpp":
            # The members of a namespace aren't indented, so only its braces tell where it ends.
            for header, body_start, body_end in self._namespaces:
                if body_end < offset:
                    start = max(start, body_end + 1)
                elif header > offset:
                    end = min(end, header)
                else:
                    heads.append((header, body_start))
                    tails.append((body_end, body_end + 1))
                    start, end = body_start, body_end
                    if not start <= offset < end:
                        return Slice(heads[-1] if offset < start else tails[-1], (*heads, *reversed(tails)))
        indent = b""
        while True:
            start, end = self._between_blank_lines(offset, start, end, indent)
            body = self._body(start, end, indent) if end - start > SMALL_BYTES else None
            if body is None:
                return Slice((start, end), (*heads, (start, end), *reversed(tails)), tuple(bodies))
            body_start, body_end, indent = body
            tails.append((body_end, end))
            bodies.append((body_start, body_end))
            if not body_start <= offset < body_end:
                heads.append((start, body_start))
                if self.language.name == "python":  # where a class can't be empty
                    heads.append(self._between_blank_lines(body_start + 1, body_start, body_end, indent))
                focus = (start, body_start) if offset < body_start else (body_end, end)
                return Slice(focus, (*heads, *reversed(tails)), tuple(bodies))
            heads += self._without_long_comments(start, body_start)
            start, end = body_start, body_end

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
        """Where the members of the class in this stretch start and end, and their indentation."""
        if not self.language.container:
            return None
        headers = _regex(rb"(?m)^" + indent + self.language.container.encode()).finditer(self.data, start, end)
        header = next((found for found in headers if not self.in_text(found.start())), None)
        if header is None:
            return None
        first = _regex(self.filler + rb"([ \t]*)\S").match(self.data, header.end(), end)
        if first is None or len(first[1]) <= len(indent):
            return None
        shallow = _regex(rb"\n[ \t]{0,%d}(?:[^\s#/]|#\[)" % len(indent)).finditer(self.data, header.end(), end)
        body_end = next((line.start() + 1 for line in shallow if not self.in_text(line.start() + 1)), end)
        if self.language.name != "python" and not self.data.startswith((indent + b"}", indent + b"end"), body_end):
            return None  # the indentation misleads, as after an outdented `private`
        return header.end(), body_end, first[1]

    def _without_long_comments(self, start: int, end: int) -> list[Span]:
        """A class's doc comment can be pages long, and would be parsed again with every member."""
        pieces = []
        for text_start, text_end in self._long_texts[bisect_left(self._long_texts, (start,)) :]:
            if text_end > end:
                break
            if self.data.startswith(b"/*", text_start):
                pieces.append((start, text_start + 2))
                start = text_end - 2
        return [*pieces, (start, end)]

    def in_text(self, offset: int) -> bool:
        """Whether a comment or string that began on an earlier line is still open here."""
        if self.language.texts:
            return span_at(self._long_texts, offset - 1) is not None
        opened = self.data.rfind(b"/*", max(0, offset - 4 * LOOKAHEAD_BYTES), offset)
        return opened >= 0 and self.data.find(b"*/", opened, offset) < 0

    @cached_property
    def _long_texts(self) -> list[Span]:
        return [found.span() for found in _regex(self.language.texts.encode()).finditer(self.data) if b"\n" in found[0]]

    @cached_property
    def _namespaces(self) -> list[tuple[int, int, int]]:
        """The offsets of each namespace's keyword, its body and its closing brace."""
        tokens = _regex(self.language.texts.encode() + rb"|namespace\b[\w:\s]{0,200}\{|\{|\}")
        opened: list[re.Match[bytes]] = []
        found = []
        for token in tokens.finditer(self.data):
            if token[0] == b"}" and opened:
                opener = opened.pop()
                if opener[0] != b"{":
                    found.append((opener.start(), opener.end(), token.start()))
            elif token[0] == b"{" or token[0].startswith(b"namespace"):
                opened.append(token)
        return sorted(found)
