"""The lines of a file that an answer shows."""

from typing import NamedTuple

from rf.core.findings import Span

# Of a row that must be cut, definitions are kept first, then uses.
ROLE_ORDER = {"definition": 0, None: 1, "import": 2, "comment": 2}


class Shown(NamedTuple):
    """A line's text: decoded, masked and clipped."""

    text: str
    column: int = 1
    text_column: int | None = None  # where the text was clipped
    masked: bool = False


class Match(NamedTuple):
    line: int
    shown: Shown
    before: list[Shown]
    after: list[Shown]
    end_line: int | None = None
    span: Span = (0, 0)  # in the bytes of its line


class ShownSymbol(NamedTuple):
    """A symbol, with its name and signature masked."""

    name: str
    kind: str
    line: int
    end_line: int
    signature: str
    masked: bool = False
    bases: tuple[str, ...] = ()
    inherited_from: str | None = None  # the base that defines it, where it was asked for under another type
    alias: str | None = None  # the name that was asked for, where that only stands for this symbol
    owner: "ShownSymbol | None" = None  # of a field or a key of one line, whose header is its owner's


class Entry(NamedTuple):
    """The unit of a page: a match, a line of a body or of a file, or a symbol by itself."""

    line: int
    match: Match | None = None
    text: Shown | None = None  # the whole line, where it belongs to a body or a range that was asked for
    symbol: ShownSymbol | None = None
    role: str | None = None
    member: str | None = None  # the part of a container that it is in
    labelled: bool = False  # until then, its role is a guess
    in_longer_name: bool = False  # it is the definition of a name of which the match is only a part
    left_out: int = 0  # lines that follow it in an abridged body

    @property
    def worth(self) -> tuple[int, bool]:
        """The lower, the sooner it is kept."""
        return ROLE_ORDER[self.role], self.in_longer_name

    @property
    def is_masked(self) -> bool:
        lines = [self.match.shown, *self.match.before, *self.match.after] if self.match else []
        return any(each and each.masked for each in (*lines, self.text, self.symbol))


class Excerpt(NamedTuple):
    lines: int  # that match
    total: int  # of the entries that the caller asked for
    entries: list[Entry]  # those that were read
    printable: bool = False  # the whole file can be printed: it is text, and has nothing to mask
    cut_short: bool = False  # time ran out
    parsed: int = 0  # of the page's budget for labels
    unparsed: str | None = None  # why it has no symbols
    unread: str = ""  # why the matcher stopped before the end
    occurrences: int = 0  # under -c -o
    member: str | None = None  # where all its entries are of one member
    outlined: bool = False  # a long class stands as its head and its members
    symbol: ShownSymbol | None = None  # the one that a range of lines is
