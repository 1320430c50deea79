"""Symbols as an answer shows them: beside matches, with their bodies, or by themselves."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import accumulate

from rf.core.findings import Hit
from rf.core.limits import BODY_CHARS, TEXT_CHARS
from rf.core.lines import Entry, Shown, ShownSymbol
from rf.core.request import Request
from rf.files.masks.masks import Mask
from rf.search.codebase import FILES_KEPT, Codebase
from rf.search.display import MASKED, Line, show
from rf.search.excerpts.masking import Masks
from rf.symbols.code import Code
from rf.symbols.symbol import Budget, Symbol


class MaskedCode:
    """A parsed file, of which every text that is handed out has been through its mask."""

    def __init__(self, code: Code, mask: Mask | None) -> None:
        self.code = code
        self.mask = mask
        self._symbols: dict[Symbol, ShownSymbol] = {}
        if mask:
            mask.read(code.data, 1)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.code.data.removesuffix(b"\n").split(b"\n")

    @cached_property
    def _lengths_before(self) -> list[int]:
        """By line, the bytes of the lines above it, without their line ends."""
        return [0, *accumulate(map(len, self.lines))]

    def text(self, number: int) -> Shown:
        return show(Line(self.lines[number - 1].removesuffix(b"\r"), number), None, self.mask, width=BODY_CHARS)

    def shown(self, symbol: Symbol) -> ShownSymbol:
        if symbol not in self._symbols:
            last = min(symbol.end_line, len(self.lines))
            shown = ShownSymbol(symbol.name, symbol.kind, symbol.line, last, symbol.signature)
            self._symbols[symbol] = self._masked(symbol, shown, self.mask) if self.mask else shown
        return self._symbols[symbol]

    def _masked(self, symbol: Symbol, shown: ShownSymbol, mask: Mask) -> ShownSymbol:
        numbers = range(symbol.line, min(symbol.signature_end_line, shown.end_line) + 1)
        header = {number: self.text(number) for number in numbers}
        if any(line.masked for line in header.values()):
            signature = " ".join(line.text.strip() for number, line in header.items() if number >= symbol.name_line)
            shown = shown._replace(signature=signature[:TEXT_CHARS], masked=True)
        own_name_is_masked = shown.masked and symbol.name.rpartition(".")[2] not in shown.signature
        # A heading's name is prose, and may hold anything.
        if own_name_is_masked or (symbol.kind == "heading" and mask.spans(symbol.name, symbol.name_line, True)):
            shown = shown._replace(name=MASKED, masked=True)
        return shown

    def body(self, symbol: ShownSymbol, first: int = 0) -> Iterator[Entry]:
        return (Entry(n, text=self.text(n), symbol=symbol) for n in range(first or symbol.line, symbol.end_line + 1))

    def labelled(self, entry: Entry) -> Entry:
        if not entry.match or entry.line > len(self.lines):
            return entry
        line_start = self._lengths_before[entry.line - 1] + entry.line - 1
        start, end = (min(offset, len(self.lines[entry.line - 1])) for offset in entry.match.span)
        symbol, role = self.code.label(line_start + start, line_start + end)
        return entry._replace(symbol=symbol and self.shown(symbol), role=role, labelled=True)

    def is_comment(self, line: int) -> bool:
        start = self._lengths_before[line - 1] + line - 1
        return self.code.label(start, start + len(self.lines[line - 1])).role == "comment"

    def with_bodies(self, entries: list[Entry], idle_roles: Collection[str] = ()) -> list[Entry]:
        """The labelled matches, and around them the other lines of their symbols, each line once.

        A match with one of the `idle_roles` brings no body.
        """
        body: dict[int, Entry] = {}
        for symbol in dict.fromkeys(each.symbol for each in entries if each.symbol and each.role not in idle_roles):
            if symbol.line not in body or symbol.end_line not in body:
                for entry in self.body(symbol):
                    body.setdefault(entry.line, entry)
        matches = [entry._replace(text=body.pop(entry.line).text) if entry.line in body else entry for entry in entries]
        return sorted([*matches, *body.values()], key=lambda entry: entry.line)


class Labeller:
    """Parses each file only when one of its matches is asked about."""

    def __init__(self, request: Request, masks: Masks, budget: Budget | None = None) -> None:
        self.codebase = Codebase(request, budget)
        self.masks = masks
        self._files: dict[Code, MaskedCode] = {}

    @property
    def is_spent(self) -> bool:
        return self.codebase.is_spent

    def file(self, hit: Hit, member: str | None = None) -> MaskedCode | None:
        """None where there are no symbols to be had."""
        code = self.codebase.code(hit, member)
        if code is None:
            return None
        if code not in self._files:
            if len(self._files) == FILES_KEPT:
                del self._files[next(iter(self._files))]
            self._files[code] = MaskedCode(code, self.masks.of(hit, member))
        return self._files[code]

    def labelled(self, hit: Hit, entry: Entry) -> Entry:
        file = self.file(hit, entry.member) if entry.match and "binary" not in hit.read_as.filters else None
        return file.labelled(entry) if file else entry
