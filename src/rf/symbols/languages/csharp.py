"""C#."""

from collections.abc import Iterator

from rf.symbols.bases import after_colon
from rf.symbols.grammar import Grammar, Named, Node, by_name_field, child, children, keywords
from rf.symbols.language import BODY, LIKELY, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import MODIFIERS, SLASH_COMMENT, STRING, TYPED_MEMBERS, braced_header, up_to
from rf.symbols.slices import Layout


class CSharp(Grammar):
    name = "csharp"
    nodes = {
        "function": "method_declaration constructor_declaration destructor_declaration local_function_statement"
        " operator_declaration indexer_declaration",
        "class": "class_declaration record_declaration",
        "type": "struct_declaration interface_declaration enum_declaration delegate_declaration",
        "constant": "enum_member_declaration",
        "variable": "field_declaration event_field_declaration event_declaration property_declaration",
        "module": "namespace_declaration file_scoped_namespace_declaration",
        "field": "record_declaration>parameter_list",
    }
    decorators = "attribute_list"
    imports = "using_directive"
    decorated_kinds = ("method", "class")  # attributes are their routes
    layout = Layout(
        texts=rf'{SLASH_COMMENT}|""".*?"""|@\$?"(?:[^"]++|"")*+"|{STRING}',
        container=braced_header("(?:namespace|class|interface|struct) "),
    )

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind == "field":
            for parameter in children(node, "parameter"):
                yield from (named._replace(node=parameter) for named in by_name_field(parameter, kind))
        elif name := node.field("name") or node.field("operator"):
            yield Named(name, kind)
        elif node.kind() == "indexer_declaration":
            yield from (Named(this, kind) for this in keywords(node, "this"))
        else:
            for declarator in children(child(node, "variable_declaration"), "variable_declarator"):
                yield from by_name_field(declarator, kind)


LANGUAGE = Language(
    name="csharp",
    extractor=parsed_by(CSharp()),
    guesses=(
        (BODY, MODIFIERS + r"(?:class|interface|enum|record|struct) +§"),
        (LIKELY, r"[ \t]*namespace [\w.]*§"),
        *TYPED_MEMBERS,
    ),
    import_line=r"(?:global +)?using [\w. =]+;",
    package=r"^namespace +(?P<package>[\w.]+) *;",
    bindings=(r"^(?:global +)?using +(?P<new>\w+) *= *(?P<module>(?:\w+\.)*)(?P<old>\w+)",),
    bases=after_colon,
    types_are_open=True,
    header=up_to("=>"),
)
