"""Java."""

from collections.abc import Iterator

from rf.symbols.bases import after_keywords
from rf.symbols.grammar import Grammar, Named, Node, by_name_field, child, children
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
        "field": "record_declaration>formal_parameters",
    }
    comments = "line_comment block_comment"
    decorators = "annotation marker_annotation"
    imports = "import_declaration"
    decorated_kinds = ("method", "class")  # annotations are their routes
    layout = Layout(texts=rf"{SLASH_COMMENT}|{TRIPLE_QUOTED}|{STRING}", container=braced_header("(?:class|interface) "))

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind == "field":
            for component in children(node, "formal_parameter", "spread_parameter"):
                for named in by_name_field(child(component, "variable_declarator") or component, kind):
                    yield named._replace(node=component)
        else:
            for declarator in [node] if node.field("name") else children(node, "variable_declarator"):
                yield from by_name_field(declarator, kind)


LANGUAGE = Language(
    name="java",
    extractor=parsed_by(Java()),
    guesses=((BODY, MODIFIERS + r"(?:non-sealed +)?(?:class|@?interface|enum|record) +§"), *TYPED_MEMBERS),
    family="java",
    package=r"^package +(?P<package>[\w.]+)",
    bindings=(r"^import +(?:static +)?(?P<module>(?:\w+\.)+)(?P<names>\w+)",),
    bases=after_keywords,
)
