"""Go."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, receiver_of
from rf.symbols.language import BODY, LIKELY, LOOSE, METHOD, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import SLASH_COMMENT, STRING
from rf.symbols.slices import Layout


class Go(Grammar):
    name = "go"
    nodes = {
        "function": "function_declaration method_declaration method_elem",
        "type": "type_spec type_alias",
        "constant": "const_spec",
        "variable": "var_spec",
    }
    anonymous = "func_literal"
    imports = "import_declaration"
    layout = Layout(texts=rf"{SLASH_COMMENT}|{STRING}|`[^`]*`")

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        for name in node.field_children("name"):
            if name.is_named() and name.text() != "_":
                yield Named(name, kind, receiver_of(node))


LANGUAGE = Language(
    name="go",
    extractor=parsed_by(Go()),
    extensions="go",
    guesses=(
        (BODY, r"(?:func|[ \t]*type) +§|\t§ +(?:struct|interface) *\{"),
        (METHOD, r"func *\([^()]*\) *§"),
        (VARIABLE, r"(?:var|const) +(?:\w+, *)*§"),
        (LIKELY, r"\t(?:\w+, *)*§(?:, *\w+)*(?: +[\w.*\[\]]+)? += "),
        (LOOSE + 1, r"\t§(?:\([^()]*\) +[\w(*\[<]|[ \t]*(?://|\r?\n))"),
        (LOOSE, r"\t§(?: +[\w*\[]|\()"),
    ),
    import_line=r'import\b|(?:[\w.]+ +)?"[\w./-]+"\s*$',
)
