"""Assertions that RE2 lacks, as characters that it can match.

Between every two characters of a text go some copies of a mark that says what kinds of character stand on either
side. An assertion then matches one of the marks for which it holds, and all else in a pattern steps over marks. Marks
are code points above 255, and each byte of the text is the code point of its value, so the two can't be confused.
"""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise, product

from rf.match.regex.re2_classes import ranges_of
from rf.match.regex.tree import Choice, Look, Named, Node, Repeat, Sequence

EDGE, LF, CR, OTHER, BAD_BYTE, ASCII_WORD, WORD = KINDS = range(7)
ANY_MARKS = r"[\x{100}-\x{1ff}]*"
MAX_COPIES = 32
BOUNDARIES: dict[str, Callable[[bool, bool], bool]] = {
    r"\b": lambda before, after: before != after,
    r"\B": lambda before, after: before == after,
    r"\b{start}": lambda before, after: not before and after,
    r"\b{end}": lambda before, after: before and not after,
    r"\b{start-half}": lambda before, after: not before,
    r"\b{end-half}": lambda before, after: not after,
}


def _mark(before: int, after: int) -> str:
    return chr(0x100 + before * len(KINDS) + after)


def _holds(look: Look, before: int, after: int) -> bool:
    if look.kind in ("^", "$"):
        side = before if look.kind == "^" else after
        return side in (EDGE, LF, CR) and (before, after) != (CR, LF) if look.crlf else side in (EDGE, LF)
    if look.kind in (r"\A", r"\z"):
        return (before if look.kind == r"\A" else after) == EDGE
    # In Rust's regex, an assertion that needs a character to be no word fails if it is no character at all.
    needed = {r"\B": (before, after), r"\b{start-half}": (before,), r"\b{end-half}": (after,)}.get(look.kind, ())
    words = (ASCII_WORD, WORD) if look.unicode else (ASCII_WORD,)
    return BOUNDARIES[look.kind](before in words, after in words) and not (look.unicode and BAD_BYTE in needed)


def spell(look: Look) -> str:
    return "[" + "".join(_mark(*sides) for sides in product(KINDS, KINDS) if _holds(look, *sides)) + "]"


def copies_for(node: Node) -> int:
    """How many assertions can fall on one position."""
    if isinstance(node, Repeat):
        return min(MAX_COPIES, copies_for(node.node) * (node.least + (node.most != node.least) * 2))
    if isinstance(node, Sequence | Choice):
        each = [0, *map(copies_for, node.nodes)]
        return min(MAX_COPIES, sum(each) if isinstance(node, Sequence) else max(each))
    return int(isinstance(node, Look))


@cache
def _kind(char: str) -> int:
    if char.isascii():
        return {"\n": LF, "\r": CR}.get(char, ASCII_WORD if char.isalnum() or char == "_" else OTHER)
    if "\udc80" <= char <= "\udcff":
        return BAD_BYTE
    return WORD if any(low <= ord(char) <= high for low, high in ranges_of(Named("w"), False, True)) else OTHER


@cache
def _marked(before: int, after: int, char: str, copies: int) -> tuple[bytes, ...]:
    """Each byte of a character, after its marks. Inside a character there is none on either side."""
    marks = [_mark(before, after), *[_mark(BAD_BYTE, BAD_BYTE)] * 3]
    data = char.encode(errors="surrogateescape")
    return tuple((mark * copies + chr(byte)).encode() for mark, byte in zip(marks, data, strict=False))


class Marked:
    """Some bytes with their marks, and the way between offsets in the one and in the other."""

    def __init__(self, data: bytes, copies: int) -> None:
        text = data.decode(errors="surrogateescape")
        kinds = [EDGE, *map(_kind, text), EDGE]
        parts = [
            part for char, sides in zip(text, pairwise(kinds), strict=False) for part in _marked(*sides, char, copies)
        ]
        self.offsets = [0, *accumulate(map(len, parts))]
        self.data = b"".join(parts) + (_mark(kinds[-2], EDGE) * copies).encode()

    def unmarked(self, offset: int) -> int:
        return bisect_right(self.offsets, offset) - 1
