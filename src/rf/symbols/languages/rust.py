"""Rust."""

import re
from collections.abc import Iterator

from rf.symbols.bases import after_colon
from rf.symbols.grammar import Grammar, Named, Node, Prepared, blank, by_name_field
from rf.symbols.language import BODY, LIKELY, LOOSE, MACRO, METHOD, MINOR, SIGNATURE, VARIABLE, Language, ends_with_name
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import MODIFIERS, SLASH_COMMENT, braced_header
from rf.symbols.slices import Layout
from rf.symbols.symbol import Symbol

_TEXTS = rf"""{SLASH_COMMENT}|r(?P<end>#+)".*?"(?P=end)|'\\?.'|"(?:[^"\\]++|\\.)*+\""""
_ATTRIBUTE = r"#!?\[(?:[^\[\]]++|\[[^\]]*\])*+\]"
_ITEM = r"(?:pub|fn|async fn|unsafe (?:fn|impl)|impl|struct|enum|trait|type|use|mod|const|static|\w+(?=! *[\w{]))\b"
_BEFORE_ITEM = rf"(?=\s*(?:(?://[^\n]*|{_ATTRIBUTE})\s*)*+{_ITEM})"
_ITEM_MACRO = rf"(?m)^([ \t]*)([\w:]{{4,}}! *\{{){_BEFORE_ITEM}"
_ITEM_MACRO_CALL = rf"(?m)^[ \t]*(?:\w+::)*(?:thread_local|lazy_static|bitflags|cfg_\w+)! *\({_BEFORE_ITEM}"
_CFG_IF = r"(?:\w+::)*\bcfg_if! *[{(]"
_CFG_BRANCH = rf"\s*(?:(?://[^\n]*|else)\s*)*(?:if\s*{_ATTRIBUTE}\s*)?\{{"
_FLAGS = r"\bstruct(?P<name> +\w+)(?P<bits> *: *\w+\s*)(?P<body>\{[^{}]*\})"  # in `bitflags!`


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
        "field": "field_declaration",
    }
    anonymous = "closure_expression"
    comments = "line_comment block_comment"
    decorators = "attribute_item"
    imports = "use_declaration extern_crate_declaration"
    layout = Layout(
        texts=_TEXTS,
        container=braced_header(r"(?:impl|trait|mod)\b|cfg_\w+!"),
    )

    def prepare(self, text: str) -> Prepared:
        """To the parser, the items in `cfg_net! { ... }` are only tokens. In an extern block they are items."""
        if "!" not in text:
            return Prepared(text)
        if "bitflags!" in text:
            text = re.sub(_FLAGS, _as_enum, text)
        for call in re.finditer(_CFG_IF, text):
            text = _without_branches(text, call)
        for call in re.finditer(_ITEM_MACRO_CALL, text):
            text = _unwrapped(text, call)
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


def _as_enum(flags: re.Match[str]) -> str:
    body = re.sub(r"\bconst\b", blank, flags["body"]).replace(";", ",")
    return "enum  " + flags["name"] + " " * len(flags["bits"]) + body


def _closer(text: str, start: int) -> int | None:
    """Of the bracket that is open at `start`."""
    depth = 1
    for token in re.compile(rf"{_TEXTS}|[(){{}}]", re.DOTALL).finditer(text, start):
        depth += {"(": 1, "{": 1, ")": -1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.start()
    return None


def _unwrapped(text: str, opening: re.Match[str]) -> str:
    """With an opening blanked, and its closing bracket made the end of a statement."""
    end = _closer(text, opening.end())
    if end is None:
        return text
    return text[: opening.start()] + blank(opening) + text[opening.end() : end] + ";" + text[end + 1 :]


def _without_branches(text: str, call: re.Match[str]) -> str:
    """Only the items of a `cfg_if!` are left, of all its branches."""
    text, at = _unwrapped(text, call), call.end()
    while (branch := re.compile(_CFG_BRANCH).match(text, at)) and (end := _closer(text, branch.end())):
        text, at = _unwrapped(text, branch), end + 1
    return text


def _answers_to(symbol: Symbol, name: str) -> bool:
    return ends_with_name(symbol, name.removesuffix("!") if symbol.kind == "macro" else name)


LANGUAGE = Language(
    name="rust",
    extractor=parsed_by(Rust()),
    guesses=(
        (SIGNATURE, MODIFIERS + r'(?:"\w+" +)?fn +§[^{;]*;(?! *\w+\])|[ \t]+type +§'),
        (METHOD, r"[ \t][^\n§/]*\bfn +§"),
        (BODY, r"(?:[^\n§/]* )?(?:fn|struct|enum|union|trait|type) +§"),
        (VARIABLE, MODIFIERS + r"(?:const|static) +(?:mut +|ref +)?§ *:"),
        (MACRO, r"[ \t]*macro_rules! *§"),
        (LIKELY, MODIFIERS + r"mod +§"),
        (LOOSE, r"[ \t]+§(?:,|\([^;\n]*\),| \{| =[^>]|\r?\n)|[^\n§]*\benum\b[^\n§]*§"),
        (LOOSE, r"[ \t]*[\w:]+! *[({] *(?:pub\S* +)?static +(?:ref +)?§|[ \t]+const +§ *="),
        (MINOR, r"(?:[^\n§]*\bstruct [^\n§]*[{,])?[ \t]*(?:pub(?:\([\w: ]+\))? +)?§ *:(?!:)"),
    ),
    import_line=r"(?:pub\S* +)?use\b|extern crate\b",
    bindings=(r"^[ \t]*(?:pub\S* +)?use +(?P<module>(?:\w*::)*)(?P<names>[^;]*);",),
    bases=after_colon,
    types_are_open=True,
    implements=(
        r"^[ \t]*(?:unsafe +)?impl(?:<[^{;]*?>)?\s+(?P<bases>[\w:]+)(?:<[^{;]*?>)?\s+for\s+(?:\w+::)*(?P<type>\w+)"
    ),
    answers_to=_answers_to,
)
