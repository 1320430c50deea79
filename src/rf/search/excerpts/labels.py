"""Symbols as an answer shows them: beside matches, with their bodies, or by themselves."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import groupby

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

    def text(self, number: int) -> Shown:
        return show(Line(self.lines[number - 1].removesuffix(b"\r"), number), None, self.mask, width=BODY_CHARS)

    def shown(self, symbol: Symbol) -> ShownSymbol:
        if symbol not in self._symbols:
            last = symbol.end_line if self.code.lines.span(symbol.end_line) else len(self.lines)
            shown = ShownSymbol(symbol.name, symbol.kind, symbol.line, last, symbol.signature)
            self._symbols[symbol] = self._masked(symbol, shown, self.mask) if self.mask else shown
        return self._symbols[symbol]

    def declared(self, symbol: Symbol) -> ShownSymbol:
        """With its bases, for one that the code's `definitions` or `outline` gave."""
        shown = self.shown(symbol)
        return shown if shown.masked else shown._replace(bases=tuple(self.code.bases(symbol)))

    def _masked(self, symbol: Symbol, shown: ShownSymbol, mask: Mask) -> ShownSymbol:
        numbers = range(symbol.line, min(symbol.signature_end_line, shown.end_line) + 1)
        header = {number: self.text(number) for number in numbers}
        if any(line.masked for line in header.values()):
            signature = " ".join(line.text.strip() for number, line in header.items() if number >= symbol.name_line)
            shown = shown._replace(signature=signature[:TEXT_CHARS], masked=True)
        own_name_is_masked = shown.masked and symbol.name.rpartition(".")[2] not in shown.signature
        is_prose = symbol.kind in ("heading", "test")  # and so may hold anything
        is_path = symbol.kind in ("key", "rule") or symbol.outer_lines
        if own_name_is_masked or (is_prose and mask.spans(symbol.name, symbol.name_line, True)):
            shown = shown._replace(name=MASKED, masked=True)
        elif is_path and (name := self._path_as_shown(symbol)) != symbol.name:
            shown = shown._replace(name=name, masked=True)
        return shown

    def _path_as_shown(self, symbol: Symbol) -> str:
        """A key may be a token, or part of a value. Its path has only the words that its lines show."""
        lines = [self.text(number) for number in (*symbol.outer_lines, symbol.name_line)]
        if not any(line.masked for line in lines):
            return symbol.name
        words = {word for line in lines for word in re.findall(r"\w+", line.text)}
        parts = [part if words.issuperset(re.findall(r"\w+", part)) else MASKED for part in symbol.name.split(".")]
        return ".".join(part for part, _ in groupby(parts))

    def body(self, symbol: ShownSymbol, first: int = 0) -> Iterator[Entry]:
        return (Entry(n, text=self.text(n), symbol=symbol) for n in range(first or symbol.line, symbol.end_line + 1))

    def labelled(self, entry: Entry) -> Entry:
        if not entry.match or not (line := self.code.lines.span(entry.line)):
            return entry
        start, end = (min(line[0] + offset, line[1]) for offset in entry.match.span)
        symbol, role = self.code.label(start, end)
        shown = symbol and self.shown(symbol)
        if symbol and shown and symbol.is_slight and (owner := self.code.owner_at(start)):
            shown = shown._replace(owner=self.shown(owner))
        return entry._replace(symbol=shown, role=role, labelled=True)

    def is_comment(self, line: int) -> bool:
        span = self.code.lines.span(line)
        return span is not None and self.code.label(*span).role == "comment"

    def with_bodies(self, entries: list[Entry], idle_roles: Collection[str] = ()) -> list[Entry]:
        """The labelled matches, and around them the other lines of their symbols, each line once.

        A match with one of the `idle_roles` brings no body, and one on a short field brings its owner's.
        """
        body: dict[int, Entry] = {}
        symbols = [each.symbol for each in entries if each.symbol and each.role not in idle_roles]
        for symbol in dict.fromkeys(each.owner or each for each in symbols):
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
