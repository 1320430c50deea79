"""The values that the package hands out."""

from bisect import bisect_left
from enum import IntEnum
from typing import NamedTuple

from rf.core.limits import PARSE_BYTES

SLICE_COST = 512  # cutting out a slice, however small, takes as long as parsing this many bytes

Span = tuple[int, int]  # of bytes in a file


def span_at(spans: list[Span], offset: int) -> Span | None:
    """The one of some sorted, separate spans that holds the offset."""
    index = bisect_left(spans, (offset + 1,)) - 1
    return spans[index] if index >= 0 and offset < spans[index][1] else None


class Rank(IntEnum):
    """How good an answer a symbol is to "where is this name defined?". Lower is better."""

    TOP_LEVEL = 0  # a function with a body, a class or a type
    METHOD = 1
    VARIABLE = 2
    MACRO = 3
    INNER = 4  # a class's variable, an enum's constant, or something defined inside a function
    SIGNATURE = 5
    MODULE = 6
    TABLE = 7
    TARGET = 8
    RULE = 9
    HEADING = 10
    FIELD = 11
    KEY = 12
    TEST = 13


NOT_CODE = (Rank.HEADING, Rank.KEY, Rank.TEST)  # no code refers to these by their names


class Symbol(NamedTuple):
    name: str  # qualified, with dots in every language
    kind: str
    line: int  # decorators, attributes and the doc comment included
    end_line: int
    name_line: int
    signature: str
    signature_end_line: int
    rank: int
    outer_lines: tuple[int, ...] = ()  # of a key or a selector, the other lines from which its name has parts

    @property
    def is_slight(self) -> bool:
        """Whether it is a field or a key of one line, which says too little to stand for the code around it."""
        return self.kind in ("field", "key") and self.name_line == self.end_line


class Label(NamedTuple):
    symbol: Symbol | None = None
    role: str | None = None


class Budget:
    """Bytes left to parse. Counting bytes and not time keeps an answer the same from run to run."""

    def __init__(self, left: int) -> None:
        self.left = left

    @property
    def is_spent(self) -> bool:
        return self.left < 2 * SLICE_COST


class Meter:
    """What reading one file may cost, and why some of it went unread."""

    def __init__(self, budget: Budget | None) -> None:
        self.budget = budget
        self.skipped: str | None = None  # "binary", "minified", "too large" or "budget"

    def has_budget(self) -> bool:
        if self.budget and self.budget.is_spent:
            self.skipped = "budget"
            return False
        return True

    def spend(self, cost: int) -> bool:
        """Whether work that takes as long as parsing this many bytes may be done."""
        if self.budget is None:
            return True
        if cost > min(self.budget.left, PARSE_BYTES):  # one parse can't be interrupted
            self.skipped = "budget"
            return False
        self.budget.left -= cost
        return True
