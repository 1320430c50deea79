"""Solidity."""

from collections.abc import Iterator

from rf.symbols import bases
from rf.symbols.grammar import Grammar, Named, Node, keywords
from rf.symbols.language import BODY, LIKELY, LOOSE, SIGNATURE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import MODIFIERS, SLASH_COMMENT, STRING, braced_header
from rf.symbols.slices import Layout


class Solidity(Grammar):
    name = "solidity"
    nodes = {
        "function": "function_definition modifier_definition constructor_definition fallback_receive_definition",
        "class": "contract_declaration library_declaration",
        "type": "interface_declaration struct_declaration enum_declaration user_defined_type_definition"
        " event_definition error_declaration",
        "constant": "constant_variable_declaration enum_value",
        "field": "state_variable_declaration struct_member",
    }
    imports = "import_directive"
    layout = Layout(texts=f"{SLASH_COMMENT}|{STRING}", container=braced_header("(?:contract|library|interface) "))

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if node.kind() == "enum_value":
            yield Named(node, kind)
        elif name := node.field("name"):
            yield Named(name, "constant" if keywords(node, "constant") else kind)
        else:
            yield from (Named(word, kind) for word in keywords(node, "constructor", "fallback", "receive"))


LANGUAGE = Language(
    name="solidity",
    extractor=parsed_by(Solidity()),
    bases=lambda text: bases.after_words(text, "is", "()")[::-1],  # the last one wins
    guesses=(
        (SIGNATURE, r"[ \t]*function +§[^{;]*;"),
        (BODY, MODIFIERS + r"(?:contract|library|interface|struct|enum|type|event|error|function|modifier) +§"),
        (LIKELY, r"[^\n§]*\b(?:constant|immutable|public|private|internal) +§\s*[=;]"),
        (LOOSE, r"[^\n§]*[\w\])] +§ *[=;]|[ \t]+§(?:,?[ \r]*[\n/]|\([^;]*\{)|[^\n§]*\benum\b[^\n§]*§"),
    ),
)
