"""Finds a symbol in an older version of its file, where it may have had another name."""

import re
from collections import Counter
from typing import NamedTuple

from rf.search.changes import edits
from rf.search.changes.nodes import likeness
from rf.search.changes.signatures import FUNCTIONS
from rf.search.changes.text import Text
from rf.symbols.symbol import Symbol

# The share of its words that a symbol must have in common with the one that it is taken to have been.
IN_ITS_PLACE, ELSEWHERE = 0.4, 0.8


class Found(NamedTuple):
    """The symbol in one version of its file."""

    text: Text
    symbol: Symbol

    @property
    def path(self) -> str:
        return self.text.paths[0]

    @property
    def lines(self) -> list[bytes]:
        return self.text.lines_of(self.symbol)

    @property
    def numbered(self) -> list[edits.Line]:
        return [edits.Line(number, line) for number, line in enumerate(self.lines, self.symbol.line)]

    @property
    def reread(self) -> "Found":
        """With the name that it has here. `_unchanged` doesn't notice that its owner had another."""
        namesakes = self.text.code.definitions(_word(self.symbol)) if self.text.code else []
        return next((Found(self.text, each) for each in namesakes if each.name_line == self.symbol.name_line), self)


def symbol_named(text: Text, name: str, line: int) -> Symbol | None:
    on_line = [symbol for symbol in text.symbols if symbol.name_line == line]
    word = name.rpartition(".")[2]
    named = [symbol for symbol in on_line if symbol.name.endswith(word)]
    return next(iter(named or (text.code.definitions(name) if text.code else []) or on_line), None)


def counterpart(new: Found, text: Text) -> Found | None:
    """The same symbol in an older version of its file."""
    if found := _unchanged(new, text):
        return found
    new = new.reread
    return namesake(new, text) or _renamed(new, text)


def _unchanged(new: Found, text: Text) -> Found | None:
    """Most commits change other lines of the file, which can be told without parsing it."""
    symbol, lines = new.symbol, new.text.lines
    first, last = max(0, symbol.line - 2), symbol.end_line
    while last < len(lines) and not lines[last].strip():
        last += 1
    passage = b"\n" + b"\n".join(lines[first : last + 1]) + b"\n"
    if last >= len(lines) or text.data.count(passage) != 1 or new.text.data.count(passage) != 1:
        return None
    shift = text.data.count(b"\n", 0, text.data.index(passage)) + 1 - first
    moved = {name: getattr(symbol, name) + shift for name in ("line", "end_line", "name_line", "signature_end_line")}
    return Found(text, symbol._replace(**moved))


def namesake(new: Found, text: Text) -> Found | None:
    """Of several, such as overloads, the likest of those that the newer version doesn't still have."""
    name = new.symbol.name
    namesakes = [Found(text, each) for each in _called(text, name)]
    if namesakes and (others := [each for each in _called(new.text, name) if each.name_line != new.symbol.name_line]):
        kept = {each.signature for each in others} - {new.symbol.signature}
        namesakes = [each for each in namesakes if each.symbol.signature not in kept]
    return max(
        namesakes,
        key=lambda old: (old.symbol.signature == new.symbol.signature, likeness(old.lines, new.lines)),
        default=None,
    )


def _called(text: Text, name: str) -> list[Symbol]:
    return [each for each in text.code.definitions(name) if each.name == name] if text.code else []


def _renamed(new: Found, text: Text) -> Found | None:
    """One that the newer version lacks. It stood in the same place, had the same last name, or is nearly the same."""
    kept = {symbol.name for symbol in new.text.symbols}
    gone = [each for each in text.symbols if each.name not in kept and _sort_of(each) == _sort_of(new.symbol)]
    place, words = _place_before(new, text) if gone else set(), _words_in(new.lines)
    ranked = []
    for symbol in gone:
        old_words = _words_in(text.lines_of(symbol))
        share = (words & old_words).total() / max(words.total(), old_words.total(), 1)
        is_in_place, has_its_word = symbol.name_line in place, _word(symbol) == _word(new.symbol)
        least = (ELSEWHERE, IN_ITS_PLACE, 0)[is_in_place + has_its_word]
        if share >= least:
            ranked.append(((is_in_place + has_its_word, share), symbol))
    return Found(text, max(ranked, key=lambda each: each[0])[1]) if ranked else None


def _place_before(new: Found, text: Text) -> set[int]:
    """The old lines that the line with the symbol's name was, or took the place of."""
    before, after = ([edits.Line(*each) for each in enumerate(version.lines, 1)] for version in (text, new.text))
    at, shift = new.symbol.name_line - 1, 0
    for edit in edits.edits(before, after):
        if at in edit.added:
            return {index + 1 for index in edit.removed}
        if edit.added.start <= at:
            shift = edit.removed.stop - edit.added.stop
    return {at + shift + 1}


def _sort_of(symbol: Symbol) -> str:
    return "function" if symbol.kind in FUNCTIONS else symbol.kind


def _word(symbol: Symbol) -> str:
    return symbol.name.rpartition(".")[2]


def _words_in(lines: list[bytes]) -> Counter[bytes]:
    """A name counts by its parts, so that `start` is something like `start_requests`."""
    return Counter(re.findall(rb"[A-Za-z0-9\x80-\xff]+", b"\n".join(lines)))
