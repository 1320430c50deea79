"""Rust."""

import re
from collections.abc import Iterator

from rf.symbols.grammar import (
    Grammar,
    Named,
    Node,
    Prepared,
    by_name_field,
)
from rf.symbols.language import BODY, LIKELY, LOOSE, MACRO, METHOD, SIGNATURE, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import (
    MODIFIERS,
    SLASH_COMMENT,
    braced_header,
)
from rf.symbols.slices import Layout

_ITEM_MACRO = (
    r"(?m)^([ \t]*)([\w:]{4,}! *\{)(?=\s*(?:(?://[^\n]*|#!?\[[^\]]*\])\s*)*+"
    r"(?:pub|fn|async fn|unsafe (?:fn|impl)|impl|struct|enum|trait|type|use|mod|const|static|\w+(?=! *[\w{]))\b)"
)


class Rust(Grammar):
    name = "rust"
    nodes = {
        "function": "function_item function_signature_item",
        "type": "struct_item enum_item union_item trait_item type_item associated_type",
        "constant": "const_item enum_variant",
        "variable": "static_item",
        "macro": "macro_definition",
        "module": "mod_item",
        "scope": "impl_item",
    }
    anonymous = "closure_expression"
    comments = "line_comment block_comment"
    decorators = "attribute_item"
    imports = "use_declaration extern_crate_declaration"
    layout = Layout(
        texts=rf"""{SLASH_COMMENT}|r(?P<end>#+)".*?"(?P=end)|'\\?.'|"(?:[^"\\]++|\\.)*+\"""",
        container=braced_header(r"(?:impl|trait|mod)\b|cfg_\w+!"),
    )

    def prepare(self, text: str) -> Prepared:
        """To the parser, the items in `cfg_net! { ... }` are only tokens. In an extern block they are items."""
        return Prepared(re.sub(_ITEM_MACRO, lambda found: found[1] + "extern{".ljust(len(found[2])), text))

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind != "scope":
            yield from by_name_field(node, kind)
        elif name := _type_name(node.field("type")):
            yield Named(name, kind)


def _type_name(node: Node | None) -> Node | None:
    """`B` in `&a::B<T>`."""
    while node and (inner := node.field("type") or node.field("name")):
        node = inner
    return node


LANGUAGE = Language(
    name="rust",
    extractor=parsed_by(Rust()),
    extensions="rs",
    guesses=(
        (SIGNATURE, MODIFIERS + r'(?:"\w+" +)?fn +§[^{;]*;(?! *\w+\])|[ \t]+type +§'),
        (METHOD, r"[ \t][^\n§/]*\bfn +§"),
        (BODY, r"(?:[^\n§/]* )?(?:fn|struct|enum|union|trait|type) +§"),
        (VARIABLE, MODIFIERS + r"(?:const|static) +(?:mut +|ref +)?§ *:"),
        (MACRO, r"[ \t]*macro_rules! *§"),
        (LIKELY, MODIFIERS + r"mod +§"),
        (LOOSE, r"[ \t]+§(?:,|\([^;\n]*\),| \{| =[^>]|\r?\n)|[^\n§]*\benum\b[^\n§]*§"),
    ),
    import_line=r"(?:pub\S* +)?use\b|extern crate\b",
)
