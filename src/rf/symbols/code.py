"""One file's symbols, extracted only as far as each question needs."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from rf.core.limits import KIB, MIB
from rf.symbols import spelling
from rf.symbols.bases import flattened, names_in
from rf.symbols.guesses import guess_all, places_of
from rf.symbols.language import MINOR, SIGNATURE, Language, Reading
from rf.symbols.structure import Entry, Lines, Structure
from rf.symbols.symbol import Budget, Label, Meter, Symbol, span_at

FILE_BYTES = 32 * MIB
SAMPLE_BYTES = 16 * KIB
MINIFIED_LINE_BYTES = 500  # on average
FEW_PLACES = 20  # to parse around, one by one; for more, the whole file is quicker
MOST_CONTROLS = 100  # control characters at the start of a file; the parser takes seconds to get over such bytes
_NOT_CONTROL = b"\t\n\f\r\x1b" + bytes(range(32, 256))


class Code:
    def __init__(self, data: bytes, language: Language, budget: Budget | None = None) -> None:
        self.data = data
        self.language = (language.dialect and language.dialect(data)) or language
        self._meter = Meter(budget)
        self._listed: dict[Symbol, Entry] = {}  # what `definitions` and `outline` have given

    @property
    def skipped(self) -> str | None:
        """Why something that was asked about went unread."""
        return self._meter.skipped

    @cached_property
    def lines(self) -> Lines:
        return (self._reading and self._reading.lines) or Lines(self.data)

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
        on_line = [each for each in structure.overlapping(line_start, line_end) if each.is_label]
        if not in_comment and not self.language.is_prose:
            for entry in on_line:
                in_name = entry.name[0] < min(end, line_end) and start < entry.name[1]
                if in_name and entry.is_definition and entry.symbol.kind != "test":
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

    def owner_at(self, offset: int) -> Symbol | None:
        """The innermost symbol around an offset that is no slight one."""
        return _innermost_owner(self._overlapping(offset, offset))

    def symbol_at(self, line: int) -> Symbol | None:
        """The innermost symbol around a line, counted from 1, that is no slight one."""
        if not 1 <= line <= self.data.count(b"\n") + 1:
            return None
        rest = self.data.split(b"\n", line - 1)[-1]
        start = len(self.data) - len(rest.lstrip(b" \t"))
        return _innermost_owner(self._overlapping(start, self._line_end(start)))

    def definitions(self, name: str, most_keys: int | None = None) -> list[Symbol]:
        """The definitions of `name`, `Outer.name` or `Outer::name`, best first."""
        word = spelling.word_of(name)
        is_word = word.isidentifier() and not self.language.ignores_case
        called = self._keys_called if self.language.is_data else self._entries_called
        entries = called(word) if is_word else self._all_entries
        answers = (each for each in entries if each.is_definition and self.language.answers_to(each.symbol, name))
        wanted = list(islice(answers, most_keys if self.language.is_data else None))
        return sorted(set(self._list(wanted)), key=lambda symbol: (symbol.rank, symbol.name_line, symbol.name))

    def outline(self) -> list[Symbol]:
        """Every symbol, in file order."""
        return self._list(self._all_entries)

    def text_of(self, symbol: Symbol) -> bytes:
        """For one of its `definitions` or `outline`: without what else stands on its first and last lines."""
        return self.data[slice(*self._listed[symbol].span)]

    def bases(self, symbol: Symbol) -> list[str]:
        """What this file says that a type of its `definitions` or `outline` inherits from."""
        entry, read = self._listed.get(symbol), self.language.bases
        if entry is None or read is None or symbol.kind not in ("class", "type", "module"):
            return []
        own = read(self.data[entry.name[1] : entry.span[1]].decode(errors="replace"))
        return list(dict.fromkeys(own + self.added_bases.get(spelling.split(symbol.name)[1], [])))

    @cached_property
    def added_bases(self) -> dict[str, list[str]]:
        """By type, the bases that blocks such as Rust's `impl Trait for Type` give it."""
        added: dict[str, list[str]] = {}
        if self.language.implements:
            for found in re.finditer(self.language.implements, self.data.decode(errors="replace"), re.MULTILINE):
                added.setdefault(found["type"], []).extend(names_in(flattened(found["bases"], "<> ()")))
        return added

    @cached_property
    def package(self) -> str:
        """With dots. Empty if the file names none."""
        head = self.data[:SAMPLE_BYTES].decode(errors="replace").lstrip("\ufeff")
        found = re.search(self.language.package, head, re.MULTILINE) if self.language.package else None
        return found["package"].replace("\\", ".") if found else ""

    def may_hide(self, word: str) -> bool:
        """Whether a line that looks much like a definition of the word lies in text that couldn't be parsed."""
        for strength, offset in guess_all(self.data, self.language, word):
            if strength <= SIGNATURE:
                continue
            structure = self._structure_at(offset)
            if structure is None:
                return True
            if structure.has_errors and not self._entries_at([offset]) and not span_at(structure.comments, offset):
                return True
        return False

    def _list(self, entries: list[Entry]) -> list[Symbol]:
        """An attribute is defined where it is first set, and not at all if its class declares it."""
        taken = {entry.symbol.name for entry in entries if not entry.may_repeat}
        symbols = []
        for entry in entries:
            if not entry.may_repeat or entry.symbol.name not in taken:
                taken.add(entry.symbol.name)
                self._listed[entry.symbol] = entry
                symbols.append(entry.symbol)
        return symbols

    def _keys_called(self, word: str) -> Iterator[Entry]:
        """One at a time, since a lock file has thousands. Such a file is parsed whole or not at all."""
        if self._structure_at(0) is not None:
            for place in places_of(self.data, word.encode()):
                yield from self._entries_at([place])

    def _entries_called(self, word: str) -> list[Entry]:
        """Those at the places that look like its definition, or else wherever the word stands."""
        guessed = list(guess_all(self.data, self.language, word))
        entries = self._entries_at([offset for _, offset in guessed])
        is_settled = self._meter.budget is not None or any(strength > MINOR for strength, _ in guessed)
        if entries or (guessed and is_settled):
            return entries
        places = list(islice(places_of(self.data, word.encode()), FEW_PLACES + 1))
        return self._entries_at(places) if len(places) <= FEW_PLACES else self._all_entries

    def _entries_at(self, offsets: list[int]) -> list[Entry]:
        """Those whose names hold one of the offsets."""
        return [each for at in offsets for each in self._overlapping(at, at) if each.name[0] <= at < each.name[1]]

    def _overlapping(self, start: int, end: int) -> list[Entry]:
        structure = self._structure_at(start)
        return structure.overlapping(start, end) if structure else []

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


def _innermost_owner(entries: list[Entry]) -> Symbol | None:
    return _innermost([entry for entry in entries if entry.is_label and not entry.symbol.is_slight])


def _innermost(entries: list[Entry]) -> Symbol | None:
    return min(entries, key=lambda entry: entry.span[1] - entry.span[0]).symbol if entries else None
