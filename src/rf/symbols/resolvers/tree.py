"""A source file and its syntax trees, with the file's own byte offsets."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from ast_grep_py import SgNode

T = TypeVar("T")

# The parser counts characters. With one ASCII letter for every other byte, those are the file's own offsets.
_TO_ASCII = b" " + bytes(range(1, 128)) + b"x" * 128
_WIDE_SPACES = (b"\xef\xbb\xbf", b"\xc2\xa0")
_WIDE_CHARACTER = re.compile(rb"'[\xc2-\xf4][\x80-\xbf]{1,3}'")


class File:
    """`path` is absolute, with forward slashes. `data` is UTF-8. Nothing is parsed until it is asked for."""

    def __init__(self, path: str, data: bytes, grammar: str, prepare: Callable[[File, str], str]) -> None:
        self.path = path
        self.data = data
        self.grammar = grammar
        self.parsed_bytes = 0
        self.tables: dict[Any, Any] = {}
        self._prepare = prepare

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0] or "/"

    @cached_property
    def is_ascii(self) -> bool:
        return self.data.isascii()

    @cached_property
    def text(self) -> str:
        """What the parser reads: one character for each byte."""
        data = self.data
        if not self.is_ascii:
            for space in _WIDE_SPACES:
                data = data.replace(space, b" " * len(space))
            data = _WIDE_CHARACTER.sub(lambda found: b"'x'".ljust(len(found[0])), data)
        return self._prepare(self, data.translate(_TO_ASCII).decode())

    @cached_property
    def root(self) -> Node:
        return self.parse(self.text, 0)

    def parse(self, text: str, start: int, parent: Node | None = None) -> Node:
        """The root of a piece that stands at `start`: a slice, a macro's body, or code inside a string.

        With `parent`, a walk upwards goes on from the piece to that node, so its scopes still count.
        """
        from ast_grep_py import SgRoot  # the verbs must load without it, to say that it is missing

        self.parsed_bytes += len(text)
        return Node(SgRoot(text, self.grammar).root(), _Piece(self, start, parent))

    def release(self) -> None:
        """Frees its trees now. They refer back to it, so they would wait for the garbage collector."""
        self.tables.clear()
        self.__dict__.pop("root", None)

    def line_of(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def __repr__(self) -> str:
        return f"File({self.path})"


class _Piece:
    __slots__ = ("file", "parent", "start")

    def __init__(self, file: File, start: int, parent: Node | None) -> None:
        self.file = file
        self.start = start
        self.parent = parent


class Node:
    """Two are equal if they are the same node of the same parse."""

    __slots__ = ("_inner", "_piece", "kind")

    def __init__(self, inner: SgNode, piece: _Piece) -> None:
        self._inner = inner
        self._piece = piece
        self.kind: str = inner.kind()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._piece is other._piece and self._inner == other._inner

    def __hash__(self) -> int:
        return hash(self._inner)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text[:40]!r} at {self.file.path}:{self.line}>"

    @property
    def file(self) -> File:
        return self._piece.file

    @property
    def start(self) -> int:
        return self._piece.start + self._inner.range().start.index

    @property
    def end(self) -> int:
        return self._piece.start + self._inner.range().end.index

    @property
    def line(self) -> int:
        return self.file.line_of(self.start)

    @property
    def text(self) -> str:
        text = self._inner.text()
        if self.file.is_ascii or "xx" not in text:
            return text
        return self.file.data[self.start : self.end].decode(errors="replace")

    @property
    def parent(self) -> Node | None:
        parent = self._inner.parent()
        return self._piece.parent if parent is None else Node(parent, self._piece)

    @property
    def parent_kind(self) -> str:
        parent = self.parent
        return parent.kind if parent else ""

    @property
    def children(self) -> list[Node]:
        """The named ones, without comments."""
        nodes = [Node(child, self._piece) for child in self._inner.named_children()]
        return [node for node in nodes if not node.kind.endswith("comment")]

    @property
    def all_children(self) -> list[Node]:
        """With keywords, punctuation and comments."""
        return [Node(child, self._piece) for child in self._inner.children()]

    @property
    def first(self) -> Node | None:
        """The first of `children`."""
        return next(iter(self.children), None)

    @property
    def previous(self) -> Node | None:
        """The sibling before it, of any kind."""
        return self._wrap(self._inner.prev())

    @property
    def next(self) -> Node | None:
        return self._wrap(self._inner.next())

    def field(self, name: str) -> Node | None:
        return self._wrap(self._inner.field(name))

    def fields(self, name: str) -> list[Node]:
        return [Node(child, self._piece) for child in self._inner.field_children(name)]

    def field_text(self, name: str) -> str:
        child = self.field(name)
        return child.text if child else ""

    def child(self, *kinds: str) -> Node | None:
        """The first child of one of these kinds, which may be a keyword."""
        return next((child for child in self.all_children if child.kind in kinds), None)

    def is_field(self, name: str, *parent_kinds: str) -> bool:
        """Whether it is that field of its parent, and the parent is of one of these kinds."""
        parent = self.parent
        return parent is not None and parent.kind in parent_kinds and self in parent.fields(name)

    def holds(self, other: Node) -> bool:
        return self.start <= other.start < self.end

    def ancestors(self) -> Iterator[Node]:
        """From the parent outwards."""
        for inner in self._inner.ancestors():
            yield Node(inner, self._piece)
        if outer := self._piece.parent:
            yield outer
            yield from outer.ancestors()

    def around(self, kinds: Collection[str]) -> Node | None:
        """The nearest ancestor of one of these kinds."""
        return next((node for node in self.ancestors() if node.kind in kinds), None)

    def find(self, kinds: str, text: str | None = None) -> list[Node]:
        """It and its descendants of these kinds ("call, identifier"), in order. Far quicker than a walk in Python."""
        if text is None:
            found = self._inner.find_all(kind=kinds)
        else:
            as_parsed = text.encode().translate(_TO_ASCII).decode()
            found = self._inner.find_all(kind=kinds, regex=f"^{re.escape(as_parsed)}$")
        nodes = [Node(inner, self._piece) for inner in found]
        return nodes if text is None or self.file.is_ascii else [node for node in nodes if node.text == text]

    def at(self, offset: int) -> Node:
        """The smallest node within it that holds the offset."""
        inner, index = self._inner, offset - self._piece.start
        while child := _child_at(inner.children(), index):
            inner = child
        return Node(inner, self._piece)

    def _wrap(self, inner: SgNode | None) -> Node | None:
        return None if inner is None else Node(inner, self._piece)


def _child_at(children: list[SgNode], index: int) -> SgNode | None:
    low, high = 0, len(children)
    while low < high:
        middle = (low + high) // 2
        place = children[middle].range()
        if index < place.start.index:
            high = middle
        elif index >= place.end.index:
            low = middle + 1
        else:
            return children[middle]
    return None


def table(function: Callable[..., T]) -> Callable[..., T]:
    """Remembers, as long as the file stays parsed, a function whose first argument is a File or a Node of it.

    The result must depend on that file alone, and hold no node of another, which could then never be freed.
    """

    @wraps(function)
    def remembered(source: File | Node, *more: object) -> T:
        tables = (source if isinstance(source, File) else source.file).tables
        key = (function, source, *more)
        if key not in tables:
            tables[key] = function(source, *more)
        result: T = tables[key]
        return result

    return remembered


@table
def errors_in(root: Node) -> list[tuple[int, int]]:
    """The spans that the parser could make nothing of."""
    return [(node.start, node.end) for node in root.find("ERROR")]
