"""One file's symbols, parsed only as far as each question needs. Importing this fails without ast-grep."""

import re
from functools import cached_property, lru_cache

from rf.core import limits
from rf.core.limits import KIB, MIB
from rf.symbols import markdown
from rf.symbols.guesses import guess_all, line_role
from rf.symbols.languages import LANGUAGES, Language
from rf.symbols.parse import Parsed, Source
from rf.symbols.slices import Slice, Slicer, Span, span_at
from rf.symbols.structure import Builder, Entry, Lines, Structure
from rf.symbols.symbol import SLICE_COST, Budget, Label, Symbol

FILE_BYTES = 32 * MIB
PARSE_BYTES = 2 * MIB  # at once; a syntax tree takes 20 times the memory of its text
REMEMBERED_BYTES = 128 * KIB
MINIFIED_LINE_BYTES = 500  # on average
CROWDED_LINE_BYTES = 16 * KIB  # a node's position costs a scan of its line
MOST_CONTROLS = 100  # control characters at the start of a file; the parser takes seconds to get over such bytes
_NOT_CONTROL = b"\t\n\f\r\x1b" + bytes(range(32, 256))
_CPP_SIGNS = (b"\nnamespace ", b"\nclass ", b"\ntemplate", b"public:", b"std::", b") const")
_CPP_SIGNS_BYTES = 64 * KIB


def _named(name: str) -> Language:
    return next(language for language in LANGUAGES if language.name == name)


class _Reading:
    """One slice of a file, parsed when it is first asked for."""

    def __init__(self, data: bytes, language_name: str, part: Slice) -> None:
        self.source = Source(data, _named(language_name), part)
        self._structure: Structure | None = None

    @cached_property
    def parsed(self) -> Parsed:
        return self.source.parse()

    def structure(self, lines: Lines) -> Structure:
        if self._structure is None:
            self._structure = Builder(lines, self.source.language, self.parsed).build()
        return self._structure


# By content, so that it is never stale: ranking and labels need the same slices, and so do a watcher's later calls.
_remembered = lru_cache(maxsize=512)(_Reading)


def _slicer(data: bytes, language_name: str) -> Slicer:
    return Slicer(data, _named(language_name))


_remembered_slicer = lru_cache(maxsize=256)(_slicer)


