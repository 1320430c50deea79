"""Elixir."""

from collections.abc import Iterator

from rf.symbols.grammar import Grammar, Named, Node, child, children, first_child
from rf.symbols.language import BODY, LOOSE, SIGNATURE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import STRING, TRAILING_HASH, up_to
from rf.symbols.slices import Layout
from rf.symbols.structure import Definition

_KINDS = {
    "defmodule": "module",
    "defprotocol": "module",
    "defimpl": "module",
    "def": "function",
    "defp": "function",
    "defdelegate": "function",
    "defguard": "function",
    "defguardp": "function",
    "defn": "function",
    "defnp": "function",
    "defmacro": "function",
    "defmacrop": "function",
    "defrecord": "type",
    "defrecordp": "type",
    "test": "test",
    "describe": "test",
}
_ATTRIBUTES = {"type": "type", "typep": "type", "opaque": "type", "callback": "function", "macrocallback": "function"}
_ANNOTATIONS = ("doc", "typedoc", "spec", "impl", "deprecated", "tag")
_SETTINGS = "moduledoc behaviour derive enforce_keys compile dialyzer before_compile moduletag optional_callbacks"
_IMPORTS = ("alias", "import", "require", "use")


class Elixir(Grammar):
    """Everything is a call here, `def` too."""

    name = "elixir"
    nodes = {"call": "call"}
    layout = Layout(
        texts=rf"\?.|#[^\n]*|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|{STRING}",
        container=r"defmodule [\w.]+ do[ \t\r]*\n",
    )
    modules_are_types = True
    empty_functions_have_bodies = False

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        target, first = node.field("target"), first_child(child(node, "arguments"))
        if target is None or first is None:
            return
        word, parent = target.text().removeprefix("Record."), node.parent()
        if parent and parent.kind() == "unary_operator" and parent.text().startswith("@"):
            yield from _attribute(parent, target, first)
        elif word in _IMPORTS:
            yield Named(target, "import")
        elif word in ("defstruct", "defexception"):
            yield from _fields(first)
        elif word in _KINDS and (name := _name_in(first, _KINDS[word])):
            yield Named(name, _KINDS[word], body=child(node, "do_block"))

    def is_stub(self, data: bytes, found: Definition, decorators: bytes) -> bool:
        return data.startswith(b"@", found.span[0])

    def name_from(self, text: str) -> str:
        return text.strip(':" \r\n')


def _name_in(head: Node | None, kind: str) -> Node | None:
    """`total` of `total(cart) when ...` and of `total(cart) :: integer`."""
    while head and head.kind() == "binary_operator":
        operator = head.field("operator")
        if operator and operator.text() not in ("when", "::"):
            return operator
        head = head.field("left")
    if head and head.kind() == "call":
        head = head.field("target")
    kinds = ("string",) if kind == "test" else ("identifier", "alias", "atom", "dot")
    return head if head and head.kind() in kinds and head.text() != "unquote" else None


def _attribute(whole: Node, target: Node, value: Node) -> Iterator[Named]:
    word = target.text()
    if word in _ATTRIBUTES:
        if name := _name_in(value, _ATTRIBUTES[word]):
            yield Named(name, _ATTRIBUTES[word], node=whole)
    elif word in _ANNOTATIONS:
        yield Named(target, "decorator", node=whole)
    elif word not in _SETTINGS.split():
        yield Named(target, "constant", node=whole)


def _fields(listed: Node) -> Iterator[Named]:
    for atom in children(listed, "atom"):
        yield Named(atom, "field", node=atom)
    for pair in children(child(listed, "keywords") or listed, "pair"):
        if key := pair.field("key"):
            yield Named(key, "field", node=pair)


LANGUAGE = Language(
    name="elixir",
    extractor=parsed_by(Elixir()),
    guesses=(
        (BODY, r"[ \t]*(?:Record\.)?def(?!struct)\w*[ (]+:?(?:[\w.]+\.)?§"),
        (SIGNATURE, r"[ \t]*@(?:(?:typep?|opaque|\w*callback) +§|§ +\S)"),
        (LOOSE, r"[ \t]*(?:def(?:struct|exception)\b[^\n§]*§|§: |:§\b|(?:test|describe) \"§)"),
    ),
    import_line=rf"(?:{'|'.join(_IMPORTS)})\s",
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    header=up_to(r",\s*do:"),
)
