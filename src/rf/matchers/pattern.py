"""The caller's pattern and its near forms (other case, CR LF, other accents), compiled for lines of bytes."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from rf.matchers.regex import Regex, engine, tree
from rf.matchers.regex.parse import Parsed, parse
from rf.matchers.regex.tree import Choice, Look, Node, OneOf, PatternError, Sequence, Text

Span = tuple[int, int]
Form = Literal["NFC", "NFD"]
FORMS: tuple[Form, ...] = ("NFC", "NFD")
STRONG_NEEDLE = 3  # bytes; anything shorter is on most lines
NEEDLE_TRIES = 16  # lines that hold a needle and no match, before the engine gets the rest of the block


class Query(NamedTuple):
    """What to look for, and how the baseline reads a file."""

    patterns: tuple[str, ...]
    fixed: bool = False
    case: str = ""  # rg's flag for it: "", "-i", "-S" or "-s"
    boundary: str = ""  # "", "-w" or "-x"
    multiline: bool = False
    crlf: bool = False
    nul: str = ""  # "" ends the file at a NUL, "--binary" takes it for a line end, "-a" for text
    unzip: bool = False
    encoding: str = ""
    skip: frozenset[str] = frozenset()


class Variant(NamedTuple):
    """How a form of the pattern departs from the caller's."""

    case: bool = False
    crlf: bool = False
    form: Form | None = None

    @property
    def filters(self) -> tuple[str, ...]:
        return ("case",) * self.case + ("crlf",) * self.crlf + ("normalization",) * bool(self.form)


EXACT = Variant()


def escape(text: str) -> str:
    return "".join("\\" + char if char in r"\.+*?()|[]{}^$" else char for char in text)


def respelled(query: Query, form: Form | None) -> tuple[str, ...]:
    """The patterns with their accents in `form`."""
    if form is None:
        return query.patterns
    from unicodedata import normalize

    if query.fixed:
        return tuple(normalize(form, pattern) for pattern in query.patterns)
    result = []
    for pattern in query.patterns:
        # Only runs of literals change: in NFD, the class [éè] would come to match a bare e.
        runs: list[tuple[str, int, int, bool]] = []
        for char, start, end, repeated in parse(pattern, "um", within_line=False).literals:
            if runs and runs[-1][2] == start and not repeated and not runs[-1][3]:
                char, start = runs[-1][0] + char, runs.pop()[1]
            runs.append((char, start, end, repeated))
        for text, start, end, repeated in reversed(runs):
            if (other := normalize(form, text)) != text:
                pattern = pattern[:start] + (f"(?:{escape(other)})" if repeated else escape(other)) + pattern[end:]
        result.append(pattern)
    return tuple(result)


def _parse_all(query: Query, patterns: tuple[str, ...], fold: bool, crlf: bool) -> list[Parsed]:
    flags = "um" + "i" * fold + "R" * crlf
    return [parse(escape(each) if query.fixed else each, flags, within_line=not query.multiline) for each in patterns]


def _joined(query: Query, parsed: list[Parsed], crlf: bool) -> Node:
    node = parsed[0].tree if len(parsed) == 1 else Choice(tuple(each.tree for each in parsed))
    if query.boundary == "-w":
        return Sequence((Look(r"\b{start-half}"), node, Look(r"\b{end-half}")))
    if query.boundary == "-x":
        return Sequence((Look("^", crlf=crlf), node, Look("$", crlf=crlf)))
    return node


