"""The cheap test that nearly every file fails, and so is read no further. It may only over-match."""

from functools import lru_cache

from rf.matchers.pattern import STRONG_NEEDLE, Pattern, any_of
from rf.matchers.regex import engine, tree
from rf.matchers.regex.parse import parse
from rf.matchers.regex.tree import Choice, Node, PatternError, Text

# The Kelvin sign and the long s match ASCII letters when case is folded.
FOLD_TO_ASCII = dict.fromkeys((0x212A, 0x17F), "k")


class Sieve:
    def __init__(self, pattern: Pattern, lures: tuple[str, ...]) -> None:
        """`lures` are further regexes, without assertions, whose files the caller wants to hear of, in any case."""
        finders = pattern.finders.values()
        lure_trees = [parse(lure, "umi", within_line=False).tree for lure in lures]
        # Then a file that is all ASCII needs no regex at all.
        self.needs_non_ascii = all(map(_needs_non_ascii, [*lure_trees, *(finder.tree for finder in finders)]))
        # With needles, a file can be sieved in pieces that overlap by this many bytes. Without, it takes whole lines.
        self.overlap = 0
        try:
            if all(tree.strength(finder.needles) >= STRONG_NEEDLE for finder in finders):
                needles = frozenset().union(*(finder.needles for finder in finders))
                parts = (part for finder in finders for part in tree.leaves(finder.tree))
                nodes = _fewest(needles, any(part.fold for part in parts if isinstance(part, Text)), lure_trees)
                self.overlap = max(256, 4 * max(map(len, needles)))
            else:
                nodes = [tree.without_looks(finder.tree, keep=tree.ANCHORS) for finder in finders] + lure_trees
            self.passes = engine().compile_tree(Choice(tuple(nodes))).is_match
        except PatternError:  # the forms are too big together, so each file gets the full reading
            self.passes = engine().compile_tree(tree.EMPTY).is_match
            self.overlap = 0


def _fewest(needles: frozenset[str], fold: bool, lures: list[Node]) -> list[Node]:
    """Leaves out each alternative that another covers: one too many can cost the engine its vector search."""
    if not lures:
        return [any_of(needles, fold)]
    holds_needle = engine().compile_tree(any_of(needles, fold)).is_match
    lures = [lure for lure in lures if not (fold and isinstance(lure, Text) and holds_needle(lure.text.encode()))]
    holds_lure = engine().compile_tree(Choice(tuple(lures))).is_match
    needles = frozenset(needle for needle in needles if not holds_lure(needle.encode()))
    return [any_of(needles, fold)] * bool(needles) + lures


def _needs_non_ascii(node: Node) -> bool:
    needles = tree.needles(node)
    return bool(needles) and not any(needle.translate(FOLD_TO_ASCII).isascii() for needle in needles)


@lru_cache(maxsize=16)
def sieve_for(pattern: Pattern, lures: tuple[str, ...] = ()) -> Sieve:
    return Sieve(pattern, lures)
