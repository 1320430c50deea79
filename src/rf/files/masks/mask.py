"""What every mask can do. A mask guards against accidents, and is no access control."""

import re
from collections.abc import Callable
from functools import cache

Span = tuple[int, int]
# Most searches need few of the masks' regexes, so each is compiled when it is first used.
compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)


class Mask:
    """Serves one file."""

    def read(self, data: bytes, number: int) -> None:
        """Takes the file's next lines, the first of which has this number, to learn what one line says of another."""

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        """The ordered, separate parts of a line, or of a stretch of it, that must not be shown."""
        raise NotImplementedError


def rest_of(text: str, start: int = 0) -> list[Span]:
    return [(start, len(text))] if text[start:].strip() else []


def lines_of(data: bytes) -> list[str]:
    return data.removesuffix(b"\n").decode(errors="replace").split("\n")


def merged(spans: list[Span]) -> list[Span]:
    if len(spans) < 2:
        return spans
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result
