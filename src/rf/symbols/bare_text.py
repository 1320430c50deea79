"""Source text without what its comments and strings say, and where the things in it end."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from itertools import accumulate

from rf.symbols.symbol import Span

BOM = b"\xef\xbb\xbf"
DEEPEST_INDENT = 200
_TO_SPACES = bytes(byte if byte in b"\n" else ord(" ") for byte in range(256))
_OPENERS = {ord(")"): ord("("), ord("]"): ord("["), ord("}"): ord("{")}


@cache
def compiled(regex: str) -> re.Pattern[bytes]:
    return re.compile(regex.encode(), re.MULTILINE)


def blanked(data: bytes) -> bytes:
    """Spaces, on the same lines."""
    return data.translate(_TO_SPACES)


class BareText:
    """Comments are spaces here, and a string is one word between its quotes. Every offset is as in the file."""

    def __init__(self, data: bytes, comments: str, strings: str, continuation: str = "") -> None:
        self.comments: list[Span] = []
        self.continuation = continuation
        if data.startswith(BOM):
            data = b"\n" * len(BOM) + data[len(BOM) :]
        self.text = compiled(f"(?P<comment>{comments})|{strings}").sub(self._emptied, data)
        self._found: dict[str, list[Span]] = {}

    def _emptied(self, found: re.Match[bytes]) -> bytes:
        text = found[0]
        if found["comment"]:
            self.comments.append(found.span())
            return blanked(text)
        return b'"' + b"_" * (len(text) - 2) + b'"' if len(text) > 1 else b"_"

    @cached_property
    def closers(self) -> dict[int, int]:
        """Where each bracket is closed. One without a partner is left out."""
        closers = {}
        unclosed: dict[int, list[int]] = {opener: [] for opener in _OPENERS.values()}
        for found in re.finditer(rb"[][(){}]", self.text):
            bracket = found[0][0]
            if bracket in unclosed:
                unclosed[bracket].append(found.start())
            elif openers := unclosed[_OPENERS[bracket]]:
                closers[openers.pop()] = found.start()
        return closers

    @cached_property
    def _depths(self) -> tuple[list[int], list[int]]:
        steps = sorted([(at, 1) for at in self.closers] + [(at, -1) for at in self.closers.values()])
        return [at for at, _ in steps], list(accumulate((step for _, step in steps), initial=0))

    def depth(self, offset: int) -> int:
        """How many brackets are open here."""
        offsets, depths = self._depths
        return depths[bisect_left(offsets, offset)]

    def next(self, regex: str, offset: int, outermost: bool = False) -> Span:
        """Its first match from here on, or the end. The text is searched once, however often this is asked."""
        if regex not in self._found:
            spans = (found.span() for found in compiled(regex).finditer(self.text))
            self._found[regex] = [span for span in spans if not (outermost and self.depth(span[0]))]
        found = self._found[regex]
        index = bisect_left(found, (offset,))
        return found[index] if index < len(found) else (len(self.text), len(self.text))

    def outside_brackets(self, regex: str, offset: int, openers: str = r"(\[{") -> int:
        """Where it next matches, passing over whatever is between brackets."""
        search = compiled(f"(?P<wanted>{regex})|[{openers}]").search
        while found := search(self.text, offset):
            if found["wanted"] is not None:
                return found.start()
            offset = self.closers.get(found.start(), found.start()) + 1
        return len(self.text)

    def indent(self, offset: int) -> int:
        """Of the line that a definition starts."""
        before = self.text[max(0, offset - DEEPEST_INDENT) : offset].rpartition(b"\n")[2]
        return len(before) - len(before.lstrip())


# From where a definition starts to where it ends.
Ending = Callable[[BareText, int], int]


def by_layout(bare: BareText, start: int) -> int:
    """Brackets and deeper lines belong to it. Either makes up for the other, as after a bracket in a regex."""
    indent = bare.indent(start)
    goes_on = "|".join(filter(None, [r"[{})\]]", bare.continuation]))
    return bare.outside_brackets(rf"\n(?=[ \t]{{0,{indent}}}+\S)(?![ \t]{{{indent}}}(?:{goes_on}))", start)


def before(regex: str, outermost: bool = False) -> Ending:
    return lambda bare, start: bare.next(regex, start + 1, outermost)[0]


def through(regex: str) -> Ending:
    return lambda bare, start: bare.next(regex, start + 1)[1]


def at_separator(separators: str) -> Ending:
    """At one of these characters, or at the bracket that closes the list."""
    return lambda bare, start: bare.outside_brackets(rf"[{separators})\]}}]", start)
