"""One file's symbols, extracted only as far as each question needs."""

from functools import cached_property

from rf.core.limits import KIB, MIB
from rf.symbols.guesses import guess_all
from rf.symbols.language import Language, Reading
from rf.symbols.structure import Entry, Structure
from rf.symbols.symbol import Budget, Label, Meter, Symbol, span_at

FILE_BYTES = 32 * MIB
SAMPLE_BYTES = 16 * KIB
MINIFIED_LINE_BYTES = 500  # on average
MOST_CONTROLS = 100  # control characters at the start of a file; the parser takes seconds to get over such bytes
_NOT_CONTROL = b"\t\n\f\r\x1b" + bytes(range(32, 256))


class Code:
    def __init__(self, data: bytes, language: Language, budget: Budget | None = None) -> None:
        self.data = data
        self.language = (language.dialect and language.dialect(data)) or language
        self._meter = Meter(budget)

    @property
    def skipped(self) -> str | None:
        """Why something that was asked about went unread."""
        return self._meter.skipped

    def label(self, start: int, end: int) -> Label:
        """The innermost symbol around a match at these offsets, and the match's role."""
        # A match may take in the indentation, which belongs to no symbol.
        text = self.data[start : min(end, start + KIB)]
        if text.strip():
            start += len(text) - len(text.lstrip())
        end = max(end, start + 1)
        line_start = self.data.rfind(b"\n", 0, start) + 1
        line_end = self._line_end(start)
        reading = self._reading
        if reading is None:
            return Label()
        if reading.is_lone_import(line_start, line_end):
            return Label(None, "import")
        structure = self._structure_at(start)
        if structure is None:
            return Label()
        in_comment = span_at(structure.comments, start) is not None
        on_line = structure.overlapping(line_start, line_end)
        if not in_comment and not self.language.is_prose:
            for entry in on_line:
                if entry.is_definition and entry.name[0] < min(end, line_end) and start < entry.name[1]:
                    return Label(entry.symbol, "definition")
        inside = [entry for entry in on_line if entry.span[0] <= start < entry.span[1]]
        # What follows a symbol on its last line, such as a comment, goes with it.
        around = inside or [entry for entry in on_line if entry.span[0] <= start]
        symbol = _innermost(around)
        if in_comment:
            return Label(symbol, "comment")
        if span_at(structure.imports, start) or reading.is_import_line(line_start, line_end):
            return Label(symbol, "import")
        return Label(symbol)

    def definitions(self, name: str) -> list[Symbol]:
        """The definitions of `name`, `Outer.name` or `Outer::name`, best first."""
        bare = name.replace("::", ".").rpartition(".")[2]
        entries = self._entries_called(bare) if bare.isidentifier() else self._all_entries
        found = {each.symbol for each in entries if each.is_definition and self.language.answers_to(each.symbol, name)}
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

    def _entries_called(self, word: str) -> list[Entry]:
        """Those at the places that look like its definition, or all if no place does."""
        if word.encode() not in self.data:
            return []
        offsets = [offset for _, offset in guess_all(self.data, self.language, word)]
        if not offsets:
            return self._all_entries
        entries: list[Entry] = []
        for offset in offsets:
            if structure := self._structure_at(offset):
                around = structure.overlapping(offset, offset)
                entries += (entry for entry in around if entry.name[0] <= offset < entry.name[1])
        return entries

    @cached_property
    def _reading(self) -> Reading | None:
        if len(self.data) > FILE_BYTES:
            self._meter.skipped = "too large"
        elif len(self.data[:SAMPLE_BYTES].translate(None, _NOT_CONTROL)) > MOST_CONTROLS:
            self._meter.skipped = "binary"
        elif not self.language.is_prose and self._has_long_lines():
            self._meter.skipped = "minified"
        else:
            return self.language.extractor(self.data, self._meter)
        return None

    def _has_long_lines(self) -> bool:
        """Both at its start and overall."""
        ends = min(len(self.data), SAMPLE_BYTES), len(self.data)
        return ends[0] > 2 * KIB and all(self.data.count(b"\n", 0, end) * MINIFIED_LINE_BYTES < end for end in ends)

    def _line_end(self, offset: int) -> int:
        end = self.data.find(b"\n", offset)
        return end if end >= 0 else len(self.data)

    @cached_property
    def _all_entries(self) -> list[Entry]:
        return self._reading.entries() if self._reading else []

    def _structure_at(self, offset: int) -> Structure | None:
        return self._reading.around(offset) if 0 <= offset < len(self.data) and self._reading else None


def _innermost(entries: list[Entry]) -> Symbol | None:
    return min(entries, key=lambda entry: entry.span[1] - entry.span[0]).symbol if entries else None