class Finder:
    """One form of the pattern."""

    def __init__(self, node: Node, multiline: bool) -> None:
        self.tree = node
        self.multiline = multiline
        self.needles = tree.needles(node)

    @cached_property
    def regex(self) -> Regex:
        return engine().compile_tree(self.tree)

    @cached_property
    def _needle(self) -> Regex | None:
        """Finds the lines worth trying, since a class or a word boundary can slow the engine a hundredfold."""
        parts = list(tree.leaves(self.tree))
        texts = [part for part in parts if isinstance(part, Text)]
        if self.multiline or len(texts) == len(parts) or tree.strength(self.needles) < STRONG_NEEDLE:
            return None
        return engine().compile_tree(any_of(self.needles, any(text.fold for text in texts)))

    @cached_property
    def _line_counter(self) -> Callable[[bytes, int], int]:
        return engine().line_counter(self.tree)

    def find(self, data: bytes, start: int = 0) -> Span | None:
        """The first match at or after `start`."""
        for _ in range(NEEDLE_TRIES if self._needle else 0):
            near = self._needle and self._needle.search(data, start, len(data))
            if not near:
                return None
            at = near.span()[0]
            end = data.find(b"\n", at) + 1 or len(data)
            if span := self._search(data, max(start, data.rfind(b"\n", 0, at) + 1), end):
                return span
            start = end
        return self._search(data, start, len(data))

    def _search(self, data: bytes, start: int, end: int) -> Span | None:
        found = self.regex.search(data, start, end) if start < end else None
        span = found.span() if found else None
        # What follows the last line end is no line.
        return None if span and span[0] == end and data[end - 1] == 10 else span

    def occurrences(self, data: bytes, start: int, end: int) -> Iterator[Span]:
        return (found.span() for found in self.regex.finditer(data, start, end))

    def count_occurrences(self, data: bytes, start: int) -> int:
        """For a pattern that can't match the empty string."""
        return engine().count(self.regex, data, start)

    def count_lines(self, data: bytes, start: int) -> int:
        """The number of matching lines from `start` on, counted inside the engine."""
        return self._line_counter(data if data.endswith(b"\n") else data + b"\n", start)


def any_of(strings: frozenset[str], fold: bool) -> Node:
    return Choice(tuple(Text(string, fold) for string in sorted(strings)))


class Pattern:
    """The forms of a query's pattern that can differ from one another, the preferred ones first."""

    def __init__(self, query: Query) -> None:
        self.query = query
        parsed = _parse_all(query, query.patterns, False, query.crlf)
        characters = "".join(each.characters for each in parsed)
        self.foreign = frozenset(char for char in characters if not char.isascii())
        smart = query.case == "-S" and bool(characters) and not any(char.isupper() for char in characters)
        self.folded = query.case == "-i" or smart
        parts = list(tree.leaves(_joined(query, parsed, query.crlf)))
        anchored = any(isinstance(part, Look) and part.kind in tree.ANCHORS for part in parts)
        # Under -U, rg takes the file in one piece if a line end can matter to the pattern.
        self.spans_lines = query.multiline and (anchored or any(map(tree.can_match_lf, parts)))
        cased = characters.lower() != characters.upper() or any(isinstance(part, OneOf) for part in parts)
        cases = cased and not self.folded and query.case != "-s" and "case" not in query.skip
        crlfs = anchored and not query.crlf and "crlf" not in query.skip
        forms = FORMS if self.foreign and "normalization" not in query.skip else ()

        self.finders: dict[Variant, Finder] = {}
        spellings = {form: respelled(query, form) for form in (None, *forms)}
        variants = map(Variant._make, product((False, True)[: 1 + cases], (False, True)[: 1 + crlfs], spellings))
        for variant in sorted(variants, key=lambda each: (each.case, len(each.filters), bool(each.form))):
            if variant.form and spellings[variant.form] == query.patterns:
                continue
            crlf = query.crlf or variant.crlf
            try:
                parsed = _parse_all(query, spellings[variant.form], self.folded or variant.case, crlf)
            except PatternError:  # it spells out a CR, which rg refuses under --crlf
                continue
            self.finders[variant] = Finder(_joined(query, parsed, crlf), self.spans_lines)
        self.exact = self.finders[EXACT]


@lru_cache(maxsize=16)
def _compiled(query: Query, engine_name: str) -> Pattern:
    pattern = Pattern(query)
    _ = pattern.exact.regex  # a pattern that is too big fails here, and not at the first file
    return pattern


def compile_query(query: Query) -> Pattern:
    """Raises PatternError."""
    return _compiled(query, engine().NAME)
