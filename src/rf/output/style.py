"""Text made safe for a terminal, and coloured."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rf.output.envelope import valid

# What could move a terminal's cursor, or reorder the text around it.
ESCAPES = {point: f"\\x{point:02x}" for point in (*range(9), *range(10, 32), *range(127, 160))} | {
    point: f"\\u{point:04x}" for point in (*range(0x2028, 0x202F), *range(0x2066, 0x206A))
}
COLOURS = {"path": "35", "number": "32", "match": "1;31", "symbol": "36", "note": "33", "good": "32", "bad": "31"}


class Style(NamedTuple):
    color: bool = False
    marks: Callable[[str], Iterable[tuple[int, int]]] | None = None
    numbers: bool = True
    trim: bool = False

    def paint(self, kind: str, text: str) -> str:
        """The text, made safe, in the colour of its kind."""
        return f"\x1b[{COLOURS[kind]}m{safe(text)}\x1b[0m" if self.color else safe(text)

    def numbered(self, number: str, mark: str) -> str:
        """What stands before a line."""
        return self.paint("number", number) + mark if self.numbers else ""

    def trimmed(self, text: str) -> str:
        return text.lstrip("\t\v\f\r ") if self.trim else text

    def marked(self, text: str) -> str:
        """A matching line, with its matches in colour."""
        parts, at = [], 0
        for start, end in self.marks(text) if self.color and self.marks else ():
            parts += [safe(text[at:start]), self.paint("match", text[start:end])]
            at = end
        return "".join(parts) + safe(text[at:])


def safe(text: str) -> str:
    """Text from a file or a caller, with its control characters spelled out."""
    return text if text.replace("\t", " ").isprintable() else valid(text).translate(ESCAPES)


def as_text(lines: Iterable[str]) -> str:
    return "".join([line + "\n" for line in lines])
