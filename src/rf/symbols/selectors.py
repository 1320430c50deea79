"""The extractor of style sheets. CSS, SCSS and Less nest alike, so one pass over their braces reads all three."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rf.core.limits import TEXT_CHARS
from rf.symbols.bare_text import BareText, compiled
from rf.symbols.line_patterns import DEEPEST, DOUBLE_QUOTED, SINGLE_QUOTED
from rf.symbols.structure import Entry, Lines, Structure, trimmed
from rf.symbols.symbol import Rank, Span, Symbol

SIGILS = ".#%$@"
HEAD_BYTES = 8000  # of a list of selectors
# What holds braces, commas or slashes that mean nothing here.
_OPAQUE = rf"{DOUBLE_QUOTED}|{SINGLE_QUOTED}|\\.|[#@]\{{[^{{}}\n]*+\}}|url\([^()\s'\"]*+\)"
_AT_RULE = r"@(?:mixin|(?P<function>function)|(?:-\w+-)?(?P<frames>keyframes)|property|utility)\s+(?P<name>[\w\"-]+)"
_VARIABLE = r"(?P<name>(?:\$|@|--)[\w\"-]+)\s*:"
_ONE_NAME = rf"[{SIGILS}]?(?:[\w-]|\\.)+"
_RANKS = {"rule": Rank.RULE, "function": Rank.TOP_LEVEL, "variable": Rank.VARIABLE}


class _Block(NamedTuple):
    end: int
    selector: str = ""  # the first of its list, which stands for all in the names of nested rules
    is_local: bool = False  # in a mixin or a function
    has_frames: bool = False  # `from` and `50%` are no selectors
    lines: tuple[int, ...] = ()  # on which the parts of its selector stand


class Sheet:
    def __init__(self, data: bytes, comments: str) -> None:
        self.data = data
        self.bare = BareText(data, comments, _OPAQUE)
        self.lines = Lines(data)
        self.entries: list[Entry] = []
        self.imports: list[Span] = []

    def structure(self) -> Structure:
        blocks = [_Block(len(self.data) + 1)]
        for found in compiled(r"\s*+(?P<head>[^{};]*+)(?P<mark>[{};]|\Z)").finditer(self.bare.text):
            start, mark = found.span("head")
            while blocks[-1].end <= start:
                blocks.pop()
            head = start, trimmed(self.bare.text, start, min(mark, start + HEAD_BYTES))
            if found["mark"] == b"{":
                blocks.append(self._block(head, self.bare.closers.get(mark, mark) + 1, blocks[-1]))
            else:
                self._statement((start, trimmed(self.bare.text, start, mark)), blocks[-1])
        return Structure(self.entries, self.bare.comments, self.imports)

    def _statement(self, span: Span, outer: _Block) -> None:
        text = self.bare.text
        if text.startswith((b"@import", b"@use", b"@forward"), span[0]):
            self.imports.append(span)
        elif found := compiled(_VARIABLE).match(text, *span):
            name = self._text(found.span("name"))
            if name.startswith("--") or not (outer.is_local or outer.selector):
                self._add(name, "variable", span, found.span("name"))

    def _block(self, head: Span, end: int, outer: _Block) -> _Block:
        text, block = self.bare.text, outer._replace(end=end)
        if found := compiled(_AT_RULE).match(text, *head):
            kind = "function" if found["function"] else "rule"
            self._add(self._text(found.span("name")), kind, (head[0], end), found.span("name"), self._text(head))
            return _Block(end, is_local=True, has_frames=bool(found["frames"]))
        if (
            outer.has_frames
            or len(outer.lines) == DEEPEST
            or text.startswith(b"@", head[0])
            or text.endswith(b":", *head)
        ):
            return block  # such as @media, or `font: { size: 1em }`
        rules = [
            self._add(_nested(outer.selector, self._text(span)), "rule", (head[0], end), span, outer_lines=outer.lines)
            for span in self._selectors(head)
        ]
        if not rules:
            return block
        return block._replace(selector=rules[0].name, lines=(*outer.lines, rules[0].name_line))

    def _selectors(self, head: Span) -> Iterator[Span]:
        selector = r"(?=[^\s,])(?:[^,()]++|\((?:[^()]++|\([^()]*+\))*+\)?|\))++"
        for found in compiled(selector).finditer(self.bare.text, *head):
            yield found.start(), trimmed(self.bare.text, *found.span())

    def _text(self, span: Span) -> str:
        return " ".join(self.data[span[0] : span[1]].decode(errors="replace").split())[:TEXT_CHARS]

    def _add(
        self, name: str, kind: str, span: Span, name_span: Span, signature: str = "", outer_lines: tuple[int, ...] = ()
    ) -> Symbol:
        """Its signature never has a value, which may be long or secret."""
        line, name_line = self.lines.at(span[0]), self.lines.at(name_span[0])
        symbol = Symbol(
            name=name,
            kind=kind,
            line=line,
            end_line=name_line + self.data.count(b"\n", name_span[0], span[1]),
            name_line=name_line,
            signature=signature or self._text(name_span),
            outer_lines=outer_lines,
            signature_end_line=name_line + self.data.count(b"\n", *name_span),
            rank=int(_rank_of_selector(name) if kind == "rule" and not signature else _RANKS[kind]),
        )
        self.entries.append(Entry(symbol, span, name_span, is_label=not name.startswith("--")))
        return symbol


def _rank_of_selector(selector: str) -> Rank:
    """`.btn` comes before `.nav .btn:hover`. An element such as `code` is no name of the project's."""
    if not re.fullmatch(_ONE_NAME, selector):
        return Rank.FIELD
    return Rank.RULE if selector[0] in SIGILS else Rank.KEY


def _nested(outer: str, selector: str) -> str:
    if not outer:
        return selector
    return (selector.replace("&", outer) if "&" in selector else f"{outer} {selector}")[:TEXT_CHARS]


def is_selected(symbol: Symbol, name: str) -> bool:
    """`.nav .btn.active:hover` answers to `btn`, `.btn` and `active`, which it styles, and not to `nav`."""
    if name in (symbol.name, symbol.name.removeprefix("--")):
        return True
    without_arguments = re.sub(r"\([^()]*\)|\[[^\[\]]*\]|(?<!\\)::?[\w-]+", "", symbol.name)
    subject = re.split(r"[\s>+~]+", without_arguments.strip())[-1]
    parts = [part.replace("\\", "") for part in re.findall(rf"[{SIGILS}](?:[\w-]|\\.)+", subject)]
    return any(name in (subject, part, part[1:]) for part in parts)
