"""The values that the package hands out."""

from enum import IntEnum
from typing import NamedTuple

SLICE_COST = 512  # cutting out a slice, however small, takes as long as parsing this many bytes


class Rank(IntEnum):
    """How good an answer a symbol is to "where is this name defined?". Lower is better."""

    TOP_LEVEL = 0  # a function with a body, a class or a type
    METHOD = 1
    VARIABLE = 2
    MACRO = 3
    INNER = 4  # a field, or something defined inside a function
    SIGNATURE = 5
    MODULE = 6
    HEADING = 7


class Symbol(NamedTuple):
    name: str  # qualified, with dots in every language
    kind: str
    line: int  # decorators, attributes and the doc comment included
    end_line: int
    name_line: int
    signature: str
    signature_end_line: int
    rank: int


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
