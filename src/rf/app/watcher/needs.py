"""What a file must hold for a pattern to match in it, as folded strings joined by "all" and "any"."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple, TypeAlias

from rf.app.watcher.folding import HAS_NON_ASCII, fold
from rf.match.regex.tree import CharSet, Choice, Look, Named, Node, OneOf, Range, Repeat, Sequence, Text

SHORTEST = 4  # bytes of the shortest string that the index knows anything about
MOST_STRINGS = 16  # that are spelled out for one piece of a pattern
MOST_REPEATS = 4

Need: TypeAlias = bytes | tuple[str, tuple["Need", ...]]
Trusted: TypeAlias = Callable[[str], bool]
NOTHING: Need = ("all", ())  # which every file has
EMPTY = frozenset([b""])


def all_of(needs: Iterable[Need]) -> Need:
    kept = tuple(dict.fromkeys(need for need in needs if need != NOTHING))
    return kept[0] if len(kept) == 1 else ("all", kept)


def any_of(needs: Iterable[Need]) -> Need:
    kept = tuple(dict.fromkeys(needs))
    if NOTHING in kept:
        return NOTHING
    return kept[0] if len(kept) == 1 else ("any", kept)


def _one_of(strings: frozenset[bytes]) -> Need:
    return any_of(map(_to_hold, sorted(strings)))


def _to_hold(string: bytes) -> Need:
    whole = string if len(string) >= SHORTEST else NOTHING
    return whole if string.isascii() else all_of([HAS_NON_ASCII, whole])


class _Piece(NamedTuple):
    """What is known of a piece of a pattern."""

    strings: frozenset[bytes] | None = None  # all that it can match, if they are few
    inner: Need = NOTHING  # otherwise

    @property
    def need(self) -> Need:
        return self.inner if self.strings is None else _one_of(self.strings)


def need_of(node: Node, trusted: Trusted | None = None) -> Need:
    """Where a file may spell some characters in other ways, `trusted` tells those that it can't."""
    return _piece(node, trusted).need


def _piece(node: Node, trusted: Trusted | None) -> _Piece:
    if isinstance(node, Text | OneOf) and not node.unicode:
        trusted = trusted or str.isascii  # a byte may be part of a character
    if isinstance(node, Look):
        return _Piece(EMPTY)
    if isinstance(node, Text):
        if trusted is None or all(map(trusted, node.text)):
            return _Piece(frozenset([_folded(node.text)]))
        runs = ("".join(run) for kept, run in groupby(node.text, trusted) if kept)
        return _Piece(None, all_of(_one_of(frozenset([_folded(run)])) for run in runs))
    if isinstance(node, OneOf):
        return _Piece(_members(node.members, trusted))
    if isinstance(node, Repeat):
        return _repeated(node, _piece(node.node, trusted))
    if isinstance(node, Sequence):
        return _joined(_piece(each, trusted) for each in node.nodes)
    if isinstance(node, Choice):
        return _either([_piece(each, trusted) for each in node.nodes])
    return _Piece()


def _folded(text: str) -> bytes:
    return fold(text.encode(errors="ignore"))


def _members(members: CharSet, trusted: Trusted | None) -> frozenset[bytes] | None:
    """The folded characters of a class, or a few more."""
    if isinstance(members, Range):
        if members.high - members.low > 64:
            return None
        characters = [chr(code) for code in range(members.low, members.high + 1)]
        if trusted and not all(map(trusted, characters)):
            return None
        found = frozenset(map(_folded, characters))
    elif isinstance(members, Named):
        return EMPTY if members.kind == "s" and not trusted else None
    elif members.operator == "--":  # no more than what it is taken from
        return _members(members.members[0], trusted)
    elif members.operator == "|":
        found = frozenset()
        for member in members.members:
            if (each := _members(member, trusted)) is None:
                return None
            found |= each
    else:
        return None
    return found if 0 < len(found) <= MOST_STRINGS // 4 else None


def _repeated(node: Repeat, piece: _Piece) -> _Piece:
    if piece.strings == EMPTY:
        return piece
    if node.most == 1 and not node.least:
        return _either([piece, _Piece(EMPTY)])
    pieces = [piece] * min(node.least, MOST_REPEATS)
    return _joined(pieces if node.most == len(pieces) else [*pieces, _Piece()])


def _either(pieces: list[_Piece]) -> _Piece:
    if pieces and all(piece.strings is not None for piece in pieces):
        strings = frozenset(string for piece in pieces for string in piece.strings or ())
        if len(strings) <= MOST_STRINGS:
            return _Piece(strings)
    return _Piece(None, any_of(piece.need for piece in pieces))


def _joined(pieces: Iterable[_Piece]) -> _Piece:
    needs: list[Need] = []
    run = EMPTY
    for piece in pieces:
        if piece.strings is not None and len(run) * len(piece.strings) <= MOST_STRINGS:
            run = frozenset(start + end for start in run for end in piece.strings)
        else:
            needs += _one_of(run), piece.inner
            run = piece.strings or EMPTY
    return _Piece(None, all_of([*needs, _one_of(run)])) if needs else _Piece(run)
