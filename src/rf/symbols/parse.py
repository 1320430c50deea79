"""Parses a slice, and notes where its definitions, comments and imports lie in the file."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from ast_grep_py import SgNode, SgRoot

from rf.symbols import c_text
from rf.symbols.languages import Language
from rf.symbols.names import READERS
from rf.symbols.slices import Slice, Span

# The parser counts characters. With one ASCII letter for every other byte, those are the file's own offsets.
_TO_ASCII = b" " + bytes(range(1, 128)) + b"x" * 128
_RUST_ITEM_MACRO = (
    r"(?m)^([ \t]*)([\w:]{4,}! *\{)(?=\s*(?:(?://[^\n]*|#!?\[[^\]]*\])\s*)*+"
    r"(?:pub|fn|async fn|unsafe (?:fn|impl)|impl|struct|enum|trait|type|use|mod|const|static|\w+(?=! *[\w{]))\b)"
)
_BEFORE_GENERIC_CALL = r"(?P<gap>(?<=[\w\])}>])(?<!=>)(?:\s|//[^\n]*|/\*.*?\*/)++(?<=[ \t]))(?=<[A-Z])"
LONG_COMMENT_LINES = 200
# A line with three quotes may end a string, in which it only looks like a comment.
_REST_OF_COMMENT = r"""(?:[^\n'"]++|(?!"{3}|'{3})['"])*+(?=\n|\Z)"""
_LONG_COMMENT = rf"(?m)^([ \t]*+#){_REST_OF_COMMENT}(?:\s++#{_REST_OF_COMMENT}){{{LONG_COMMENT_LINES},}}+"
_searches: dict[str, tuple[dict[str, str], str]] = {}


class Definition(NamedTuple):
    span: Span
    kind: str  # as in `Named`, or `anonymous`
    name: Span = (0, 0)
    owners: tuple[Span, ...] = ()
    body: int | None = None  # where it starts


class Parsed(NamedTuple):
    definitions: list[Definition]
    comments: list[Span]
    decorators: list[Span]
    imports: list[Span]
    has_errors: bool = False


def _search(language: Language) -> tuple[dict[str, str], str]:
    """What each kind of node means in a language, and the selector that finds them all."""
    if language.name not in _searches:
        rows = language.nodes | {
            "anonymous": language.anonymous,
            "comment": language.comments,
            "decorator": language.decorators,
            "import": language.imports,
            "error": "ERROR",
        }
        meanings = {kind: meaning for meaning, kinds in rows.items() for kind in kinds.split()}
        _searches[language.name] = meanings, ", ".join(meanings)
    return _searches[language.name]


def _ascii(source: bytes) -> str:
    if not source.isascii():
        source = source.replace(b"\xef\xbb\xbf", b"   ").replace(b"\xc2\xa0", b"  ")
        source = re.sub(rb"'[\x80-\xff]{2,4}'", lambda found: b"'x'".ljust(len(found[0])), source)
    return source.translate(_TO_ASCII).decode()


def _with_semicolon(found: re.Match[str]) -> str:
    return found[0][:-1] + ";" if "\n" in (found["gap"] or "") else found[0]


class Source:
    """The text of a slice, as the parser gets it."""

    def __init__(self, data: bytes, language: Language, part: Slice) -> None:
        self.language = language
        self.part = part
        self.starts = list(accumulate((end - start for start, end in part.pieces[:-1]), initial=0))
        self.text = _ascii(b"".join(data[start:end] for start, end in part.pieces))
        self.known = Parsed([], [], [], [])
        if language.name in ("c", "cpp"):
            simple = c_text.simplify(self.text, cpp=language.name == "cpp")
            self.text = simple.text
            self.known.comments.extend(map(self._in_file, simple.comments))
            self.known.imports.extend(map(self._in_file, simple.includes))
            for macro in simple.macros:
                self.known.definitions.append(Definition(self._in_file(macro.span), "macro", self._in_file(macro.name)))
        elif language.name == "rust" and "!" in self.text:
            # To the parser, the items in `cfg_net! { ... }` are only tokens. In an extern block they are items.
            self.text = re.sub(_RUST_ITEM_MACRO, lambda found: found[1] + "extern{".ljust(len(found[2])), self.text)
        elif language.name == "python" and self.text.count("#") > LONG_COMMENT_LINES:
            # At each line of a comment, the parser looks ahead over all the rest.
            self.text = re.sub(_LONG_COMMENT, lambda found: found[1].ljust(len(found[0])), self.text)
        elif language.name == "typescript" and re.search(r"\n[ \t]+<[A-Z]", self.text):
            # Where members have no semicolons, the parser takes `<T>(a: T): T` to go on with the line above.
            self.text = re.sub(f"{_BEFORE_GENERIC_CALL}|{language.texts}", _with_semicolon, self.text, flags=re.DOTALL)
        # Passing over a space takes about a tenth of the time of parsing a byte.
        self.cost = len(self.text) - self.text.count(" ") * 9 // 10

    def _offset(self, index: int) -> int:
        piece = bisect_right(self.starts, index) - 1
        return self.part.pieces[piece][0] + index - self.starts[piece]

    def _in_file(self, span: Span) -> Span:
        start, end = span
        if len(self.starts) == 1:
            return start + self.part.pieces[0][0], end + self.part.pieces[0][0]
        return self._offset(start), self._offset(end - 1) + 1 if end > start else self._offset(start)

    def _span(self, node: SgNode) -> Span:
        place = node.range()
        return self._in_file((place.start.index, place.end.index))

    def parse(self) -> Parsed:
        parsed = self.known
        meanings, selector = _search(self.language)
        read = READERS[self.language.name]
        spans = {"comment": parsed.comments, "decorator": parsed.decorators, "import": parsed.imports}
        has_errors = False
        for node in SgRoot(self.text, self.language.name).root().find_all(kind=selector):
            meaning = meanings[node.kind()]
            if meaning == "error":
                has_errors = True
            elif meaning in spans:
                spans[meaning].append(self._span(node))
            elif meaning == "anonymous":
                parsed.definitions.append(Definition(self._span(node), meaning))
            else:
                names = list(read(node, meaning))
                if not names and meaning == "function":
                    parsed.definitions.append(Definition(self._span(node), "anonymous"))
                for named in names:
                    span = self._span(named.node or node)
                    if named.kind == "import":
                        parsed.imports.append(span)
                        continue
                    # The parser supplies a missing brace without a word, if a cut fell inside a definition.
                    if self.part.focus[0] <= span[0] < self.part.focus[1] < span[1] and not self._is_header(span):
                        has_errors = True
                    body = named.body or _body(node, named.kind)
                    definition = Definition(
                        span=self._with_lost_members(span),
                        kind=named.kind,
                        name=self._span(named.name),
                        owners=tuple(map(self._span, named.owners)),
                        body=self._span(body)[0] if body else None,
                    )
                    parsed.definitions.append(definition)
        parsed.imports.sort()
        return parsed._replace(has_errors=has_errors)

    def _is_header(self, span: Span) -> bool:
        return any(span[0] < body_start for body_start, _ in self.part.bodies)

    def _with_lost_members(self, span: Span) -> Span:
        """Without a closing line, a Python class would end at the one member that was parsed."""
        start, end = span
        for body_start, body_end in self.part.bodies:
            if start < body_start < end:
                return start, max(end, body_end)
        return span


def _body(node: SgNode, kind: str) -> SgNode | None:
    if kind in ("variable", "constant"):
        return None
    if body := node.field("body"):
        return body
    last = node.named_children()[-1:]
    return last[0] if last and last[0].kind().endswith("_body") else None
