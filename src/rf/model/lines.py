"""The lines of a file that an answer shows."""

from typing import NamedTuple


class Shown(NamedTuple):
    """A line's text: decoded, masked and clipped."""

    text: str
    column: int = 1
    text_column: int | None = None  # where the text was clipped
    masked: bool = False


class Match(NamedTuple):
    line: int
    shown: Shown
    before: list[Shown]
    after: list[Shown]
    end_line: int | None = None
    member: str | None = None  # the part of a container that it is in


class Excerpt(NamedTuple):
    lines: int  # that match
    total: int  # of matches that the caller asked for
    matches: list[Match]
    printable: bool = False  # the whole file can be printed: it is text, and has nothing to mask
    cut_short: bool = False
