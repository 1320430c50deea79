"""A parsed pattern, with every inline flag settled on the node that it affects."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from rf.core.limits import MIB, PATTERN_BYTES

STRONG_NEEDLE = 3  # bytes; anything shorter is on most lines
TOO_BIG = f"it is too big (over {PATTERN_BYTES // MIB} MiB compiled)"


class PatternError(Exception):
    """The pattern can't be compiled. The message says why."""


class Range(NamedTuple):
    low: int
    high: int


class Named(NamedTuple):
    """`w`, `d`, `s`, or `p` with a Unicode property."""

    kind: str
    property: str = ""


class Combined(NamedTuple):
    """Sets joined by `|`, `&&`, `--` or `~~`, or one set negated by `^`."""

    operator: str
    members: tuple["CharSet", ...]


CharSet: TypeAlias = Range | Named | Combined


class Text(NamedTuple):
    text: str
    fold: bool = False
    unicode: bool = True


class OneOf(NamedTuple):
    """One character of a set, or one byte of it where `unicode` is off."""

    members: CharSet
    fold: bool = False
    unicode: bool = True


class Look(NamedTuple):
    """An assertion, in the spelling of Rust's regex crate."""

    kind: str
    unicode: bool = True
    crlf: bool = False


class Repeat(NamedTuple):
    node: "Node"
    least: int
    most: int | None
    greedy: bool = True


class Sequence(NamedTuple):
    nodes: tuple["Node", ...]


class Group(Sequence):
    """A capturing group, which only the tree for --replace has."""


class Choice(NamedTuple):
    nodes: tuple["Node", ...]


Node: TypeAlias = Text | OneOf | Look | Repeat | Sequence | Choice

ANCHORS = ("^", "$", r"\A", r"\z")
LF = Range(10, 10)
CR = Range(13, 13)
EMPTY = Sequence(())


def negated(*members: CharSet) -> Combined:
    return Combined("^", (Combined("|", members),))


REST_OF_LINE = (Repeat(OneOf(negated(LF), unicode=False), 0, None), Text("\n"))


def any_of(strings: frozenset[str], fold: bool) -> Node:
    return Choice(tuple(Text(string, fold) for string in sorted(strings)))


def leaves(node: Node) -> Iterator[Text | OneOf | Look]:
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Repeat):
            pending.append(node.node)
        elif isinstance(node, Sequence | Choice):
            pending.extend(node.nodes)
        else:
            yield node


def holds_lf(members: CharSet) -> bool:
    if isinstance(members, Range):
        return members.low <= 10 <= members.high
    if isinstance(members, Named):
        return members.kind == "s" or members.property.lower() in ("any", "ascii", "c", "cc", "space", "white_space")
    first, *rest = [holds_lf(member) for member in members.members] or [False]
    match members.operator:
        case "^":
            return not first
        case "&&":
            return first and rest[0]
        case "--":
            return first and not rest[0]
        case "~~":
            return first != rest[0]
    return first or any(rest)


def may_pass_ascii(members: CharSet) -> bool:
    """Whether the set may hold a character beyond ASCII."""
    if isinstance(members, Range):
        return members.high > 0x7F
    return isinstance(members, Named) or members.operator == "^" or any(map(may_pass_ascii, members.members))


def can_match_lf(part: Text | OneOf | Look) -> bool:
    return "\n" in part.text if isinstance(part, Text) else isinstance(part, OneOf) and holds_lf(part.members)


def longest(node: Node) -> float:
    """An upper bound on the bytes of a match."""
    if isinstance(node, Text):
        return 4 * len(node.text)
    if isinstance(node, Repeat):
        return float("inf") if node.most is None else node.most and node.most * longest(node.node)
    if isinstance(node, Sequence):
        return sum(map(longest, node.nodes))
    if isinstance(node, Choice):
        return max(map(longest, node.nodes), default=0)
    return 4


def can_be_empty(node: Node) -> bool:
    if isinstance(node, Repeat):
        return not node.least or can_be_empty(node.node)
    if isinstance(node, Sequence | Choice):
        return (all if isinstance(node, Sequence) else any)(map(can_be_empty, node.nodes))
    return isinstance(node, Look)


def without_looks(node: Node, keep: tuple[str, ...] = ()) -> Node:
    """A pattern that matches at least as much, with no assertions but those kept."""
    if isinstance(node, Look):
        return node if node.kind in keep else EMPTY
    if isinstance(node, Repeat):
        return node._replace(node=without_looks(node.node, keep))
    if isinstance(node, Sequence | Choice):
        return type(node)(tuple(without_looks(each, keep) for each in node.nodes))
    return node


def needles(node: Node) -> frozenset[str]:
    """Strings of which every match holds one, letter case aside. Empty if none can be named."""
    if isinstance(node, Text):
        return frozenset([node.text])
    if isinstance(node, Repeat) and node.least:
        return needles(node.node)
    if isinstance(node, Sequence):
        return max(map(needles, node.nodes), key=strength, default=frozenset())
    if isinstance(node, Choice):
        each = [needles(branch) for branch in node.nodes]
        return frozenset().union(*each) if all(each) else frozenset()
    return frozenset()


def strength(strings: frozenset[str]) -> int:
    """The bytes of the shortest, with one more for a letter that isn't ASCII, as most files have none."""
    return min((len(string.encode()) + (not string.isascii()) for string in strings), default=0)
