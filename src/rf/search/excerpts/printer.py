"""One text's lines in rg's own format: every one, whole, and masked."""

import os
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from rf.core.failure import Unreadable
from rf.core.findings import Span
from rf.core.limits import LINE_BYTES, MIB
from rf.core.request import NO_LIMIT, Request
from rf.files.formats.streams import Block, line_bounds
from rf.files.masks.mask import Mask
from rf.match.matcher import Finder
from rf.match.replacing import Replacer
from rf.search.display import Line
from rf.search.excerpts.runs import matching_runs
from rf.search.excerpts.whole_lines import MASKED_BYTES, masked, secrets_in

BLANKS = b"\t\v\f\r "
SEPARATOR = b"--\n"


class Text(NamedTuple):
    """What is to be printed, and how it is read."""

    path: str
    finder: Finder
    mask: Mask | None
    replacer: Replacer | None
    split: bool  # a NUL ends a line for the pattern


def between_files(request: Request) -> bytes:
    if request.layout.heading and not request.layout.vimgrep:
        return b"\n"
    return SEPARATOR if request.lines.before or request.lines.after else b""


def _shows_paths(request: Request) -> bool:
    if request.layout.paths is not None:
        return request.layout.paths
    first, *others = request.scope.paths
    return request.layout.vimgrep or bool(others) or os.path.isdir(request.environment.operand(first))


