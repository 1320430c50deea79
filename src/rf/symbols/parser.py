"""The extractor of the languages that have a grammar: it parses the slice around each place that is asked about."""

import re
from bisect import bisect_right, insort
from functools import cached_property, lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from rf.core.limits import KIB, MIB
from rf.symbols.grammar import Grammar
from rf.symbols.language import Extractor, Reading
from rf.symbols.slices import Slice, Slicer
from rf.symbols.source import Source
from rf.symbols.structure import Builder, Entry, Lines, Places, Structure
from rf.symbols.symbol import SLICE_COST, Meter, Span

PARSE_BYTES = 2 * MIB  # at once; a syntax tree takes 20 times the memory of its text
REMEMBERED_BYTES = 128 * KIB
CROWDED_LINE_BYTES = 16 * KIB  # a node's position costs a scan of its line


def parsed_by(grammar: Grammar) -> Extractor:
    return partial(_Parser, grammar)


class _ParsedSlice:
    """One slice of a file, parsed when it is first asked for."""

    def __init__(self, data: bytes, grammar: Grammar, part: Slice) -> None:
        self.source = Source(data, grammar, part)
        self._structure: Structure | None = None

    @cached_property
    def places(self) -> Places:
        return self.source.parse()

    def structure(self, lines: Lines) -> Structure:
        if self._structure is None:
            self._structure = Builder(lines, self.source.grammar, self.places).build()
        return self._structure


def _slicer(data: bytes, grammar: Grammar) -> Slicer:
    return grammar.slicer(data, grammar.layout)


# By content, so that they are never stale: ranking and labels need the same slices, and so do a watcher's later calls.
_remembered_slice = lru_cache(maxsize=512)(_ParsedSlice)
_remembered_slicer = lru_cache(maxsize=256)(_slicer)


class _Part(NamedTuple):
    start: int
    end: int
    structure: Structure | None


_start = attrgetter("start")


class _Parser(Reading):
    def __init__(self, grammar: Grammar, data: bytes, meter: Meter) -> None:
        self.grammar = grammar
        self.data = data
        self.meter = meter
        self._is_remembered = len(data) <= REMEMBERED_BYTES
        self._slicer = (_remembered_slicer if self._is_remembered else _slicer)(data, grammar)
        self.lines: Lines = Lines(data)
        self._parsed: list[_Part] = []  # in file order
        self._is_whole = False  # then one part has it all

    def around(self, offset: int) -> Structure | None:
        index = bisect_right(self._parsed, offset, key=_start) - 1
        if index >= 0 and offset < self._parsed[index].end:
            return self._parsed[index].structure
        if not self.meter.has_budget():
            return None
        part = self._slicer.around(offset)
        structure = self._parse(part)
        if not self._is_whole:
            insort(self._parsed, _Part(*part.focus, structure), key=_start)
        return structure

    def entries(self) -> list[Entry]:
        if not self.grammar.errors_are_usual:
            if self._whole is None:
                return []
            if not self._whole.has_errors:
                return self._whole.entries
        return self._entries_by_slices()

    def is_lone_import(self, start: int, end: int) -> bool:
        regex = self.grammar.lone_import
        if not regex or not re.fullmatch(rf"(?:{regex})\r?".encode(), self.data[start:end]):
            return False
        return not self._slicer.in_text(start)

    def is_import_line(self, start: int, end: int) -> bool:
        return self.grammar.is_import_line(self.data, start, end)

    def _entries_by_slices(self) -> list[Entry]:
        """An error then spoils only its own slice."""
        entries: dict[Span, Entry] = {}
        offset = 0
        while offset < len(self.data):
            part = self._slicer.around(offset)
            start, offset = part.focus
            if structure := self._parse(part):
                entries |= {entry.name: entry for entry in structure.entries if start <= entry.name[0] < offset}
        return sorted(entries.values(), key=lambda entry: (entry.span[0], -entry.span[1]))

    @cached_property
    def _whole(self) -> Structure | None:
        structure = self._parse(Slice.of(0, len(self.data)))
        if structure and not structure.has_errors:
            self._parsed, self._is_whole = [_Part(0, len(self.data), structure)], True
        return structure

    def _parse(self, part: Slice) -> Structure | None:
        size = sum(end - start for start, end in part.pieces)
        if size > PARSE_BYTES:
            self.meter.skipped = "too large"
            return None
        if not self.meter.spend(size // 4):  # for blanking out what needn't be parsed, which may be nearly all of it
            return None
        parsed = (_remembered_slice if self._is_remembered else _ParsedSlice)(self.data, self.grammar, part)
        if has_crowded_line(parsed.source.text):
            self.meter.skipped = "minified"
            return None
        if not self.meter.spend(parsed.source.cost + SLICE_COST):
            return None
        if parsed.places.has_errors and size < len(self.data) and not self.grammar.errors_are_usual:
            return self._whole  # the cut may be to blame
        return parsed.structure(self.lines)


def has_crowded_line(text: str) -> bool:
    return len(text) > CROWDED_LINE_BYTES and any(map(_is_crowded, text.split("\n")))


def _is_crowded(line: str) -> bool:
    """Whether a line is long with code, and not with one string."""
    return len(line) > CROWDED_LINE_BYTES and sum(map(line.count, ",;({[")) > len(line) // 100
