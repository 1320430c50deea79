"""The prefilter of a regex: the literals that every match holds, or else the regex without its assertions."""

import re
from collections.abc import Callable
from functools import cache

from rf.matchers.matcher import Prefilter
from rf.matchers.regex import Regex, engine, tree
from rf.matchers.regex.parse import parse
from rf.matchers.regex.tree import STRONG_NEEDLE, Choice, Node, PatternError, Text, any_of

# The Kelvin sign and the long s match ASCII letters when case is folded.
FOLD_TO_ASCII = dict.fromkeys((0x212A, 0x17F), "k")
LEAST_OVERLAP = 256

# What can stand inside a word and not be seen. The regexes are valid for rg and for Python alike.
COLOUR_CODE = r"\x1b(?:\[[0-9;:]*[mK]|\(B)"
INVISIBLE = (r"\xad", r"[\u200b-\u200f]", r"[\u202a-\u202e]", r"[\u2060-\u2069]", r"\ufeff")
INVISIBLE_ESCAPES = (
    *("&shy;", "&#173;", "&#xad;", "&#xAD;", r"\u00ad", r"\u00AD"),
    *("&zwnj;", "&zwj;", "&#8203;", "&#8204;", "&#8205;", "&#x200b;", "&#x200B;"),
    *(r"\u200b", r"\u200c", r"\u200d", r"\u200B", r"\u200C", r"\u200D"),
)


def prefilter_of(forms: list[Node], hint_literals: tuple[str, ...]) -> Prefilter:
    hints = [parse(each, "umi", within_line=False).tree for each in hint_literals]
    needs_non_ascii = not hints and all(map(_needs_non_ascii, forms))
    needles_by_form = [tree.needles(form) for form in forms]
    try:
        if all(tree.strength(each) >= STRONG_NEEDLE for each in needles_by_form):
            needles = frozenset().union(*needles_by_form)
            fold = any(part.fold for form in forms for part in tree.leaves(form) if isinstance(part, Text))
            nodes, overlap = _fewest(needles, fold, hints), max(LEAST_OVERLAP, 4 * max(map(len, needles)))
        else:
            nodes, overlap = [tree.without_looks(form, keep=tree.ANCHORS) for form in forms] + hints, 0
        if not hints:
            return Prefilter(engine().compile_tree(Choice(tuple(nodes))).is_match, overlap, needs_non_ascii)
        regex = engine().compile_tree(Choice((*nodes, *map(Text, INVISIBLE_ESCAPES))))
        return Prefilter(_seeing_through(regex.is_match), overlap, False)
    except PatternError:  # the forms are too big together, so each file gets the full reading
        return Prefilter(engine().compile_tree(tree.EMPTY).is_match, 0, needs_non_ascii)


def _seeing_through(is_match: Callable[[bytes], bool]) -> Callable[[bytes], bool]:
    """Also passes a text that matches once its colour codes and invisible characters are gone."""

    def passes(data: bytes) -> bool:
        if is_match(data):
            return True
        # Each of them holds one of these bytes. Four runs of memchr cost less than isascii(), and far less than
        # such short literals in the regex, where they would cost the engine its vector search.
        if (0x1B in data or 0xAD in data or 0xE2 in data or 0xEF in data) and 0 not in data:
            return _unseen(engine().NAME).is_match(data) and is_match(
                without_unseen(data.decode(errors="replace")).encode()
            )
        return False

    return passes


def without_unseen(text: str) -> str:
    return re.sub("|".join((COLOUR_CODE, *INVISIBLE)), "", text)


@cache
def _unseen(engine_name: str) -> Regex:
    return engine().compile_tree(parse("|".join((COLOUR_CODE, *INVISIBLE)), "u", within_line=False).tree)


def _fewest(needles: frozenset[str], fold: bool, hints: list[Node]) -> list[Node]:
    """Leaves out each alternative that another covers: one too many can cost the engine its vector search."""
    if fold:
        hints = [hint for hint in hints if not (isinstance(hint, Text) and any(each in hint.text for each in needles))]
    if not hints:
        return [any_of(needles, fold)]
    holds_hint = engine().compile_tree(Choice(tuple(hints))).is_match
    needles = frozenset(needle for needle in needles if not holds_hint(needle.encode()))
    return [any_of(needles, fold), *hints] if needles else hints


def _needs_non_ascii(node: Node) -> bool:
    needles = tree.needles(node)
    return bool(needles) and not any(needle.translate(FOLD_TO_ASCII).isascii() for needle in needles)
