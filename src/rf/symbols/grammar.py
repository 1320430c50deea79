"""How the syntax tree of a language is read. A language that ast-grep can parse subclasses `Grammar`."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from rf.symbols.slices import Layout, Slicer
from rf.symbols.structure import Conventions, Places

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    Node = SgNode
else:
    Node = Any  # ast-grep is imported only when something is parsed


class Named(NamedTuple):
    """What a node defines."""

    name: Node
    kind: str  # as in `Definition`, or `import`
    owners: tuple[Node, ...] = ()  # what the node itself qualifies the name with, like a Go receiver
    body: Node | None = None  # if not the node's own
    node: Node | None = None  # the definition's extent, if not the whole node


class Prepared(NamedTuple):
    text: str
    found: Places | None = None  # what was taken out of the text, so that the parser won't see it


class Grammar(Conventions):
    name: str  # ast-grep's
    # Kinds of node, as lists of words.
    nodes: Mapping[str, str]  # by the kind of symbol that they define
    anonymous = ""  # those without a name, whose variables are local
    comments = "comment"
    decorators = ""
    imports = ""

    layout = Layout()
    slicer = Slicer
    lone_import = ""  # a regex for a whole line that is an import and lies in no symbol
    errors_are_usual = False  # then an error in a slice says nothing against the cut

    def prepare(self, text: str) -> Prepared:
        """Rewrite what the parser would trip over. Every offset must stay where it is."""
        return Prepared(text)

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        """What one of `nodes` defines."""
        return by_name_field(node, kind)

    def is_import_line(self, data: bytes, start: int, end: int) -> bool:
        """For imports that have no node of their own."""
        return False

    @cached_property
    def meanings(self) -> dict[str, str]:
        """What each kind of node stands for."""
        rows = {
            **self.nodes,
            "anonymous": self.anonymous,
            "comment": self.comments,
            "decorator": self.decorators,
            "import": self.imports,
            "error": "ERROR",
        }
        return {kind: meaning for meaning, kinds in rows.items() for kind in kinds.split()}


def by_name_field(node: Node, kind: str) -> Iterator[Named]:
    if name := node.field("name"):
        yield Named(name, kind)


def children(node: Node | None, *kinds: str) -> list[Node]:
    return [child for child in node.named_children() if child.kind() in kinds] if node else []


def child(node: Node | None, *kinds: str) -> Node | None:
    return next(iter(children(node, *kinds)), None)


def first_child(node: Node | None) -> Node | None:
    return next(iter(node.named_children()), None) if node else None


def keywords(node: Node, *words: str) -> list[Node]:
    return [each for each in node.children() if each.kind() in words]


def receiver_of(node: Node) -> tuple[Node, ...]:
    """The type that a method outside any class says it belongs to."""
    receiver = node.field("receiver")
    return tuple(receiver.find_all(kind="type_identifier")[:1]) if receiver else ()
