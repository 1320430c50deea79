"""Kotlin."""

from collections.abc import Iterator

from rf.symbols.bases import after_colon
from rf.symbols.grammar import Grammar, Named, Node, child, keywords, receiver_of
from rf.symbols.language import BODY, LIKELY, LOOSE, METHOD, MINOR, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import MODIFIERS, SLASH_COMMENT, STRING, TITLE, braced_header, titled
from rf.symbols.slices import Layout

_TEST_WORDS = r"[fx]?(?:describe|context|it|test|should)|feature|scenario|[Gg]iven|When|[Tt]hen"


class Kotlin(Grammar):
    name = "kotlin"
    nodes = {
        "function": "function_declaration secondary_constructor",
        "class": "class_declaration object_declaration",
        "type": "type_alias",
        "constant": "enum_entry",
        "variable": "property_declaration",
        "field": "class_parameter companion_object",
    }
    anonymous = "lambda_literal anonymous_function anonymous_initializer getter setter"
    comments = "line_comment multiline_comment"
    decorators = "annotation"
    imports = "import_header"
    calls = "call_expression"
    test_words = _TEST_WORDS
    test_title = rf"\(\s*{TITLE}\s*\)\s*\{{"
    layout = Layout(
        texts=rf'{SLASH_COMMENT}|""".*?"""|{STRING}',
        container=braced_header("(?<!enum )(?:class|interface|object) "),
    )

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if node.kind() == "secondary_constructor":
            yield from (Named(word, kind, body=child(node, "statements")) for word in keywords(node, "constructor"))
            return
        if node.kind() == "class_parameter" and not child(node, "binding_pattern_kind"):
            return  # without `val` or `var` it is only a parameter
        if kind == "class" and keywords(node, "interface", "enum"):
            kind = "type"
        if name := child(child(node, "variable_declaration") or node, "simple_identifier", "type_identifier"):
            yield Named(name, kind, receiver_of(node))


LANGUAGE = Language(
    name="kotlin",
    extractor=parsed_by(Kotlin()),
    guesses=(
        (BODY, MODIFIERS + r"(?:class|interface|object|typealias) +§"),
        (METHOD, MODIFIERS + r"fun\b[^\n§(]*§`? *\("),
        (VARIABLE, r"(?:\w+ +)*va[lr] [^\n§=:]*§"),
        (LIKELY, r"[ \t]+(?:[\w@]+ +)+va[lr] +§"),
        (LOOSE, r"[ \t]+(?:va[lr] +§|§(?:\(.*\))?\s*[,;{}])|[^\n§]*\benum\b[^\n§]*§"),
        (MINOR, r"[^\n§]*\bva[lr] +§ *:"),
        titled(_TEST_WORDS),
    ),
    family="java",
    package=r"^package +(?P<package>[\w.]+)",
    bindings=(r"^import +(?P<module>(?:\w+\.)+)(?P<names>\w+(?: +as +\w+)?)",),
    bases=after_colon,
)
