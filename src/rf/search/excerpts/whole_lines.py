"""Masks a line that is needed whole, or for many matches, in time linear in its length."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import repeat

from rf.core.findings import Span
from rf.core.lines import Shown
from rf.files.masks.mask import Mask, merged
from rf.match.replacing import Replacer
from rf.search.display import MASKED, STRETCH, Line, characters, show

MASKED_BYTES = MASKED.encode()
STEP = 32 * STRETCH


def secrets_in(line: Line, mask: Mask | None, until: int | None = None) -> list[Span]:
    """In bytes. A long line is read in steps, each with as much on either side as `show` looks at."""
    if not mask:
        return []
    data, secrets = line.data, []
    if len(data) <= STRETCH and data.isascii():
        return mask.spans(data.decode(), line.number, not line.skipped)
    stop = len(data) if until is None else min(until + 1, len(data))
    for middle in range(0, stop, STEP):
        low, high = max(0, middle - 2 * STRETCH), min(middle + STEP, stop)
        while 0 < low < middle and data[low] & 0xC0 == 0x80:
            low += 1
        window = data[low : high + 2 * STRETCH]
        # One stand-in for each byte that isn't UTF-8, so that offsets can be told.
        text = window.decode(errors="surrogateescape")
        readable = text if text.isascii() else text.translate(dict.fromkeys(range(0xDC80, 0xDD00), "\ufffd"))
        at, offset = 0, low
        for start, end in mask.spans(readable, line.number, not low and not line.skipped):
            first = offset + _size(text[at:start])
            at, offset = end, first + _size(text[start:end])
            if first < high and offset > middle:
                secrets.append((first, offset))
    return merged(secrets)


def _size(text: str) -> int:
    return len(text.encode(errors="surrogateescape"))


def masked(data: bytes, secrets: list[Span], start: int = 0, end: int | None = None) -> bytes:
    """That part of the line, with a mask for each secret that it touches."""
    end = len(data) if end is None else end
    parts = []
    first, last = bisect_right(secrets, start, key=lambda span: span[1]), bisect_left(secrets, (end, 0))
    for secret in secrets[first:last]:
        parts += [data[start : secret[0]], MASKED_BYTES]
        start = secret[1]
    return b"".join([*parts, data[start:end]])


def show_occurrences(line: Line, spans: list[Span], mask: Mask | None) -> Iterator[Shown]:
    """For -o: each match alone. `show` would read up to it from the start of the line each time."""
    secrets = secrets_in(line, mask, until=spans[-1][1]) if spans else []
    at, skipped = 0, line.skipped
    for start, end in spans:
        skipped += characters(line.data[at:start], start - at)
        at, text = start, masked(line.data, secrets, start, end)
        shown = show(line._replace(data=text, skipped=skipped), (0, len(text)), None, only=True)
        yield shown._replace(masked=text != line.data[start:end])


def show_replaced(line: Line, mask: Mask | None, replacer: Replacer, only: bool) -> Iterator[Shown]:
    """The line with its matches replaced, or each replacement, and after them a mask for each match that has none."""
    secrets = secrets_in(line, mask)
    text, spans = replacer.apply(masked(line.data, secrets))
    if not only:
        yield show(line._replace(data=text), spans[0] if spans else None, None)._replace(masked=bool(secrets))
    for shown in show_occurrences(line._replace(data=text), spans, None):
        yield shown._replace(masked=bool(secrets))
    yield from repeat(Shown(MASKED, masked=True))
