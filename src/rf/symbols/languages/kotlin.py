"""Kotlin."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, child, keywords, receiver_of
from rf.symbols.language import BODY, LIKELY, LOOSE, METHOD, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import MODIFIERS, SLASH_COMMENT, STRING, braced_header
from rf.symbols.slices import Layout


class Kotlin(Grammar):
    name = "kotlin"
    nodes = {
        "function": "function_declaration secondary_constructor",
        "class": "class_declaration object_declaration",
        "type": "type_alias",
        "constant": "enum_entry",
        "variable": "property_declaration",
    }
    anonymous = "lambda_literal anonymous_function anonymous_initializer getter setter"
    comments = "line_comment multiline_comment"
    decorators = "annotation"
    imports = "import_header"
    layout = Layout(
        texts=rf'{SLASH_COMMENT}|""".*?"""|{STRING}',
        container=braced_header("(?<!enum )(?:class|interface|object) "),
    )

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if node.kind() == "secondary_constructor":
            yield from (Named(word, kind, body=child(node, "statements")) for word in keywords(node, "constructor"))
            return
        if kind == "class" and keywords(node, "interface", "enum"):
            kind = "type"
        if name := child(child(node, "variable_declaration") or node, "simple_identifier", "type_identifier"):
            yield Named(name, kind, receiver_of(node))


LANGUAGE = Language(
    name="kotlin",
    extractor=parsed_by(Kotlin()),
    extensions="kt kts",
    guesses=(
        (BODY, MODIFIERS + r"(?:class|interface|object|typealias) +§"),
        (METHOD, MODIFIERS + r"fun\b[^\n§(]*§`? *\("),
        (VARIABLE, r"(?:\w+ +)*va[lr] [^\n§=:]*§"),
        (LIKELY, r"[ \t]+(?:[\w@]+ +)+va[lr] +§"),
        (LOOSE, r"[ \t]+(?:va[lr] +§|§(?:\(.*\))?\s*[,;{}])|[^\n§]*\benum\b[^\n§]*§"),
    ),
)
