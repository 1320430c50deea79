"""Tests of raw bytes for a pattern's literals as other encodings spell them. Like a prefilter, they may over-match."""

import re
from functools import cached_property

from rf.match.matcher import Test
from rf.match.regex import Engine
from rf.match.regex.parse import parse
from rf.match.regex.tree import EMPTY, Choice, Node, OneOf, PatternError, Range, Sequence, Text

NEEDLE_CHARS = 12  # more would tell no more
OVERLAP = 4 * NEEDLE_CHARS
ANY_UTF16 = r"(?:[ -~]\x00){4}|\r\x00\n"


class EncodedNeedles:
    def __init__(self, needles: frozenset[str], engine: Engine) -> None:
        """Every match holds one of the `needles`, letter case aside. There may be none."""
        self.needles = sorted({needle[:NEEDLE_CHARS] for needle in needles})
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
    def _has_ascii_runs(self) -> Test:
        runs = [max(re.findall("[0-9A-Za-z]*", needle), key=len) for needle in self.needles]
        if not all(runs):
            return self._compiled(EMPTY)
        return self._compiled(Choice(tuple(Text(run, fold=True, unicode=False) for run in runs)))

    def in_utf16(self, data: bytes) -> bool:
        return self._in_utf16(data)

    @cached_property
    def _in_utf16(self) -> Test:
        if min(map(len, self.needles), default=0) < 2:
            return self._compiled(parse(ANY_UTF16, "", within_line=False).tree)
        if all(needle.isascii() for needle in self.needles):  # the orders then differ only at the ends
            return self._compiled(
                Choice(tuple(Text("\0".join(each), fold=True, unicode=False) for each in self.needles))
            )
        return self._compiled(Choice((self._tree("utf-16le"), self._tree("utf-16be"))))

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
