"""Syntax patterns. Importing this fails where ast-grep isn't installed."""

import re
from collections.abc import Iterator
from itertools import product

from ast_grep_py import SgNode, SgRoot

from rf.contract.limits import MIB, SYNTAX_BYTES, SYNTAX_RECOVERED_BYTES
from rf.matchers.languages import LANGUAGES, NAMES, suffixes
from rf.matchers.matcher import Finder, Matcher, Prefilter
from rf.matchers.regex.tree import Node, Sequence, Text
from rf.model.failure import TooLarge, Unreadable
from rf.model.findings import EXACT, Nodes, Span, Variant
from rf.model.request import Query

BYTES_PER_FILE = 100  # parsing this much takes as long as ruling a file out
NODES_KEPT = 100
METAVARIABLE = r"\$\$?[A-Z_][A-Z0-9_]*"
MANY_NODES = r"\$\$\$[A-Z0-9_]*"
PLACEHOLDER = "rfmeta"


def refusal(pattern: str, language: str) -> str | None:
    """Why ast-grep won't take the pattern at all."""
    try:
        SgRoot("", language).root().find(pattern=pattern)
    except RuntimeError as error:
        causes = {"Multiple AST": "it is several statements", "Standalone": "$$$ can't stand alone"}
        return next((cause for clue, cause in causes.items() if clue in str(error)), "it holds no code")
    return None


def _walk(root: SgNode) -> Iterator[SgNode]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += node.children()


def _as_code(pattern: str, one: str = PLACEHOLDER, many: str = PLACEHOLDER) -> str:
    return re.sub(METAVARIABLE, one, re.sub(MANY_NODES, many, pattern))


def parses(pattern: str, language: str) -> bool:
    """Whether the pattern is well formed with a name or a string for $A, and that, a statement or nothing for $$$."""
    for one, many in product((PLACEHOLDER, '"a"'), (PLACEHOLDER, PLACEHOLDER + ";", "")):
        nodes = list(_walk(SgRoot(_as_code(pattern, one, many), language).root()))[1:]
        if not any(node.kind() == "ERROR" or (node.is_leaf() and not node.text()) for node in nodes):
            return True
    return False


def identifiers(pattern: str, language: str) -> list[bytes]:
    """Names that a file must hold to match, the longest first. Parsing is a thousand times dearer than a look."""
    leaves = (node for node in _walk(SgRoot(_as_code(pattern), language).root()) if node.is_leaf())
    names = {node.text() for node in leaves if "identifier" in node.kind() or node.kind() in ("name", "constant")}
    return sorted((name.encode() for name in sorted(names) if PLACEHOLDER not in name), key=len, reverse=True)


class SyntaxMatcher(Matcher):
    whole_file = True

    def __init__(self, query: Query) -> None:
        self.query = query
        self.foreign = frozenset(char for char in query.patterns[0] if not char.isascii())
        self.identifiers = identifiers(query.patterns[0], query.language)
        self.suffixes = suffixes(query.language)
        self.pages = suffixes("html") if LANGUAGES[query.language].embedded else ()

    def prefilter(self, hint_literals: tuple[str, ...] = ()) -> Prefilter:
        longest = self.identifiers[0] if self.identifiers else b""
        return Prefilter(lambda data: longest in data, overlap=len(longest))

    def finders(self, name: str, optional: bool = False) -> dict[Variant, Finder]:
        return {EXACT: SyntaxFinder(self, in_page=not name.endswith(self.suffixes), optional=optional)}

    def refusal(self, name: str) -> str | None:
        if name.endswith(self.suffixes + self.pages, 1):  # `.py` alone has no extension
            return None
        return f"not a {self.query.language} file by its extension"

    def trees(self) -> list[Node]:
        return [Sequence(tuple(Text(name.decode()) for name in self.identifiers[:1]))]

    def cost(self, size: int) -> int:
        return size // BYTES_PER_FILE


class SyntaxFinder(Finder):
    def __init__(self, matcher: SyntaxMatcher, in_page: bool, optional: bool) -> None:
        self.matcher = matcher
        self.in_page = in_page
        self.optional = optional

    def find(self, data: bytes, start: int = 0) -> Span | None:
        self.nodes = self._nodes(data, NODES_KEPT)
        return next((span for span in self.nodes.spans if span[0] >= start), None)

    def first_nodes(self, data: bytes, keep: int, known: Nodes | None) -> Nodes:
        if known and known.size == len(data) and len(known.spans) >= min(keep, known.total):
            return known
        return self._nodes(data, keep)

    def _nodes(self, data: bytes, keep: int) -> Nodes:
        if not all(identifier in data for identifier in self.matcher.identifiers):
            return Nodes(len(data), 0, ())
        if self.optional and len(data) > SYNTAX_RECOVERED_BYTES:
            raise TooLarge
        if len(data) > SYNTAX_BYTES:
            raise Unreadable(f"over {SYNTAX_BYTES // MIB} MiB, too large to parse")
        (pattern,), language = self.matcher.query.patterns, self.matcher.query.language
        # Each byte that isn't UTF-8 becomes one of ASCII, so that offsets stay true.
        text = data.decode(errors="surrogateescape").encode(errors="replace").decode()
        codes = _embedded(text, language) if self.in_page else [text]
        found = [node for code in codes for node in SgRoot(code, language).root().find_all(pattern=pattern)]
        # Each position costs a scan of its line, which in a minified file is all of it.
        places = [(place.start.index, place.end.index) for place in (node.range() for node in found[:keep])]
        return Nodes(len(data), len(found), tuple(places) if text.isascii() else _in_bytes(text, places))


def _in_bytes(text: str, spans: list[Span]) -> tuple[Span, ...]:
    """ast-grep counts characters."""
    offsets, last = {0: 0}, 0
    for index in sorted({index for span in spans for index in span}):
        offsets[index] = offsets[last] + len(text[last:index].encode())
        last = index
    return tuple((offsets[start], offsets[end]) for start, end in spans)


def _embedded(html: str, language: str) -> Iterator[str]:
    """The page's scripts or styles in this language, each padded so that it keeps its place."""
    element = LANGUAGES[language].embedded
    for found in SgRoot(html, "html").root().find_all(kind=element):
        tag, body = found.child(0), found.find(kind="raw_text")
        named = re.search(r"""\blang=["']?(\w+)""", tag.text()) if tag else None
        default = "css" if element == "style_element" else "javascript"
        if body and NAMES.get(named[1].lower() if named else default) == language:
            yield "\n" * body.range().start.index + body.text()
