"""Dart."""

from collections.abc import Iterator

from rf.symbols import bases
from rf.symbols.grammar import Grammar, Named, Node, child
from rf.symbols.language import BODY, LOOSE, METHOD, SIGNATURE, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import ARGUMENTS, MODIFIERS, SLASH_COMMENT, STRING, TRIPLE_QUOTED, TYPED_MEMBERS, braced_header
from rf.symbols.slices import Layout

_SIGNATURES = (
    "function_signature getter_signature setter_signature operator_signature constructor_signature"
    " constant_constructor_signature factory_constructor_signature redirecting_factory_constructor_signature"
)


class Dart(Grammar):
    name = "dart"
    nodes = {
        "function": _SIGNATURES,
        "class": "class_declaration",
        "type": "enum_declaration mixin_declaration extension_declaration extension_type_declaration type_alias",
        "constant": "enum_constant",
        "variable": "static_final_declaration initialized_identifier",
    }
    anonymous = "function_expression"
    decorators = "annotation"
    imports = "import_or_export part_directive"
    layout = Layout(
        texts=rf"{SLASH_COMMENT}|{TRIPLE_QUOTED}|'''.*?(?:'''|\Z)|{STRING}",
        container=braced_header("(?:class|mixin|extension) "),
    )

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind == "function":
            yield from _function(node)
        elif kind == "variable":
            declaration = node.ancestors()[1]
            if name := node.field("name"):
                is_field = declaration.kind() == "declaration" and not declaration.text().startswith("static")
                yield Named(name, "field" if is_field else kind, node=declaration)
        elif name := node.field("name") or child(node, "type_identifier", "identifier"):
            yield Named(child(name, "identifier") or name, kind)


def _function(signature: Node) -> Iterator[Named]:
    """The body is beside the signature, or beside the node that wraps it."""
    whole = next(each for each in signature.ancestors() if each.kind() != "method_signature")
    names = [each for each in signature.field_children("name") if each.is_named()]
    if name := names[-1] if names else signature.field("operator"):
        yield Named(name, "function", body=child(whole, "function_body"), node=whole)


LANGUAGE = Language(
    name="dart",
    extractor=parsed_by(Dart()),
    guesses=(
        (BODY, MODIFIERS + r"(?:class|mixin|enum|extension|extension type|typedef) +§|typedef [^\n§=]*§ *[(<]"),
        (METHOD, rf"[^\n§=]*\b(?:[gs]et +|operator *)§|[^\n§=(]*§(?:<[^\n(]*>)?{ARGUMENTS}\s*(?:\{{|=>|:|a?sync\b)"),
        (
            SIGNATURE,
            r"[ \t]*(?:const |factory )+(?:\w+\.)?§\(|[ \t]+(?:[A-Z]\w*\.)?§\([{\[]?\s*(?:required )?(?:this|super)\.",
        ),
        (LOOSE, r"[ \t]+(?:[A-Z]\w*\.§|§)\([{\[]?[ \r]*\n"),
        (VARIABLE, r"(?:const|final|var|late) [^\n§(]*§ *[=;,]"),
        *TYPED_MEMBERS,
        (LOOSE, r"[^\n§=]*[\w>?)] +§ *[=;(<]"),
    ),
    bases=lambda text: bases.after_words(text, "extends with implements on", "<> ()"),
    import_line=r"(?:import|export|part)\b",
)
