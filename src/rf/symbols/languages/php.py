"""PHP."""

from collections.abc import Iterator
from functools import cached_property

from rf.symbols.grammar import Grammar, Named, Node, by_name_field, child
from rf.symbols.language import BODY, LIKELY, SIGNATURE, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import HEREDOC, MODIFIERS, SLASH_COMMENT, braced_header
from rf.symbols.slices import Frame, Layout, Slice, Slicer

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
        "module": "namespace_definition",
    }
    decorators = "attribute_list"
    imports = (
        "namespace_use_declaration require_expression require_once_expression include_expression"
        " include_once_expression"
    )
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


LANGUAGE = Language(
    name="php",
    extractor=parsed_by(Php()),
    extensions="php phtml",
    guesses=(
        (SIGNATURE, MODIFIERS + r"function +&?§[^{;]*;"),
        (BODY, r"(?:<\?php)?" + MODIFIERS + r"(?:class|interface|trait|enum|function) +&?§"),
        (VARIABLE, MODIFIERS + r"(?:const +(?:\w+ +)?§|case +§ *[=;])"),
        (LIKELY, r"[ \t]*(?:(?:public|protected|private|static|var) [^\n§(]*\$§|namespace [\w\\]*§)"),
    ),
    import_line=r"(?:use|require|include)(?:_once)?\b",
    comment_line=r"//|/\*|\*(?:\s|/|$)|#(?!\[)",
)
