"""To the parser, a macro's arguments and rules are only tokens. Mostly they are code, and are parsed again as such."""

import re

from rf.symbols.resolvers.tree import Node, errors_in, table

_HOLDERS = ("macro_invocation", "macro_rule")
_REPETITION = re.compile(r"\$\(((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+)\)[,;]?[*+?]")


def code_at(root: Node, offset: int) -> Node:
    """The smallest node at the offset, through any number of macros."""
    node = root.at(offset)
    while node.parent_kind in ("token_tree", "token_repetition") and node.text.isidentifier():
        tokens = next((each for each in node.ancestors() if each.parent_kind in _HOLDERS), None)
        if tokens is None or tokens.kind != "token_tree":
            break
        inner: Node = code_in(tokens).at(offset)
        if inner == node or inner.start != node.start:
            break
        node = inner
    return node


@table
def code_in(tokens: Node) -> Node:
    """As the arguments of a call, as a block, or as the arms of a match: whichever has the fewest errors."""
    text = tokens.file.text[tokens.start + 1 : tokens.end - 1]
    if "$" in text:
        text = _REPETITION.sub(lambda found: f"  {found[1]}".ljust(len(found[0])), text)
        text = text.replace("$crate", " crate").replace("$", "_")
    forms = [("(", ");"), ("{", "}"), ("[", "];"), ("match x {", "}")]
    if tokens.text[0] == "{":
        forms[:2] = reversed(forms[:2])
    pieces = []
    for before, after in forms:
        piece = tokens.file.parse(before + text + after, tokens.start + 1 - len(before), tokens.parent)
        if not errors_in(piece):
            return piece
        pieces.append(piece)
    return min(pieces, key=lambda piece: sum(end - start for start, end in errors_in(piece)))


def calls_within(body: Node, call_kinds: str) -> list[Node]:
    """Its calls, also those in the arguments of macros."""
    calls = body.find(call_kinds)
    for call in [each for each in calls if each.kind == "macro_invocation"]:
        if tokens := call.child("token_tree"):
            calls += calls_within(code_in(tokens), call_kinds)
    return calls


def arguments_in(invocation: Node) -> list[Node]:
    tokens = invocation.child("token_tree")
    statement = code_in(tokens).first if tokens else None
    return statement.first.children if statement and statement.first else []
