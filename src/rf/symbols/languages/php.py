"""PHP."""

import re
from collections.abc import Iterator
from functools import cached_property

from rf.symbols.bases import after_keywords, names_in
from rf.symbols.grammar import Grammar, Named, Node, by_name_field, child, first_child
from rf.symbols.language import BODY, LIKELY, MINOR, SIGNATURE, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import HEREDOC, MODIFIERS, SLASH_COMMENT, TITLE, braced_header, titled
from rf.symbols.slices import Frame, Layout, Slice, Slicer

_TEST_WORDS = "describe|it|test"
_OPENING_BYTES = len(b"<?php\n")


class _TagSlicer(Slicer):
    """Without its opening tag, a slice would be HTML. A file that has HTML in it isn't cut."""

    def around(self, offset: int) -> Slice:
        if self._has_html or offset < _OPENING_BYTES:
            return Slice.of(0, len(self.data))
        return self.within(Frame(_OPENING_BYTES, len(self.data), heads=[(0, _OPENING_BYTES)]), offset)

    @cached_property
    def _has_html(self) -> bool:
        return not self.data.startswith(b"<?php") or b"?>" in self.data


class Php(Grammar):
    name = "php"
    nodes = {
        "function": "function_definition method_declaration",
        "class": "class_declaration",
        "type": "interface_declaration trait_declaration enum_declaration",
        "constant": "const_element enum_case",
        "variable": "property_element",
        "attribute": "property_promotion_parameter",
        "module": "namespace_definition",
    }
    decorators = "attribute_list"
    imports = (
        "namespace_use_declaration require_expression require_once_expression include_expression"
        " include_once_expression"
    )
    calls = "function_call_expression"
    definers = r"\\?define\s*\("
    test_words = _TEST_WORDS
    test_title = rf"\(\s*{TITLE}\s*,"
    layout = Layout(
        texts=rf"""{SLASH_COMMENT}|#[^\n]*|{HEREDOC}|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'""",
        container=braced_header("(?:class|interface|trait) "),
    )
    slicer = _TagSlicer

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        name = node.field("name") or node
        if name.kind() not in ("variable_name", "const_element"):
            yield from by_name_field(node, kind)
        elif inner := child(name, "name"):
            yield Named(inner, kind)

    def read_call(self, node: Node) -> Iterator[Named]:
        name = child(first_child(node.field("arguments")), "string", "encapsed_string")
        if name and re.fullmatch(r".[\w\\]+.", name.text()):
            yield Named(name, "global")


def _bases(text: str) -> list[str]:
    """A trait's member wins over a parent's."""
    traits = re.findall(r"(?m)(?:^|\{)[ \t]*use +([\w\\, \t\r\n]+)[;{]", text)
    return names_in(",".join(traits)) + after_keywords(text)


LANGUAGE = Language(
    name="php",
    extractor=parsed_by(Php()),
    guesses=(
        (SIGNATURE, MODIFIERS + r"function +&?§[^{;]*;"),
        (BODY, r"(?:<\?php)?" + MODIFIERS + r"(?:class|interface|trait|enum|function) +&?§"),
        (VARIABLE, MODIFIERS + r"(?:const +(?:\w+ +)?§|case +§ *[=;])"),
        (LIKELY, r"[ \t]*(?:(?:public|protected|private|static|var) [^\n§(]*\$§|namespace [\w\\]*§)"),
        (VARIABLE, r"""[^\n§]*\bdefine\s*\(\s*["'][\w\\]*§["']"""),
        (MINOR, r"[^\n§]*\b(?:public|protected|private|readonly) [^\n§(,]*\$§"),
        titled(_TEST_WORDS),
    ),
    import_line=r"(?:use|require|include)(?:_once)?\b",
    comment_line=r"//|/\*|\*(?:\s|/|$)|#(?!\[)",
    package=r"^(?:<\?php\s+)?namespace +(?P<package>[\w\\]+) *;",
    bindings=(r"^use +(?:function +|const +)?(?P<module>(?:\w*\\)*)(?P<names>[^;]*);",),
    bases=_bases,
)
