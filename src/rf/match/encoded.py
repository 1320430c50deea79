"""Tests of raw bytes for a pattern's literals as other encodings spell them. Like a prefilter, they may over-match."""

import re
from collections.abc import Iterable
from functools import cached_property

from rf.match.matcher import Test
from rf.match.regex import Engine
from rf.match.regex.parse import parse
from rf.match.regex.tree import EMPTY, STRONG_NEEDLE, Choice, Node, OneOf, PatternError, Range, Sequence, Text

NEEDLE_CHARS = 12  # more would tell no more
OVERLAP = 4 * NEEDLE_CHARS
ANY_UTF16 = r"(?:[ -~]\x00){4}|\r\x00\n"


class EncodedNeedles:
    def __init__(self, needles: frozenset[str], engine: Engine) -> None:
        """Every match holds one of the `needles`, letter case aside. There may be none."""
        self.needles = sorted({needle[:NEEDLE_CHARS] for needle in needles})
        self._is_ascii = all(needle.isascii() for needle in self.needles)
        self.engine = engine
        self._by_codec: dict[str, Test] = {}
        self._by_tree: dict[Node, Test] = {}

    def in_codec(self, codec: str) -> Test:
        """Codecs that spell the needles alike share one test."""
        if codec not in self._by_codec:
            tree = self._tree(codec)
            if tree not in self._by_tree:
                self._by_tree[tree] = self._compiled(tree)
            self._by_codec[codec] = self._by_tree[tree]
        return self._by_codec[codec]

    def in_any_code_page(self, data: bytes) -> bool:
        """They all spell ASCII's letters and digits alike, so this one test spares most files one for each codec."""
        return self._has_ascii_runs(data)

    @cached_property
    def _ascii_runs(self) -> list[str]:
        """The longest of each needle."""
        return [max(re.findall("[0-9A-Za-z]*", needle), key=len) for needle in self.needles]

    @cached_property
    def _has_ascii_runs(self) -> Test:
        return self._any_of(self._ascii_runs) if all(self._ascii_runs) else self._compiled(EMPTY)

    def in_utf16(self, data: bytes) -> bool:
        return self._has_ascii_runs_in_utf16(data) and self._in_utf16(data)

    @cached_property
    def _has_ascii_runs_in_utf16(self) -> Test:
        """Far quicker, to compile and to run, than the test for needles that go beyond ASCII."""
        if self._is_ascii or min(map(len, self._ascii_runs)) < STRONG_NEEDLE:
            return lambda data: True
        return self._any_of(map("\0".join, self._ascii_runs))

    @cached_property
    def _in_utf16(self) -> Test:
        if min(map(len, self.needles), default=0) < 2:
            return self._compiled(parse(ANY_UTF16, "", within_line=False).tree)
        if self._is_ascii:  # the orders then differ only at the ends
            return self._any_of(map("\0".join, self.needles))
        return self._compiled(Choice((self._tree("utf-16le"), self._tree("utf-16be"))))

    def _any_of(self, ascii_texts: Iterable[str]) -> Test:
        return self._compiled(Choice(tuple(Text(text, fold=True, unicode=False) for text in ascii_texts)))

    def _compiled(self, tree: Node) -> Test:
        try:
            return self.engine.compile_tree(tree).is_match
        except PatternError:  # too big, so everything passes
            return self.engine.compile_tree(EMPTY).is_match

    def _tree(self, codec: str) -> Node:
        return Choice(tuple(_spelled(needle, codec) for needle in self.needles))


def _spelled(needle: str, codec: str) -> Node:
    characters = []
    for char in needle:
        # A capital sigma has two small forms.
        cases = {
            char,
            *(case for case in (char.lower(), char.upper()) if len(case) == 1),
            *("σς" if char in "Σσς" else ""),
        }
        spellings = sorted({case.encode(codec, "ignore") for case in cases} - {b""})
        characters.append(Choice(tuple(map(_bytes, spellings))))
    return Sequence(tuple(characters))


def _bytes(data: bytes) -> Node:
    return Sequence(tuple(OneOf(Range(byte, byte), unicode=False) for byte in data))
