"""C++."""

import re
from dataclasses import replace
from functools import cached_property

from rf.symbols import c_text
from rf.symbols.bases import after_colon
from rf.symbols.c_slices import MacroSlicer
from rf.symbols.grammar import Prepared
from rf.symbols.languages import c
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import SLASH_COMMENT, STRING
from rf.symbols.slices import Frame, Layout, Slice


class _NamespaceSlicer(MacroSlicer):
    """The members of a namespace aren't indented, so only its braces tell where it ends."""

    def around(self, offset: int) -> Slice:
        frame = Frame(0, len(self.data))
        for header, body_start, body_end in self._namespaces:
            if body_end < offset:
                frame.start = max(frame.start, body_end + 1)
            elif header > offset:
                frame.end = min(frame.end, header)
            else:
                frame.heads.append((header, body_start))
                frame.tails.append((body_end, body_end + 1))
                frame.start, frame.end = body_start, body_end
                if not body_start <= offset < body_end:
                    return frame.slice(frame.heads[-1] if offset < body_start else frame.tails[-1])
        start, end = self._between_blank_lines(offset, frame.start, frame.end, b"")
        # With the line end before it, or a directive would stand on the line of the namespace's brace.
        return frame.slice((start, end), (max(frame.start, start - 1), end))

    @cached_property
    def _namespaces(self) -> list[tuple[int, int, int]]:
        """The offsets of each namespace's keyword, its body and its closing brace."""
        tokens = self.layout.texts.encode() + rb"|namespace\b[\w:\s]{0,200}\{|\{|\}"
        opened: list[re.Match[bytes]] = []
        found = []
        for token in re.finditer(tokens, self.data, re.DOTALL):
            if token[0] == b"}" and opened:
                opener = opened.pop()
                if opener[0] != b"{":
                    found.append((opener.start(), opener.end(), token.start()))
            elif token[0] == b"{" or token[0].startswith(b"namespace"):
                opened.append(token)
        return sorted(found)


class Cpp(c.C):
    name = "cpp"
    nodes = {
        "function": "function_definition",
        "class": "class_specifier",
        "type": c.C.nodes["type"] + " alias_declaration concept_definition",
        "constant": "enumerator",
        "variable": "declaration field_declaration",
        "module": "namespace_definition",
    }
    anonymous = "lambda_expression"
    decorators = "template_parameter_list"
    imports = "using_declaration"
    layout = Layout(texts=rf"""{SLASH_COMMENT}|R"(?P<end>\w*)\(.*?\)(?P=end)"|{STRING}""")
    slicer = _NamespaceSlicer
    decorators_are_syntax = True

    def prepare(self, text: str) -> Prepared:
        return c_text.simplify(text, cpp=True)

    def name_from(self, text: str) -> str:
        if text.startswith("operator"):  # the node of `operator bool()` has the parameters too, unlike `operator()`
            kept = len("operator(")
            text = text[:kept] + text[kept:].partition("(")[0]
        return super().name_from(text)


LANGUAGE = replace(
    c.LANGUAGE,
    name="cpp",
    extractor=parsed_by(Cpp()),
    bases=after_colon,
    types_are_open=True,
)
