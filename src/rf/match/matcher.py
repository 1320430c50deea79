"""What the pipeline asks of anything that can be looked for."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from rf.core.findings import Nodes, Span, Variant
from rf.core.request import Query
from rf.match.regex import Engine, Match, Regex
from rf.match.regex.tree import EMPTY, Node

Test = Callable[[bytes], bool]


class Prefilter(NamedTuple):
    """The cheap test that nearly every file fails, and so is read no further. It may only over-match."""

    passes: Callable[[bytes], bool]
    overlap: int = 0  # a file can be tested in pieces that overlap by this many bytes; 0 if it takes whole lines
    needs_non_ascii: bool = False  # then a file that is all ASCII needs no test at all
    is_disguised: Callable[[bytes], bool] | None = (
        None  # with hint literals: whether a text may spell a match otherwise
    )


class Finder:
    """Finds one form of a pattern in a block of UTF-8 text."""

    multiline = False  # a match can span lines
    has_assertions = True  # whether it matches can depend on what lies beside the match
    longest = float("inf")  # an upper bound on the bytes of a match
    can_be_empty = True
    nodes: Nodes | None = None  # for a syntax pattern, where the last block matched

    def find(self, data: bytes, start: int = 0) -> Span | None:
        """The first match at or after `start`."""
        raise NotImplementedError

    def occurrences(self, data: bytes, start: int, end: int) -> Iterator[Span]:
        raise NotImplementedError

    def count_occurrences(self, data: bytes, start: int) -> int:
        """For a pattern that can't match the empty string."""
        return sum(1 for _ in self.occurrences(data, start, len(data)))

    def count_lines(self, data: bytes, start: int) -> int:
        """The number of matching lines from `start` on."""
        count = 0
        while span := self.find(data, start):
            count += 1
            start = data.find(b"\n", span[0]) + 1 or len(data)
        return count


def matches_of(regex: Regex, data: bytes, start: int, end: int) -> Iterator[Match]:
    """After an empty match rg moves on by a byte. The engines' own iterators first try a longer match in its place."""
    while start <= end:
        empty_at = None
        for found in regex.finditer(data, start, end):
            first, last = found.span()
            if first == empty_at and last > first:
                start = first + 1
                break
            empty_at = first if first == last else None
            yield found
        else:
            return


def as_rg_counts(spans: Iterator[Span]) -> Iterator[Span]:
    """Without an empty match that touches the match before it, or that comes again."""
    last = -1
    for start, end in spans:
        if end > start or start != last:
            yield start, end
        last = end


class Matcher:
    query: Query
    engine: Engine
    whole_file = False  # it needs a file in one block
    foreign: frozenset[str] = frozenset()  # the pattern's characters beyond ASCII
    has_classes = False  # that can match such characters
    has_bytes = False  # some part of it matches bytes, and not characters
    needles: frozenset[str] = frozenset()  # every match of every form holds one; empty if none is telling

    def prefilter(self, hint_literals: tuple[str, ...] = ()) -> Prefilter:
        """`hint_literals` are further regexes, without assertions, whose files must pass too, in any case.

        They stand for text as it reads: a file may hold one only once its escapes and entities are decoded, and its
        colour codes and invisible characters dropped.
        """
        raise NotImplementedError

    def trees(self) -> list[Node]:
        """Regexes of which a text must match one, for an index to rule out the rest."""
        return [EMPTY]

    def finders(self, name: str, optional: bool = False) -> Mapping[Variant, Finder]:
        """The forms to try on a file of this name, the best first. An `optional` file may be left out if large."""
        raise NotImplementedError

    def refusal(self, name: str) -> str | None:
        """Why it can't search a file of this name."""
        return None

    def cost(self, size: int) -> int:
        """The work of searching a text of this size, counted in files that the prefilter rules out."""
        return 0
