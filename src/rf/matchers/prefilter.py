"""The prefilter of a regex: the literals that every match holds, or else the regex without its assertions."""

from rf.matchers.matcher import Prefilter
from rf.matchers.regex import engine, tree
from rf.matchers.regex.parse import parse
from rf.matchers.regex.tree import STRONG_NEEDLE, Choice, Node, PatternError, Text, any_of

# The Kelvin sign and the long s match ASCII letters when case is folded.
FOLD_TO_ASCII = dict.fromkeys((0x212A, 0x17F), "k")
LEAST_OVERLAP = 256


def prefilter_of(forms: list[Node], hint_literals: tuple[str, ...]) -> Prefilter:
    hints = [parse(each, "umi", within_line=False).tree for each in hint_literals]
    needs_non_ascii = all(map(_needs_non_ascii, [*hints, *forms]))
    needles_by_form = [tree.needles(form) for form in forms]
    try:
        if all(tree.strength(each) >= STRONG_NEEDLE for each in needles_by_form):
            needles = frozenset().union(*needles_by_form)
            fold = any(part.fold for form in forms for part in tree.leaves(form) if isinstance(part, Text))
            nodes, overlap = _fewest(needles, fold, hints), max(LEAST_OVERLAP, 4 * max(map(len, needles)))
        else:
            nodes, overlap = [tree.without_looks(form, keep=tree.ANCHORS) for form in forms] + hints, 0
        return Prefilter(engine().compile_tree(Choice(tuple(nodes))).is_match, overlap, needs_non_ascii)
    except PatternError:  # the forms are too big together, so each file gets the full reading
        return Prefilter(engine().compile_tree(tree.EMPTY).is_match, 0, needs_non_ascii)


def _fewest(needles: frozenset[str], fold: bool, hints: list[Node]) -> list[Node]:
    """Leaves out each alternative that another covers: one too many can cost the engine its vector search."""
    if not hints:
        return [any_of(needles, fold)]
    holds_needle = engine().compile_tree(any_of(needles, fold)).is_match
    hints = [hint for hint in hints if not (fold and isinstance(hint, Text) and holds_needle(hint.text.encode()))]
    holds_hint = engine().compile_tree(Choice(tuple(hints))).is_match
    needles = frozenset(needle for needle in needles if not holds_hint(needle.encode()))
    return [any_of(needles, fold), *hints] if needles else hints


def _needs_non_ascii(node: Node) -> bool:
    needles = tree.needles(node)
    return bool(needles) and not any(needle.translate(FOLD_TO_ASCII).isascii() for needle in needles)