class Printer:
    def __init__(self, request: Request, text: Text) -> None:
        path, self.finder, self.mask, self.replacer, self.split = text
        self.options, layout = request.lines, request.layout
        self.label = os.fsencode(path) if _shows_paths(request) else None
        self.binary_is_text = request.query.nul == "text"
        self.invert = request.query.invert
        self.trim = layout.trim
        self.columns = layout.columns or layout.vimgrep
        self.numbers = self.columns if layout.numbers is None else layout.numbers
        self.null = request.run.null
        self.needs_all_spans = (self.options.only or layout.vimgrep) and not self.invert
        has_more = self.options.before or self.options.after or self.mask or self.replacer or self.needs_all_spans
        self.only_lines = not (has_more or self.finder.multiline or self.split) and self.options.max_lines == NO_LIMIT
        self.masked = self.stopped = False
        self.offset = 0  # of the next block, or once there is a NUL, of that
        self.has_nul = False
        self.number = 1  # of the line that is read next
        self.printed = 0  # the number of the last line that was
        self.matched = 0
        self.before: deque[tuple[bytes, int]] = deque(maxlen=self.options.before)
        self.after = 0  # context lines that the last match is still owed

    @property
    def done(self) -> bool:
        return self.stopped or (self.matched >= self.options.max_lines and not self.after)

    def feed(self, block: Block) -> Iterator[bytes]:
        data, at = block.data, 0
        if block.cut:
            raise Unreadable(f"a line over {LINE_BYTES // MIB} MiB, too long to print")
        if self.mask:
            self.mask.read(data, self.number)
        if not self.has_nul:
            self.has_nul = 0 in data
            self.offset += data.find(0) if self.has_nul else len(data)
        if self.only_lines and not self.has_nul:
            yield self._lines_alone(data)
            return
        most = self.options.max_lines
        runs = matching_runs(self.finder, block, split=self.split, every=self.needs_all_spans, most=most)
        for start, end, spans in runs:
            yield from self._pass_over(data, at, start)
            if self.done:
                return
            if self.has_nul and not self.binary_is_text:
                self.stopped = True
                path = b"" if self.label is None else self.label + b": "
                yield b'%bbinary file matches (found "\\0" byte around offset %d)\n' % (path, self.offset)
                return
            if self.before or self.printed + 1 < self.number:
                yield from self._lead_in()
            spans = [(first - start, last - start) for first, last in spans]
            if self.finder.multiline:  # the last line end can be matched and replaced too
                yield from self._match_across_lines(data[start : end + 1], spans)
            else:
                yield from self._match(data[start:end], spans)
            # As in rg, a match past -m is printed where it is context, and gets none of its own.
            self.after = self.options.after if self.matched < self.options.max_lines else self.after - 1
            self.matched += 1
            self.printed = self.number + data.count(b"\n", start, end)
            self.number, at = self.printed + 1, end + 1
        yield from self._pass_over(data, at, len(data))

    def _lines_alone(self, data: bytes) -> bytes:
        """The usual case, which needs none of the bookkeeping."""
        lines, at = [], 0
        while span := self.finder.find(data, at):
            start, end = line_bounds(data, span[0], span[0])
            self.number += data.count(b"\n", at, start)
            lines.append(self._line(data[start:end], self.number, None if self.invert else span[0] - start + 1))
            self.number, at = self.number + 1, end + 1
        self.number += data.count(b"\n", at)
        return b"".join(lines)

    def _pass_over(self, data: bytes, start: int, end: int) -> Iterator[bytes]:
        """Goes past lines that don't match."""
        if start >= end:
            return
        if self.after or self.options.before:
            lines = data[start:end].removesuffix(b"\n").split(b"\n")
            owed = min(self.after, len(lines))
            for number, line in enumerate(lines[:owed], self.number):
                yield self._context(line, number)
            self.after -= owed
            kept = max(owed, len(lines) - self.options.before)
            self.before.extend((line, number) for number, line in enumerate(lines[kept:], self.number + kept))
        self.number += data.count(b"\n", start, end)

    def _lead_in(self) -> Iterator[bytes]:
        first = self.before[0][1] if self.before else self.number
        if (self.options.before or self.options.after) and 0 < self.printed < first - 1:
            yield SEPARATOR
        while self.before:
            yield self._context(*self.before.popleft())

    def _context(self, line: bytes, number: int) -> bytes:
        self.printed = number
        return self._line(masked(line, self._secrets(line, number)), number, None, b"-")

    def _secrets(self, text: bytes, number: int) -> list[Span]:
        secrets, at = [], 0
        for offset, line in enumerate(text.split(b"\n") if self.mask else ()):
            found = secrets_in(Line(line.removesuffix(b"\r"), number + offset), self.mask)
            secrets += [(at + start, at + end) for start, end in found]
            at += len(line) + 1
        self.masked = self.masked or bool(secrets)
        return secrets

    def _replaced(self, text: bytes, spans: list[Span]) -> tuple[bytes, list[Span], list[Span]]:
        """The text after --replace, with its matches and its secrets. A template never sees a secret."""
        secrets = self._secrets(text, self.number)
        if not self.replacer:
            return text, spans, secrets
        text, replaced = self.replacer.apply(masked(text, secrets))
        if secrets and not replaced:  # the match lies under a mask
            text, replaced = (MASKED_BYTES, [(0, len(MASKED_BYTES))]) if self.options.only else (text, [(0, 0)])
        return text, replaced or spans, []

    def _match(self, text: bytes, spans: list[Span]) -> Iterator[bytes]:
        text, spans, secrets = self._replaced(text, spans)
        line = masked(text, secrets)
        if not self.needs_all_spans:
            yield self._line(line, self.number, None if self.invert else spans[0][0] + 1)
            return
        for start, end in spans:
            yield self._line(masked(text, secrets, start, end) if self.options.only else line, self.number, start + 1)

    def _match_across_lines(self, text: bytes, spans: list[Span]) -> Iterator[bytes]:
        text, spans, secrets = self._replaced(text, spans)
        if not self.needs_all_spans:
            column = None if self.invert else spans[0][0] + 1
            lines = masked(text, secrets).removesuffix(b"\n").split(b"\n") if text else []
            for number, line in enumerate(lines, self.number):
                yield self._line(line, number, column)
            return
        number, low, high = self.number, 0, -1
        for start, end in spans:
            if start > high:
                number += text.count(b"\n", low, start)
                low, high = line_bounds(text, start, start)
                line = b"" if self.options.only else masked(text, secrets, low, high)
            if self.options.only:
                for offset, part in enumerate(masked(text, secrets, start, end).split(b"\n")):
                    if part.lstrip(BLANKS) if self.trim else part:
                        yield self._line(part, number + offset, start + 1)
            elif low < end and start < len(text):  # rg passes over an empty match at the start of a line
                yield self._line(line, number, start - low + 1)

    def _line(self, text: bytes, number: int, column: int | None, mark: bytes = b":") -> bytes:
        lead = b"" if self.label is None else self.label + (b"\0" if self.null else mark)
        if self.numbers:
            lead += b"%d%b" % (number, mark)
        if self.columns and column:
            lead += b"%d%b" % (column, mark)
        return b"%b%b\n" % (lead, text.lstrip(BLANKS) if self.trim else text)
