"""Haskell."""

from collections.abc import Callable, Iterator

from rf.symbols.grammar import Grammar, Named, Node, child, children
from rf.symbols.language import BODY, LIKELY, LOOSE, METHOD, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import up_to
from rf.symbols.slices import Uncut
from rf.symbols.structure import Definition

_EQUATIONS = ("function", "bind")


class Haskell(Grammar):
    name = "haskell"
    nodes = {
        "equation": "signature function bind",
        "type": "data_type newtype type_synonym type_family data_family class",
        "scope": "instance",
        "constant": "data_constructor newtype_constructor gadt_constructor",
        "field": "field",
        "pattern": "pattern_synonym",
        "module": "header",
    }
    comments = "comment haddock"
    imports = "import"
    slicer = Uncut  # blank lines may part a function's equations
    empty_functions_have_bodies = False

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind == "equation":
            yield from _function(node)
        elif kind == "field":
            yield from (Named(name, kind) for name in children(node, "field_name"))
        elif kind == "scope":
            types = child(node, "type_patterns")
            if name := (types and types.find(kind="name")) or node.field("name"):
                yield Named(name, kind)
        elif kind == "pattern":
            yield from (Named(name, "constant") for name in node.find_all(kind="constructor")[:1])
        elif kind == "module":
            yield from (Named(name, kind) for name in children(node, "module")[:1])
        elif name := node.field("name") or node.find(kind="constructor" if kind == "constant" else "name"):
            yield Named(name, kind)

    def is_scope(self, found: Definition) -> bool:
        return found.kind not in ("constant", "module")  # a field is its type's, whichever constructor has it

    def name_from(self, text: str) -> str:
        return text.strip("()`")


def _name(node: Node) -> Node | None:
    if node.kind() not in ("signature", *_EQUATIONS):
        return None
    infix = child(node, "infix") if node.kind() == "function" and child(node, "match") else None
    return node.field("name") or (infix and infix.field("operator"))


def _is_called(node: Node | None, name: Node) -> bool:
    other = node and _name(node)
    return other is not None and other.text().strip("()`") == name.text().strip("()`")


def _neighbour(node: Node, step: Callable[[Node], Node | None]) -> Node | None:
    found = step(node)
    while found and (not found.is_named() or found.kind() in ("comment", "haddock", "pragma")):
        found = step(found)
    return found


def _function(node: Node) -> Iterator[Named]:
    """One symbol for a signature and the equations below it."""
    name, parent = _name(node), node.parent()
    if name is None or _is_called(_neighbour(node, lambda each: each.prev()), name):
        return
    last = node
    while (following := _neighbour(last, lambda each: each.next())) and _is_called(following, name):
        last = following
    is_local_value = last.kind() == "bind" and parent is not None and parent.kind() == "local_binds"
    yield Named(name, "variable" if is_local_value else "function", last=last)


LANGUAGE = Language(
    name="haskell",
    extractor=parsed_by(Haskell()),
    guesses=(
        (BODY, r"\(?§'*\)?\s+::|(?:data|newtype|type|class|module|pattern) +(?:family +|[^\n§=]*=> *|[\w.]+\.)?§"),
        (METHOD, r"§|[ \t]+(?:where +|let +)?§'*\s+::"),
        (LIKELY, r"(?:data |newtype |[ \t]+[=|{,])(?:[^\n§]*[=|{,])? *§"),
        (LOOSE, r"[ \t]+(?:where +|let +|\w+, *)?§(?:[^\n]*(?: = | =\r?\n|::| \{)|[^\n]*\n\s+[|{]|,?[ \r]*\n)"),
    ),
    comment_line=r"--|\{-",
    trailing_comment=r"\s--\s",
    alias=r"(?:type +)?\w+ *= *(?P<old>[\w.]+)",  # any further word before the = is a parameter
    header=up_to(r"\s[=|](?:\s|$)"),
)
