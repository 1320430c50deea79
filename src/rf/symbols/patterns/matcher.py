"""Syntax patterns. Importing this fails where ast-grep isn't installed."""

from collections.abc import Iterator
from functools import cache

from rf.core.failure import TooLarge, Unreadable
from rf.core.findings import EXACT, Nodes, Span, Variant
from rf.core.limits import MIB, SYNTAX_BYTES, SYNTAX_RECOVERED_BYTES
from rf.core.request import NO_LIMIT, Query
from rf.match.matcher import Finder, Matcher, Prefilter
from rf.match.regex import Engine
from rf.match.regex.tree import Node, Sequence, Text
from rf.symbols.patterns import nodes as syntax_nodes
from rf.symbols.patterns.grammars import LANGUAGES, by_suffix, suffix_of, suffixes
from rf.symbols.patterns.pattern import Parse, identifiers, parses_of

BYTES_PER_FILE = 100  # parsing this much takes as long as ruling a file out
NODES_KEPT = 100


def grammars_of(query: Query) -> dict[str, tuple[str, ...]]:
    """For each extension that the query reads, the languages to parse it as."""
    if not query.language:
        return by_suffix(LANGUAGES)
    own = by_suffix([query.language])
    if not query.sisters:
        return own
    family = by_suffix([query.language, *LANGUAGES[query.language].sisters.split()])
    return {suffix: languages for suffix, languages in family.items() if suffix not in own}


def parses_for(query: Query, language: str) -> tuple[Parse, ...]:
    parses = parses_of(query.patterns[0], language)
    return parses.fallbacks if query.fallback else parses.usual


class SyntaxMatcher(Matcher):
    whole_file = True

    def __init__(self, query: Query, engine: Engine) -> None:
        self.query, self.engine = query, engine
        self.foreign = frozenset(char for char in query.patterns[0] if not char.isascii())
        self.identifiers = [name.encode() for name in identifiers(query.patterns[0], query.language)]
        self.grammars = grammars_of(query)
        self.rule = cache(self._rule)

    def prefilter(self, hint_literals: tuple[str, ...] = ()) -> Prefilter:
        longest = self.identifiers[0] if self.identifiers else b""
        return Prefilter(lambda data: longest in data, overlap=len(longest))

    def finders(self, name: str, optional: bool = False) -> dict[Variant, Finder]:
        return {EXACT: SyntaxFinder(self, suffix_of(name), optional)}

    def refusal(self, name: str) -> str | None:
        if suffix_of(name) in self.grammars:
            return None
        return f"not a {self.query.language or 'source'} file by its extension"

    def trees(self) -> list[Node]:
        return [Sequence(tuple(Text(name.decode()) for name in self.identifiers[:1]))]

    def cost(self, size: int) -> int:
        return size // BYTES_PER_FILE

    def _rule(self, language: str) -> syntax_nodes.Rule:
        """Empty where the pattern can't be read in this language."""
        rules = [parse.rule for parse in parses_for(self.query, language)]
        if len(rules) > 1:
            return {"any": rules}
        return rules[0] if rules else {}


class SyntaxFinder(Finder):
    multiline = True

    def __init__(self, matcher: SyntaxMatcher, suffix: str, optional: bool) -> None:
        self.matcher = matcher
        self.languages = matcher.grammars.get(suffix, ())
        self.is_page = suffix in suffixes("html")
        self.optional = optional

    def find(self, data: bytes, start: int = 0) -> Span | None:
        self.nodes = self._nodes(data, NODES_KEPT)
        return next((span for span in self.nodes.spans if span[0] >= start), None)

    def occurrences(self, data: bytes, start: int, end: int) -> Iterator[Span]:
        return iter(sorted(span for span in self._nodes(data, NO_LIMIT).spans if start <= span[0] <= end))

    def first_nodes(self, data: bytes, keep: int, known: Nodes | None) -> Nodes:
        if known and known.size == len(data) and len(known.spans) >= min(keep, known.total):
            return known
        return self._nodes(data, keep)

    def _nodes(self, data: bytes, keep: int) -> Nodes:
        # Parsing is a thousand times dearer than a look.
        if not all(identifier in data for identifier in self.matcher.identifiers):
            return Nodes(len(data), 0, ())
        rules = {language: rule for language in self.languages if (rule := self.matcher.rule(language))}
        if not rules:
            return Nodes(len(data), 0, ())
        if self.optional and len(data) > SYNTAX_RECOVERED_BYTES:
            raise TooLarge
        if len(data) > SYNTAX_BYTES:
            raise Unreadable(f"over {SYNTAX_BYTES // MIB} MiB, too large to parse")
        return syntax_nodes.find(syntax_nodes.Job(data, rules, self.is_page, keep))