class Code:
    def __init__(self, data: bytes, language: Language, budget: Budget | None = None) -> None:
        self.data = data
        self.budget = budget
        self.skipped: str | None = None  # why something went unparsed: "binary", "minified", "too large" or "budget"
        self._declared = language
        self._lines = Lines(data)
        self._parsed: list[tuple[Span, Structure | None]] = []

    def label(self, start: int, end: int) -> Label:
        """The innermost symbol around a match at these offsets, and the match's role."""
        # A match may take in the indentation, which belongs to no symbol.
        text = self.data[start : min(end, start + KIB)]
        if text.strip():
            start += len(text) - len(text.lstrip())
        end = max(end, start + 1)
        line_start = self.data.rfind(b"\n", 0, start) + 1
        line_end = self._line_end(start)
        if self._is_lone_import(line_start, line_end):
            return Label(None, "import")
        structure = self._structure_at(start)
        if structure is None:
            return Label()
        in_comment = span_at(structure.comments, start) is not None
        on_line = [entry for entry in structure.entries if entry.span[0] <= line_end and entry.span[1] > line_start]
        for entry in on_line:
            if entry.is_definition and entry.name[0] < min(end, line_end) and start < entry.name[1] and not in_comment:
                return Label(entry.symbol, "definition")
        inside = [entry for entry in on_line if entry.span[0] <= start < entry.span[1]]
        # What follows a symbol on its last line, such as a comment, goes with it.
        around = inside or [entry for entry in on_line if entry.span[0] <= start]
        symbol = _innermost(around)
        if in_comment:
            return Label(symbol, "comment")
        if span_at(structure.imports, start) or self._is_import_line(line_start, line_end):
            return Label(symbol, "import")
        return Label(symbol)

    def definitions(self, name: str) -> list[Symbol]:
        """The definitions of `name`, `Outer.name` or `Outer::name`, best first."""
        is_markdown = self._language.name == "markdown"
        wanted = name if is_markdown else name.replace("::", ".")
        bare = wanted.rpartition(".")[2]
        if bare.isidentifier() and bare.encode() not in self.data:
            return []
        offsets = [offset for _, offset in guess_all(self.data, self._language, bare)] if bare.isidentifier() else []
        entries = [] if offsets else self._all_entries
        for offset in offsets:
            if structure := self._structure_at(offset):
                entries += (entry for entry in structure.entries if entry.name[0] <= offset < entry.name[1])
        found = {
            entry.symbol
            for entry in entries
            if entry.symbol.name == wanted or (entry.symbol.name.endswith("." + wanted) and not is_markdown)
            if entry.is_definition or is_markdown
        }
        return sorted(found, key=lambda symbol: (symbol.rank, symbol.name_line, symbol.name))

    def outline(self) -> list[Symbol]:
        """Every symbol, in file order."""
        return [entry.symbol for entry in self._all_entries]

    def symbol_at(self, line: int) -> Symbol | None:
        """The innermost symbol around a line, counted from 1."""
        if not 1 <= line <= self.data.count(b"\n") + 1:
            return None
        rest = self.data.split(b"\n", line - 1)[-1]
        structure = self._structure_at(len(self.data) - len(rest.lstrip(b" \t")))
        entries = structure.entries if structure else []
        return _innermost([entry for entry in entries if entry.symbol.line <= line <= entry.symbol.end_line])

    @cached_property
    def _language(self) -> Language:
        if self._declared.maybe_cpp and any(self.data.find(sign, 0, _CPP_SIGNS_BYTES) >= 0 for sign in _CPP_SIGNS):
            return _named("cpp")
        return self._declared

    @cached_property
    def _slicer(self) -> Slicer:
        return (_remembered_slicer if len(self.data) <= REMEMBERED_BYTES else _slicer)(self.data, self._language.name)

    @cached_property
    def _is_readable(self) -> bool:
        sample = min(len(self.data), 16 * KIB)
        if len(self.data) > FILE_BYTES:
            self.skipped = "too large"
        elif len(self.data[:sample].translate(None, _NOT_CONTROL)) > MOST_CONTROLS:
            self.skipped = "binary"
        elif self._language.name != "markdown" and sample > 2 * KIB and self._has_long_lines(sample):
            self.skipped = "minified"
        return self.skipped is None

    def _has_long_lines(self, sample: int) -> bool:
        return all(self.data.count(b"\n", 0, end) * MINIFIED_LINE_BYTES < end for end in (sample, len(self.data)))

    def _line_end(self, offset: int) -> int:
        end = self.data.find(b"\n", offset)
        return end if end >= 0 else len(self.data)

    def _is_lone_import(self, start: int, end: int) -> bool:
        regex = self._language.lone_import
        if not regex or not self._is_readable or not re.fullmatch(rf"(?:{regex})\r?".encode(), self.data[start:end]):
            return False
        return not self._slicer.in_text(start)

    def _is_import_line(self, start: int, end: int) -> bool:
        """For imports that have no node of their own: Ruby's, the shell's, and JavaScript's `export ... from`."""
        line = self.data[start:end]
        if self._language.name in ("ruby", "bash"):
            return line_role(line, self._language, 0, 0) == "import"
        if self._language.name in ("javascript", "typescript", "tsx"):
            export = self.data.rfind(b"\nexport ", max(0, start - 4 * KIB), end) + 1
            found = re.compile(rb"export (?:type )?(?:\{[^{}]*\}|\*(?: as \w+)?)\s*from\b").match(self.data, export)
            return found is not None and found.end() > start
        return False

    @cached_property
    def _all_entries(self) -> list[Entry]:
        if not self._is_readable:
            return []
        if self._language.name not in ("c", "cpp"):
            whole = self._whole
            if not whole or not whole.has_errors:
                return whole.entries if whole else []
        # In slices an error spoils only its own, and C seldom parses without one.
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
        if self._language.name != "markdown":
            structure = self._parse(Slice.of(0, len(self.data)))
        else:
            structure = markdown.headings(self._lines) if self._spend(len(self.data) // 10) else None
        if structure and not structure.has_errors:
            self._parsed = [((0, len(self.data)), structure)]
        return structure

    def _structure_at(self, offset: int) -> Structure | None:
        if not 0 <= offset < len(self.data) or not self._is_readable:
            return None
        for (start, end), structure in reversed(self._parsed):
            if start <= offset < end:
                return structure
        if self.budget and self.budget.is_spent:
            self.skipped = "budget"
            return None
        if self._language.name == "markdown":
            return self._whole
        part = self._slicer.around(offset)
        structure = self._parse(part)
        self._parsed.append((part.focus, structure))
        return structure

    def _parse(self, part: Slice) -> Structure | None:
        size = sum(end - start for start, end in part.pieces)
        if size > PARSE_BYTES:
            self.skipped = "too large"
            return None
        if not self._spend(size // 4):  # for blanking out what needn't be parsed, which may be nearly all of it
            return None
        read = _remembered if len(self.data) <= REMEMBERED_BYTES else _Reading
        reading = read(self.data, self._language.name, part)
        if size > CROWDED_LINE_BYTES and any(map(_is_crowded, reading.source.text.split("\n"))):
            self.skipped = "minified"
            return None
        if not self._spend(reading.source.cost + SLICE_COST):
            return None
        if reading.parsed.has_errors and size < len(self.data) and self._language.name not in ("c", "cpp"):
            return self._whole  # the cut may be to blame
        return reading.structure(self._lines)

    def _spend(self, cost: int) -> bool:
        if self.budget is None:
            return True
        if cost > min(self.budget.left, limits.PARSE_BYTES):  # one parse can't be interrupted
            self.skipped = "budget"
            return False
        self.budget.left -= cost
        return True


def _is_crowded(line: str) -> bool:
    """Whether a line is long with code, and not with one string."""
    return len(line) > CROWDED_LINE_BYTES and sum(map(line.count, ",;({[")) > len(line) // 100


def _innermost(entries: list[Entry]) -> Symbol | None:
    return min(entries, key=lambda entry: entry.span[1] - entry.span[0]).symbol if entries else None
