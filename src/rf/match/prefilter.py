"""The prefilter of a regex: the literals that every match holds, or else the regex without its assertions."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property

from rf.match import spellings
from rf.match.matcher import Prefilter
from rf.match.regex import Engine, tree
from rf.match.regex.parse import parse
from rf.match.regex.tree import STRONG_NEEDLE, Choice, Node, PatternError, Text, any_of

# The Kelvin sign and the long s match ASCII letters when case is folded.
FOLD_TO_ASCII = dict.fromkeys((0x212A, 0x17F), "k")
LEAST_OVERLAP = 256
MOST_NEEDLES_WITH_ESCAPES = 1


def prefilter_of(forms: list[Node], hint_literals: tuple[str, ...], engine: Engine) -> Prefilter:
    hints = [parse(each, "umi", within_line=False).tree for each in hint_literals]
    written = list(map(_as_written, hint_literals, hints))
    needs_non_ascii = not hints and all(map(_needs_non_ascii, forms))
    needles_by_form = [tree.needles(form) for form in forms]
    try:
        if all(tree.strength(each) >= STRONG_NEEDLE for each in needles_by_form):
            needles = frozenset().union(*needles_by_form)
            fold = any(part.fold for form in forms for part in tree.leaves(form) if isinstance(part, Text))
            nodes, overlap = _fewest(needles, fold, written, engine), max(LEAST_OVERLAP, 4 * max(map(len, needles)))
        else:
            nodes, overlap = [tree.without_looks(form, keep=tree.ANCHORS) for form in forms] + written, 0
        if hints:
            test = _SeeingThrough(nodes, forms, engine)
            return Prefilter(test.passes, overlap, is_disguised=test.is_disguised)
        return Prefilter(engine.compile_tree(Choice(tuple(nodes))).is_match, overlap, needs_non_ascii)
    except PatternError:  # the forms are too big together, so each file gets the full reading
        return Prefilter(engine.compile_tree(tree.EMPTY).is_match, 0, needs_non_ascii)


def _as_written(literal: str, hint: Node) -> Node:
    """A hint literal that is plain text stands for each of its spellings."""
    plain = spellings.plainly_read(literal)
    node = hint if plain == literal else parse(plain, "umi", within_line=False).tree
    if isinstance(node, Text) and any(map(spellings.has_other_spellings, node.text)):
        return parse(spellings.as_written(node.text), "umi", within_line=False).tree
    return hint


def _either(regexes: Iterable[str]) -> Node:
    return parse(spellings.either(regexes), "u", within_line=False).tree


@cache
def finder_for(regex: str, engine: Engine) -> Callable[[bytes], bool]:
    """Whether a text holds it. For rf's own regexes, which are few, since each is kept."""
    return engine.compile_tree(parse(regex, "u", within_line=False).tree).is_match


class _SeeingThrough:
    """Also passes a text that matches once its colour codes and invisible characters are gone."""

    def __init__(self, nodes: list[Node], forms: list[Node], engine: Engine) -> None:
        self.nodes, self.forms, self.engine = nodes, forms, engine
        # Beside many alternatives, these few more would cost the engine its vector search.
        is_small = len(tree.needles(forms[0])) <= MOST_NEEDLES_WITH_ESCAPES
        escapes = [_either(spellings.INVISIBLE_ESCAPES)] if is_small else []
        self.regex = engine.compile_tree(Choice((*nodes, *escapes)))
        self.is_match = self.regex.is_match

    @cached_property
    def matches(self) -> Callable[[bytes], bool]:
        return self.engine.compile_tree(Choice(tuple(self.nodes))).is_match

    def has_filler(self, data: bytes) -> bool:
        return finder_for(spellings.ANY_FILLER, self.engine)(data)

    @cached_property
    def has_other_spelling(self) -> Callable[[bytes], bool]:
        leaves = (part for form in self.forms for part in tree.leaves(form))
        characters = sorted({char for part in leaves if isinstance(part, Text) for char in part.text})
        others = [each.regex for char in characters for each in spellings.of_character(char, fold=True)]
        return self.engine.compile_tree(_either(others)).is_match if others else lambda data: False

    def passes(self, data: bytes) -> bool:
        if self.is_match(data) and (found := self.regex.search(data, 0, len(data))):
            start = found.span()[0]  # unless that is a filler written as an escape, the text has passed
            if data[start : start + 1] not in (b"&", b"\\") or self.matches(data):
                return True
        # Every other filler holds one of these bytes. Four runs of memchr cost less than isascii(), and far less than
        # such short literals in the regex, where they would cost the engine its vector search.
        elif not (0x1B in data or 0xAD in data or 0xE2 in data or 0xEF in data):
            return False
        if 0 in data or not self.has_filler(data):
            return False
        return self.matches(spellings.without_fillers(data.decode(errors="replace")).encode())

    def is_disguised(self, data: bytes) -> bool:
        return self.has_filler(data) or self.has_other_spelling(data)


def _fewest(needles: frozenset[str], fold: bool, hints: list[Node], engine: Engine) -> list[Node]:
    """Leaves out each alternative that another covers: one too many can cost the engine its vector search."""
    if fold:
        hints = [hint for hint in hints if not (isinstance(hint, Text) and any(each in hint.text for each in needles))]
    if not hints:
        return [any_of(needles, fold)]
    holds_hint = engine.compile_tree(Choice(tuple(hints))).is_match
    needles = frozenset(needle for needle in needles if not holds_hint(needle.encode()))
    return [any_of(needles, fold), *hints] if needles else hints


def _needs_non_ascii(node: Node) -> bool:
    needles = tree.needles(node)
    return bool(needles) and not any(needle.translate(FOLD_TO_ASCII).isascii() for needle in needles)
