"""The extractor of JSON and YAML, whose symbols are keys. A label costs only the keys on the way to its match."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial

from rf.core.limits import MIB, TEXT_CHARS
from rf.symbols.grammar import Grammar, Node
from rf.symbols.language import Extractor, Reading
from rf.symbols.parser import has_crowded_line
from rf.symbols.slices import Slice
from rf.symbols.source import Source
from rf.symbols.structure import Entry, Lines, Structure, trimmed
from rf.symbols.symbol import SLICE_COST, Meter, Rank, Span, Symbol

PARSED_BYTES = 2 * MIB
DEEPEST = 24  # keys in a path


class Keys(Grammar):
    pairs: str  # the kinds of node that have a key and a value
    anchor = ""  # the one that gives a value a name

    def obstacle(self, text: str) -> str | None:
        """Why the parser must not be given this text."""
        return None


def keys_of(grammar: Keys) -> Extractor:
    return partial(_Document, grammar)


def _span(node: Node) -> Span:
    place = node.range()
    return place.start.index, place.end.index


class _Document(Reading):
    def __init__(self, grammar: Keys, data: bytes, meter: Meter) -> None:
        self.grammar = grammar
        self.data = data
        self.meter = meter
        self._pairs = grammar.pairs.split()
        self._lines = Lines(data)
        self._children: dict[tuple[Span, str], list[Node]] = {}
        self._entries: dict[Span, Entry | None] = {}  # finding an outer key's last line takes a scan of all it holds

    def around(self, offset: int) -> Structure | None:
        if self._root is None:
            return None
        path: list[Entry] = []
        for node in self._down_to(self._root, offset):
            if node.kind() == "comment":
                return Structure(path, [_span(node)], [])
            if node.kind() == "ERROR" or len(path) == DEEPEST:
                break  # below an error, a path may have lost keys
            if node.kind() in self._pairs and (entry := self._entry(node, path)):
                path.append(entry)
            elif node.kind() == self.grammar.anchor:
                return Structure(path + self._anchored(node, path), [], [])
        return Structure(path, [], [])

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        path: list[Entry] = []
        sound_from = 0
        kinds = ", ".join(f"{self.grammar.pairs} {self.grammar.anchor} ERROR".split())
        for node in self._root.find_all(kind=kinds) if self._root else []:
            start, end = _span(node)
            while path and path[-1].span[1] <= start:
                path.pop()
            if node.kind() == "ERROR":
                sound_from = max(sound_from, end)
            elif node.kind() == self.grammar.anchor:
                entries += self._anchored(node, path)
            elif start >= sound_from and len(path) < DEEPEST and (entry := self._entry(node, path)):
                path.append(entry)
                entries.append(entry)
        return entries

    @cached_property
    def _root(self) -> Node | None:
        from ast_grep_py import SgRoot

        if len(self.data) > PARSED_BYTES:
            self.meter.skipped = "too large"
        elif self.meter.has_budget() and self.meter.spend(len(self.data) + SLICE_COST):
            text = Source(self.data, self.grammar, Slice.of(0, len(self.data))).text
            self.meter.skipped = "minified" if has_crowded_line(text) else self.grammar.obstacle(text)
            if not self.meter.skipped:
                return SgRoot(text, self.grammar.name).root()
        return None

    def _down_to(self, node: Node, offset: int) -> Iterator[Node]:
        while True:
            yield node
            key = _span(node), node.kind()
            if key not in self._children:
                self._children[key] = node.named_children()
            children = self._children[key]
            index = bisect_right(children, offset, key=lambda each: _span(each)[0]) - 1
            if index < 0 or _span(children[index])[1] <= offset:
                return
            node = children[index]

    def _entry(self, pair: Node, path: list[Entry]) -> Entry | None:
        span = _span(pair)
        if span not in self._entries:
            self._entries[span] = self._new_entry(pair, path)
        return self._entries[span]

    def _new_entry(self, pair: Node, path: list[Entry]) -> Entry | None:
        key = pair.field("key")
        if key is None:
            return None
        name = _span(key)
        written = " ".join(self.data[name[0] : name[1]][:TEXT_CHARS].decode(errors="replace").split())
        own = written.strip("\"'")
        if not own:
            return None
        full = f"{path[-1].symbol.name}.{own}" if path else own
        return self._named(full, written, name, _span(pair)[1], tuple(each.symbol.line for each in path))

    def _anchored(self, anchor: Node, path: list[Entry]) -> list[Entry]:
        """What `*name` refers to, unless its key has that very name."""
        name = _span(anchor)
        written = self.data[name[0] : name[1]][:TEXT_CHARS].decode(errors="replace")
        if path and f".{path[-1].symbol.name}".endswith(f".{written[1:]}"):
            return []
        return [self._named(written[1:], written, name, _span(anchor.parent() or anchor)[1])]

    def _named(self, full: str, written: str, name: Span, end: int, outer_lines: tuple[int, ...] = ()) -> Entry:
        start, end = name[0], max(self._without_comments(name[0], end), name[1])
        line = self._lines.at(start)
        symbol = Symbol(
            name=full,
            kind="key",
            line=line,
            end_line=line + self.data.count(b"\n", start, end),
            name_line=line,
            signature=written,  # never its value, which may be long or secret
            signature_end_line=line,
            rank=int(Rank.KEY),
            outer_lines=outer_lines,
        )
        return Entry(symbol, (start, end), name)

    def _without_comments(self, start: int, end: int) -> int:
        """YAML's grammar gives a block the comments that stand above the next key."""
        end = trimmed(self.data, start, end)
        while (line := self.data.rfind(b"\n", start, end)) >= 0 and self.data[line:end].lstrip().startswith(b"#"):
            end = trimmed(self.data, start, line)
        return end
