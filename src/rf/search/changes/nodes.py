"""A version's symbols as a tree, and which symbol of the other version each of them is."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rf.search.changes.edits import Line
from rf.search.changes.signatures import FUNCTIONS, NO_CODE
from rf.search.changes.text import Text
from rf.symbols.symbol import Symbol

FEW_NAMESAKES = 8  # of more, only an unchanged one can have moved


@dataclass(eq=False)
class Node:
    text: Text
    path: str
    symbol: Symbol  # for the root, one that stands for the whole file
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    twin: "Node | None" = None  # the same symbol in the other version
    shares_its_line: bool = False

    def descendants(self) -> Iterator["Node"]:
        """In file order."""
        pending = self.children[::-1]
        while pending:
            yield (node := pending.pop())
            pending += node.children[::-1]

    @cached_property
    def source(self) -> bytes:
        if self.shares_its_line and self.text.code:
            return self.text.code.text_of(self.symbol).rstrip(b",;")
        return b"\n".join(self.text.lines_of(self.symbol))

    @property
    def name_line(self) -> bytes:
        return b"".join(self.text.lines[self.symbol.name_line - 1 : self.symbol.name_line]).strip()

    @property
    def is_top_level(self) -> bool:
        return self.parent is not None and self.parent.parent is None

    def own_lines(self) -> list[Line]:
        """Without those of its children. A child that both versions have leaves a mark, so that a new order shows."""
        symbol, lines = self.symbol, self.text.lines
        if self.shares_its_line:
            return [Line(symbol.line, self.source)]
        keys: dict[int, Hashable] = {n: lines[n - 1] for n in range(symbol.line, min(symbol.end_line, len(lines)) + 1)}
        for child in self.children:
            if child.shares_its_line:
                continue
            for number in range(child.symbol.line, child.symbol.end_line + 1):
                if number != symbol.name_line:
                    keys.pop(number, None)
        for child in self.children:
            if child.twin and self.twin and child.twin.parent is self.twin:
                keys.setdefault(child.symbol.name_line, frozenset((child, child.twin)))
        return [Line(number, keys[number]) for number in sorted(keys)]


def tree_of(text: Text, path: str, symbols: list[Symbol]) -> Node:
    """An attribute that a method sets is one of that method's lines, and no symbol."""
    root = Node(text, path, Symbol("", "file", 1, len(text.lines), 0, "", 0, 0))
    on_line = Counter(symbol.name_line for symbol in symbols)
    around = [root]
    for symbol in symbols:
        while len(around) > 1 and not _holds(around[-1].symbol, symbol):
            around.pop()
        if symbol.kind != "field" or not any(each.symbol.kind in FUNCTIONS for each in around):
            is_alone = on_line[symbol.name_line] == 1 or symbol.line < symbol.end_line
            is_inside = around[-1].symbol.name_line == symbol.name_line
            node = Node(text, path, symbol, around[-1], shares_its_line=not is_alone and is_inside)
            around[-1].children.append(node)
            around.append(node)
    return root


def _holds(outer: Symbol, inner: Symbol) -> bool:
    """Symbols that share a line may be siblings."""
    if inner.line == outer.end_line == inner.end_line and outer.line == outer.end_line:
        return inner.name.startswith(outer.name + ".")
    return outer.line <= inner.line and inner.end_line <= outer.end_line


def pair(old: Node, new: Node) -> None:
    """Makes twins of the two, and of the symbols in them that have one name. Namesakes go by likeness, then order."""
    old.twin, new.twin = new, old
    before, after = list(old.descendants()), list(new.descendants())
    keys: tuple[Callable[[Node], Hashable], ...] = (
        lambda node: (_owner(node), node.source),
        lambda node: (_owner(node), node.symbol.signature),
        lambda node: node.symbol.signature,
        lambda node: node.symbol.rank,
        lambda node: node.symbol.kind in NO_CODE,
    )
    for key in keys:
        waiting: dict[Hashable, list[Node]] = {}
        for node in reversed(before):
            if not node.twin:
                waiting.setdefault((node.symbol.name, key(node)), []).append(node)
        for node in after:
            if not node.twin and (same := waiting.get((node.symbol.name, key(node)))):
                node.twin = same.pop()
                node.twin.twin = node


def _owner(node: Node) -> str:
    return node.parent.symbol.name if node.parent else ""


def may_move(root: Node) -> list[Node]:
    """The symbols of a file that its other version lacks, and that another file may have."""
    return [node for node in root.children if not node.twin and node.symbol.kind not in NO_CODE]


def pair_across_files(gone: list[Node], come: list[Node]) -> None:
    """A symbol has moved if the line with its name is the same, and so is at least half of the rest."""
    waiting: dict[tuple[str, bytes], list[Node]] = {}
    unchanged: dict[tuple[str, bytes], list[Node]] = {}
    for node in gone:
        waiting.setdefault((node.symbol.name, node.name_line), []).append(node)
        unchanged.setdefault((node.symbol.name, node.source), []).append(node)
    for node in come:
        if same := unchanged.get((node.symbol.name, node.source)):
            pair(same.pop(0), node)
    for node in come:
        namesakes = waiting.get((node.symbol.name, node.name_line), [])
        if not node.twin and len(namesakes) <= FEW_NAMESAKES:
            lines = node.source.split(b"\n")
            alike = {each: likeness(each.source.split(b"\n"), lines) for each in namesakes if not each.twin}
            if alike and alike[best := max(alike, key=alike.__getitem__)] > 0.5:
                pair(best, node)


def likeness(one: list[bytes], other: list[bytes]) -> float:
    """The share of the longer text's lines that both have, whatever their indentation."""
    first, second = (Counter(filter(None, map(bytes.strip, lines))) for lines in (one, other))
    return (first & second).total() / max(first.total(), second.total(), 1)
