"""Parses a slice, and notes where its definitions, comments and imports lie in the file."""

import re
from bisect import bisect_right
from itertools import accumulate

from rf.symbols.grammar import Grammar, Named, Node
from rf.symbols.slices import Slice
from rf.symbols.structure import VALUES, Definition, Places
from rf.symbols.symbol import Span

# The parser counts characters. With one ASCII letter for every other byte, those are the file's own offsets.
_TO_ASCII = b" " + bytes(range(1, 128)) + b"x" * 128


def _ascii(source: bytes) -> str:
    if not source.isascii():
        source = source.replace(b"\xef\xbb\xbf", b"   ").replace(b"\xc2\xa0", b"  ")
        source = re.sub(rb"'[\x80-\xff]{2,4}'", lambda found: b"'x'".ljust(len(found[0])), source)
    return source.translate(_TO_ASCII).decode()


class Source:
    """The text of a slice, as the parser gets it."""

    def __init__(self, data: bytes, grammar: Grammar, part: Slice) -> None:
        self.grammar = grammar
        self.part = part
        self.starts = list(accumulate((end - start for start, end in part.pieces[:-1]), initial=0))
        self.text, self.taken_out = grammar.prepare(_ascii(b"".join(data[start:end] for start, end in part.pieces)))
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

    def _span(self, node: Node) -> Span:
        place = node.range()
        return self._in_file((place.start.index, place.end.index))

    def parse(self) -> Places:
        from ast_grep_py import SgRoot

        places, meanings = self._taken_out(), self.grammar.meanings
        spans = {"comment": places.comments, "decorator": places.decorators, "import": places.imports}
        has_errors = False
        for node in SgRoot(self.text, self.grammar.name).root().find_all(kind=", ".join(meanings)):
            meaning = meanings[node.kind()]
            if meaning == "error":
                has_errors = True
            elif meaning in spans:
                spans[meaning].append(self._span(node))
            elif meaning == "anonymous":
                places.definitions.append(Definition(self._span(node), meaning))
            else:
                names = list(self.grammar.read(node, meaning))
                if not names and meaning == "function":
                    places.definitions.append(Definition(self._span(node), "anonymous"))
                for named in names:
                    span = self._span(named.node or node)
                    if named.kind == "import":
                        places.imports.append(span)
                    else:
                        has_errors = has_errors or self._is_cut(span)
                        places.definitions.append(self._definition(node, named, span))
        places.imports.sort()
        return places._replace(has_errors=has_errors)

    def _taken_out(self) -> Places:
        """What the grammar found before the parse, at the file's offsets."""
        found, in_file = self.taken_out, self._in_file
        if found is None:
            return Places([], [], [], [])
        return Places(
            definitions=[each._replace(span=in_file(each.span), name=in_file(each.name)) for each in found.definitions],
            comments=list(map(in_file, found.comments)),
            decorators=list(map(in_file, found.decorators)),
            imports=list(map(in_file, found.imports)),
        )

    def _definition(self, node: Node, named: Named, span: Span) -> Definition:
        body = named.body or _body(node, named.kind)
        return Definition(
            span=self._with_lost_members(span),
            kind=named.kind,
            name=self._span(named.name),
            owners=tuple(map(self._span, named.owners)),
            body=self._span(body)[0] if body else None,
        )

    def _is_cut(self, span: Span) -> bool:
        """Whether the slice ends inside a definition. The parser supplies the missing brace without a word."""
        focus_start, focus_end = self.part.focus
        is_header = any(span[0] < body_start for body_start, _ in self.part.bodies)
        return focus_start <= span[0] < focus_end < span[1] and not is_header

    def _with_lost_members(self, span: Span) -> Span:
        """Without a closing line, a Python class would end at the one member that was parsed."""
        start, end = span
        for body_start, body_end in self.part.bodies:
            if start < body_start < end:
                return start, max(end, body_end)
        return span


def _body(node: Node, kind: str) -> Node | None:
    if kind in VALUES:
        return None
    if body := node.field("body"):
        return body
    last = node.named_children()[-1:]
    return last[0] if last and last[0].kind().endswith("_body") else None
