"""Runs a tree on rurex, the binding of the regex crate that ripgrep itself uses."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import rurex

from rf.match.regex import Regex
from rf.match.regex.tree import (
    REST_OF_LINE,
    TOO_BIG,
    CharSet,
    Choice,
    Group,
    Look,
    Named,
    Node,
    OneOf,
    PatternError,
    Range,
    Repeat,
    Sequence,
    Text,
)

NAME = "rurex"
LONG_COUNT = 16  # from about here, a counted Unicode class overflows the engine's cache, and runs 40 times slower


class _WithAsciiTwin:
    """Runs the pattern with its classes cut down to ASCII wherever the text is ASCII."""

    def __init__(self, tree: Node) -> None:
        self.regexes = [_compiled(rurex.compile, _spell(tree, ascii_only).encode()) for ascii_only in (False, True)]
        self.last = b"", self.regexes[1]

    def _for(self, data: bytes) -> Any:
        if data is not self.last[0]:
            self.last = data, self.regexes[data.isascii()]
        return self.last[1]

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda data, *bounds: getattr(self._for(data), method)(data, *bounds)


def _counted_classes(node: Node) -> int:
    if isinstance(node, Repeat):
        return max(1, node.most or node.least) * _counted_classes(node.node)
    if isinstance(node, Sequence | Choice):
        return sum(map(_counted_classes, node.nodes))
    return int(isinstance(node, OneOf) and node.unicode)


def compile_tree(tree: Node) -> Regex:
    if _counted_classes(tree) >= LONG_COUNT:
        return cast(Regex, _WithAsciiTwin(tree))
    return cast(Regex, _compiled(rurex.compile, _spell(tree, False).encode()))


def count(regex: Any, data: bytes, start: int) -> int:
    return len(regex.findall(data, start))


def line_counter(tree: Node) -> Callable[[bytes, int], int]:
    return partial(count, compile_tree(Sequence((tree, *REST_OF_LINE))))


def compile_set(patterns: list[str]) -> Callable[[bytes], int]:
    compiled = _compiled(rurex.compile_set, [f"(?s-u)^(?:{pattern})$".encode() for pattern in patterns])
    is_match, matches, last = compiled.is_match, compiled.matches, len(patterns) - 1
    return lambda text: last - matches(text)[::-1].index(True) if is_match(text) else -1


def _compiled(build: Callable[[Any], Any], source: object) -> Any:
    try:
        return build(source)
    except rurex.error as error:
        cause = str(error).rpartition(" at position")[0] or str(error)
        if "size limit" in cause or "too big" in cause or "too large" in cause:
            cause = TOO_BIG
        raise PatternError(cause) from None


def _spell(node: Node, ascii_only: bool) -> str:
    if isinstance(node, Text):
        body = "".join(char if char.isalnum() else f"\\x{{{ord(char):x}}}" for char in node.text)
        return _flagged(node, body)
    if isinstance(node, OneOf):
        return _flagged(node, f"[{_spell_set(node.members)}{'&&[:ascii:]' if ascii_only else ''}]")
    if isinstance(node, Look):
        return f"(?{_letters(m=True, R=node.crlf, u=node.unicode)}:{node.kind})"
    if isinstance(node, Repeat):
        counts = f"{{{node.least},{'' if node.most is None else node.most}}}"
        return f"(?:{_spell(node.node, ascii_only)}){counts}{'' if node.greedy else '?'}"
    parts = [_spell(each, ascii_only) for each in node.nodes]
    if isinstance(node, Group):
        return f"({parts[0]})"
    return "".join(parts) if isinstance(node, Sequence) else f"(?:{'|'.join(parts)})" if parts else "[a&&b]"


def _letters(**flags: bool) -> str:
    return "".join(letter for letter, on in flags.items() if on)


def _flagged(node: Text | OneOf, body: str) -> str:
    return f"(?{_letters(i=node.fold, u=node.unicode)}:{body})"


def _spell_set(members: CharSet) -> str:
    if isinstance(members, Range):
        return "-".join(f"\\x{point:02x}" if point <= 0xFF else f"\\x{{{point:x}}}" for point in members)
    if isinstance(members, Named):
        return f"\\p{{{members.property}}}" if members.kind == "p" else f"\\{members.kind}"
    parts = [_spell_set(member) for member in members.members]
    if members.operator == "^":
        return f"[^{parts[0]}]"
    return f"[{members.operator.strip('|').join(parts) or 'a&&b'}]"
