"""Java."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, by_name_field, children
from rf.symbols.language import BODY, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import MODIFIERS, SLASH_COMMENT, STRING, TRIPLE_QUOTED, TYPED_MEMBERS, braced_header
from rf.symbols.slices import Layout


class Java(Grammar):
    name = "java"
    nodes = {
        "function": "method_declaration constructor_declaration compact_constructor_declaration"
        " annotation_type_element_declaration",
        "class": "class_declaration record_declaration",
        "type": "interface_declaration enum_declaration annotation_type_declaration",
        "constant": "constant_declaration enum_constant",
        "variable": "field_declaration",
    }
    comments = "line_comment block_comment"
    decorators = "annotation marker_annotation"
    imports = "import_declaration"
    layout = Layout(texts=rf"{SLASH_COMMENT}|{TRIPLE_QUOTED}|{STRING}", container=braced_header("(?:class|interface) "))

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        for named in [node] if node.field("name") else children(node, "variable_declarator"):
            yield from by_name_field(named, kind)


LANGUAGE = Language(
    name="java",
    extractor=parsed_by(Java()),
    extensions="java",
    guesses=((BODY, MODIFIERS + r"(?:non-sealed +)?(?:class|@?interface|enum|record) +§"), *TYPED_MEMBERS),
)
