"""The types that JSDoc comments give in JavaScript, parsed as TypeScript's."""

import re

from rf.symbols.resolvers.tree import File, Node, table

_BRACED = r"\{(?P<type>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_TAG = re.compile(rf"@(?P<tag>param|returns?|type|this|typedef)\s*{_BRACED}\s*\[?(?P<name>[\w$.]*)")
_IMPORT = re.compile(r"""@import\s[^@]*?from\s*['"][^'"]*['"]""")
_DECORATION = re.compile(r"(?<=\n)[ \t]*\*|^[?!]|^\.\.\.|=$|\.(?=<)")
_CARRIERS = frozenset(
    """variable_declarator lexical_declaration variable_declaration export_statement assignment_expression
    expression_statement pair public_field_definition""".split()
)
_OPENING = "type _="


def _parsed(comment: Node, found: re.Match[str]) -> Node | None:
    text = _DECORATION.sub(lambda each: " " * len(each[0]), found["type"])
    root = comment.file.parse(_OPENING + text, comment.start + found.start("type") - len(_OPENING), comment)
    alias = root.first
    return alias.field("value") if alias and not root.find("ERROR") else None


def _text(comment: Node) -> str:
    return comment.file.text[comment.start : comment.end]


@table
def tagged(node: Node, tag: str, name: str = "") -> Node | None:
    """The type that the comment before a declaration gives under a tag, such as "param" with a name."""
    if node.file.path.endswith(("ts", "tsx")) or b"/**" not in node.file.data:
        return None
    holder: Node | None = node
    while holder:
        comment = holder.previous
        if comment and comment.kind == "comment":
            for found in _TAG.finditer(_text(comment)):
                if found["tag"].removesuffix("s") == tag.removesuffix("s") and (not name or found["name"] == name):
                    return _parsed(comment, found)
            return None
        holder = holder.parent if holder.parent_kind in _CARRIERS and node.kind != "parenthesized_expression" else None
    return None


@table
def typedef(file: File, word: str) -> Node | None:
    """The type in `@typedef {type} word`, or the name that `@import` binds."""
    if file.path.endswith(("ts", "tsx")):
        return None
    for found in _TAG.finditer(file.text) if "@typedef" in file.text else ():
        if found["tag"] == "typedef" and found["name"] == word and found["type"].lower() != "object":
            comment = file.root.at(found.start())
            inner = _TAG.match(_text(comment), found.start() - comment.start)
            return _parsed(comment, inner) if inner else None
    for found in _IMPORT.finditer(file.text):
        if word in found[0]:
            text = _DECORATION.sub(lambda each: " " * len(each[0]), found[0][1:])
            if names := file.parse(text, found.start() + 1).find("identifier", word):
                return names[-1]
    return None
