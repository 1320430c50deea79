"""One version of a file: its lines, its symbols, and both as an answer may show them."""

import re
from functools import cached_property

from rf.core.limits import BODY_CHARS
from rf.core.lines import Shown, ShownSymbol
from rf.core.request import Request
from rf.files.masks.masks import Mask, mask_for
from rf.search import display, file_kinds
from rf.search.changes import limits
from rf.search.codebase import BULK_DATA_BYTES
from rf.search.excerpts.labels import MaskedCode
from rf.symbols import has_parser
from rf.symbols.catalog import HEAD_BYTES
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.symbol import Symbol

CONFLICT_MARKER = rb"(?m)^(?:<{7}|\|{7}|={7}|>{7})(?: .*)?$"


class Text:
    def __init__(self, request: Request, paths: list[str], data: bytes, has_conflict: bool = False) -> None:
        """`paths` are those that the file has had, its own first. Any of them may call for a mask."""
        self.request = request
        self.paths = paths
        self.data = data
        self.has_conflict = has_conflict

    @cached_property
    def lines(self) -> list[bytes]:
        return self.data.removesuffix(b"\n").split(b"\n") if self.data else []

    @cached_property
    def code(self) -> Code | None:
        """None where its symbols are not to be had, or would be the keys of a lock file."""
        language = language_of(self.paths[0], self.data[:HEAD_BYTES]) if has_parser() else None
        if language is None:
            return None
        is_generated = file_kinds.kind_of(self.paths[0]) == file_kinds.GENERATED
        if language.is_data and (is_generated or len(self.data) > BULK_DATA_BYTES):
            return None
        return Code(re.sub(CONFLICT_MARKER, b"", self.data) if self.has_conflict else self.data, language)

    @cached_property
    def symbols(self) -> list[Symbol]:
        return self.code.outline() if self.code and len(self.data) <= limits.PARSED_BYTES else []

    @cached_property
    def why_unparsed(self) -> str | None:
        """Why a file in a language that has symbols gave none."""
        if self.code is None or self.symbols:
            return None
        return "too large" if len(self.data) > limits.PARSED_BYTES else self.code.skipped

    def lines_of(self, symbol: Symbol) -> list[bytes]:
        return self.lines[symbol.line - 1 : symbol.end_line]

    def shown_line(self, number: int, width: int = BODY_CHARS) -> Shown:
        return display.show(display.Line(self.lines[number - 1], number), None, self._read_mask, width=width)

    def shown(self, symbol: Symbol) -> ShownSymbol:
        return self._masked_code.shown(symbol)

    @cached_property
    def _masked_code(self) -> MaskedCode:
        assert self.code
        return MaskedCode(self.code, self._mask())

    @cached_property
    def _read_mask(self) -> Mask | None:
        if mask := self._mask():
            mask.read(self.data, 1)
        return mask

    def _mask(self) -> Mask | None:
        """That of history, also for a file on disk, so that the two sides of a change are masked alike."""
        options = self.request.lines
        return None if options.reveal else mask_for(self.paths, private=True, history=True, sensitive=options.sensitive)
