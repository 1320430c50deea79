"""Swift."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, by_name_field, child, children, keywords
from rf.symbols.language import BODY, LIKELY, LOOSE, METHOD, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import MODIFIERS, SLASH_COMMENT, STRING, TRIPLE_QUOTED, braced_header
from rf.symbols.slices import Layout
from rf.symbols.structure import VALUES

_KINDS = {"extension": "scope", "struct": "type", "enum": "type"}  # the grammar calls them all classes


class Swift(Grammar):
    name = "swift"
    nodes = {
        "function": "function_declaration protocol_function_declaration init_declaration deinit_declaration"
        " subscript_declaration",
        "class": "class_declaration",
        "type": "protocol_declaration typealias_declaration associatedtype_declaration",
        "constant": "enum_entry",
        "variable": "property_declaration protocol_property_declaration",
    }
    anonymous = "lambda_literal computed_property willset_didset_block"
    comments = "comment multiline_comment"
    decorators = "attribute"
    imports = "import_declaration"
    layout = Layout(
        texts=rf"{SLASH_COMMENT}|{TRIPLE_QUOTED}|{STRING}",
        container=braced_header("(?:class|struct|extension|protocol|actor) (?!func |var )"),
    )

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if node.kind() in ("init_declaration", "deinit_declaration", "subscript_declaration"):
            for word in keywords(node, "init", "deinit", "subscript"):
                yield Named(word, kind, body=child(node, "computed_property"))
        elif kind in VALUES:
            for pattern in node.field_children("name"):
                for name in children(pattern, "simple_identifier") or [pattern]:
                    if name.kind() == "simple_identifier":
                        yield Named(name, kind)
        else:
            if kind == "class" and (keyword := node.field("declaration_kind")):
                kind = _KINDS.get(keyword.text(), kind)
            yield from by_name_field(node, kind)


LANGUAGE = Language(
    name="swift",
    extractor=parsed_by(Swift()),
    extensions="swift",
    guesses=(
        (BODY, MODIFIERS + r"(?:class|struct|enum|protocol|actor|typealias|associatedtype) +§"),
        (METHOD, MODIFIERS + r"func +§"),
        (VARIABLE, r"(?:\w+ +)*(?:let|var) +§"),
        (LIKELY, r"[ \t]+(?:(?!guard|if|while|case)[\w@()]+ +)+(?:let|var) +§"),
        (LOOSE, MODIFIERS + r"(?:(?:let|var) +§|case +(?:\w+, *)*§|§\??\([^;]*\)[\w ]*\{)"),
    ),
)
