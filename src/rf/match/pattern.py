"""The caller's pattern and its near forms (other case, CR LF, other accents), compiled for lines of bytes."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from unicodedata import normalize

from rf.core.findings import EXACT, Form, Span, Variant
from rf.core.request import Query
from rf.match import pcre_syntax
from rf.match.matcher import Finder, Matcher, Prefilter, matches_of
from rf.match.prefilter import prefilter_of
from rf.match.regex import Engine, Regex, tree
from rf.match.regex.parse import Parsed, parse
from rf.match.regex.parse import escape as escape
from rf.match.regex.tree import STRONG_NEEDLE, Choice, Look, Node, OneOf, PatternError, Sequence, Text, any_of

FORMS: tuple[Form, ...] = ("NFC", "NFD")
NEEDLE_TRIES = 16  # lines that hold a needle and no match, before the engine gets the rest of the block


def respelled(query: Query, form: Form | None) -> tuple[str, ...]:
    """The patterns with their accents in `form`."""
    if form is None:
        return query.patterns
    if query.fixed:
        return tuple(normalize(form, pattern) for pattern in query.patterns)
    if query.pcre:
        return tuple(pcre_syntax.respelled(pattern, form) for pattern in query.patterns)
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


def with_crlf_breaks(query: Query) -> Query:
    """With `\\r?\\n` for each line break that the patterns spell out."""
    if not query.multiline:
        return query
    originals = tuple(map(escape, query.patterns)) if query.fixed else query.patterns
    if query.pcre:
        patterns = tuple(map(pcre_syntax.with_crlf_breaks, originals))
    else:
        patterns = tuple(map(_with_crlf_breaks, originals))
    return query if patterns == originals else query._replace(patterns=patterns, fixed=False)


def _with_crlf_breaks(pattern: str) -> str:
    literals = parse(pattern, "um", within_line=False).literals
    for before, (char, start, end, repeated) in reversed(list(zip([None, *literals], literals, strict=False))):
        if char == "\n" and not (before and before.char == "\r"):
            pattern = pattern[:start] + (r"(?:\r?\n)" if repeated else r"\r?\n") + pattern[end:]
    return pattern


def _parse_all(query: Query, patterns: tuple[str, ...], fold: bool, crlf: bool, groups: bool = False) -> list[Parsed]:
    wanted = {"u": True, "m": True, "i": fold, "R": crlf, "s": query.multiline and query.dotall}
    flags = "".join(letter for letter, on in wanted.items() if on)
    return [
        parse(escape(each) if query.fixed else each, flags, within_line=not query.multiline, keep_groups=groups)
        for each in patterns
    ]


def _joined(query: Query, parsed: list[Parsed], crlf: bool) -> Node:
    node = parsed[0].tree if len(parsed) == 1 else Choice(tuple(each.tree for each in parsed))
    if query.boundary == "word":
        return Sequence((Look(r"\b{start-half}"), node, Look(r"\b{end-half}")))
    if query.boundary == "line":
        return Sequence((Look("^", crlf=crlf), node, Look("$", crlf=crlf)))
    return node


def tree_with_groups(query: Query, variant: Variant, engine: Engine) -> tuple[Node, list[str]]:
    """One form of the pattern with its capturing groups, and their names."""
    fold, crlf = compile_query(query, engine).folded or variant.case, query.crlf or variant.crlf
    spelled = with_crlf_breaks(query) if variant.crlf else query
    parsed = _parse_all(spelled, respelled(spelled, variant.form), fold, crlf, groups=True)
    return _joined(query, parsed, crlf), [name for each in parsed for name in each.groups]


class RegexFinder(Finder):
    def __init__(self, node: Node, multiline: bool, engine: Engine) -> None:
        self.engine = engine
        self.tree = node
        self.multiline = multiline
        self.needles = tree.needles(node)
        self.has_assertions = any(isinstance(part, Look) for part in tree.leaves(node))
        self.longest = tree.longest(node)
        self.can_be_empty = tree.can_be_empty(node)

    @cached_property
    def regex(self) -> Regex:
        return self.engine.compile_tree(self.tree)

    @cached_property
    def _needle(self) -> Regex | None:
        """Finds the lines worth trying, since a class or a word boundary can slow the engine a hundredfold."""
        parts = list(tree.leaves(self.tree))
        texts = [part for part in parts if isinstance(part, Text)]
        # The engines go straight to plain texts, and to a lone one between assertions, as under -w.
        is_literal = len(texts) == len(parts) or (len(texts) == 1 and not any(isinstance(p, OneOf) for p in parts))
        is_weak = tree.strength(self.needles) < STRONG_NEEDLE
        if self.multiline or is_literal or is_weak or self._starts_with_its_needle():
            return None
        try:
            return self.engine.compile_tree(any_of(self.needles, any(text.fold for text in texts)))
        except PatternError:  # in any letter case, they are too big
            return None

    def _starts_with_its_needle(self) -> bool:
        """Then the engines skip to it themselves, unless a word boundary keeps them from their fast search."""
        looks = [part for part in tree.leaves(self.tree) if isinstance(part, Look)]
        if not isinstance(self.tree, Sequence) or any(look.kind not in tree.ANCHORS for look in looks):
            return False
        first = next(node for node in self.tree.nodes if not isinstance(node, Look))
        return isinstance(first, Text) and self.needles == {first.text}

    @cached_property
    def _line_counter(self) -> Callable[[bytes, int], int]:
        try:
            return self.engine.line_counter(self.tree)
        except PatternError:  # with the rest of the line, it is too big
            return super().count_lines

    def find(self, data: bytes, start: int = 0) -> Span | None:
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
        return (found.span() for found in matches_of(self.regex, data, start, end))

    def count_occurrences(self, data: bytes, start: int) -> int:
        return self.engine.count(self.regex, data, start)

    def count_lines(self, data: bytes, start: int) -> int:
        return self._line_counter(data if data.endswith(b"\n") else data + b"\n", start)


class Pattern(Matcher):
    """The forms of a query's pattern that can differ from one another, the preferred ones first."""

    def __init__(self, query: Query, engine: Engine) -> None:
        self.query, self.engine = query, engine
        parsed = _parse_all(query, query.patterns, False, query.crlf)
        characters = "".join(each.characters for each in parsed)
        self.foreign = frozenset(char for char in characters if not char.isascii())
        smart = query.case == "smart" and bool(characters) and not any(char.isupper() for char in characters)
        self.folded = query.case == "insensitive" or smart
        parts = list(tree.leaves(_joined(query, parsed, query.crlf)))
        anchored = any(isinstance(part, Look) and part.kind in tree.ANCHORS for part in parts)
        # Under -U, rg takes the file in one piece if a line end can matter to the pattern.
        self.whole_file = query.multiline and (anchored or any(map(tree.can_match_lf, parts)))
        cased = characters.lower() != characters.upper() or any(isinstance(part, OneOf) for part in parts)
        cases = cased and not self.folded and query.case != "sensitive" and "case" not in query.skip
        crlf_query = with_crlf_breaks(query)
        crlfs = ((anchored and not query.crlf) or crlf_query != query) and "crlf" not in query.skip
        forms = FORMS if self.foreign and "normalization" not in query.skip else ()

        self.forms: dict[Variant, RegexFinder] = {}
        spellings = {form: respelled(query, form) for form in (None, *forms)}
        variants = map(Variant._make, product({False, cases}, {False, crlfs}, spellings))
        for variant in sorted(variants, key=lambda each: (each.case, len(each.filters), each.form or "")):
            if variant.form and spellings[variant.form] == query.patterns:
                continue
            crlf = query.crlf or variant.crlf
            try:
                spelled = crlf_query if variant.crlf else query
                parsed = _parse_all(spelled, respelled(spelled, variant.form), self.folded or variant.case, crlf)
            except PatternError:  # it spells out a CR, which rg refuses under --crlf
                continue
            self.forms[variant] = RegexFinder(_joined(query, parsed, crlf), self.whole_file, engine)
        self.exact = self.forms[EXACT]
        self.has_classes = any(isinstance(p, OneOf) and p.unicode and tree.may_pass_ascii(p.members) for p in parts)
        self.has_bytes = not all(part.unicode for part in parts)
        if all(tree.strength(each.needles) >= STRONG_NEEDLE for each in self.forms.values()):
            self.needles = frozenset().union(*(each.needles for each in self.forms.values()))
        self._prefilters: dict[tuple[str, ...], Prefilter] = {}

    def finders(self, name: str, optional: bool = False) -> dict[Variant, RegexFinder]:
        return self.forms

    def trees(self) -> list[Node]:
        return [each.tree for each in self.forms.values()]

    def prefilter(self, hint_literals: tuple[str, ...] = ()) -> Prefilter:
        if hint_literals not in self._prefilters:
            self._prefilters[hint_literals] = prefilter_of(self.trees(), hint_literals, self.engine)
        return self._prefilters[hint_literals]


@lru_cache(maxsize=16)
def _compiled(query: Query, engine: Engine) -> Pattern:
    pattern = Pattern(query, engine)
    _ = pattern.exact.regex  # a pattern that is too big fails here, and not at the first file
    return pattern


def compile_query(query: Query, engine: Engine) -> Pattern:
    """Raises PatternError."""
    return _compiled(query._replace(defined_name=""), engine)


def fault_in(query: Query, engine: Engine) -> str | None:
    """Why the query doesn't compile."""
    try:
        compile_query(query, engine)
    except PatternError as error:
        return str(error)
    return None
