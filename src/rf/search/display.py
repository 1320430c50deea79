"""A line's bytes as the text that an answer shows: decoded, masked, and clipped around the match."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from rf.core.findings import Span
from rf.core.limits import MIB, TEXT_CHARS
from rf.core.lines import Shown
from rf.files.formats import code_pages, encodings
from rf.files.masks.masks import Mask, for_commit_subject

MASKED = "[masked]"
STRETCH = 16 * 1024  # of a long line, the stretch with the match and one on either side are looked at
UNPRINTABLE = "[\0-\x08\n-\x1f\x7f-\x9f\ufffd]"


class Line(NamedTuple):
    data: bytes  # without its line end
    number: int
    binary: bool = False
    skipped: int = 0  # characters of the line before `data`
    code_page: Callable[[], str | None] | None = None  # asked if the line isn't UTF-8


def characters(data: bytes, end: int) -> int:
    """How many characters the first `end` bytes are, without decoding them all at once."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    pieces = (data[at : min(at + MIB, end)] for at in range(0, end, MIB))
    return sum(len(decoder.decode(piece)) for piece in pieces) + len(decoder.decode(b"", True))


def show(line: Line, span: Span | None, mask: Mask | None, only: bool = False, width: int = TEXT_CHARS) -> Shown:
    """`span` is the match, in bytes, or None for a context line. With `only`, the text is the match alone."""
    data, (start, end) = _readable(line, span or (0, 0))
    if len(data) <= width and not (mask or only or line.binary or line.skipped):
        return Shown(data.decode(errors="replace"), len(data[:start].decode(errors="replace")) + 1)
    low = max(0, (start // STRETCH - 1) * STRETCH)
    while 0 < low < start and data[low] & 0xC0 == 0x80:
        low += 1
    high = (start // STRETCH + 2) * STRETCH
    skipped = line.skipped + (characters(data, low) if low else 0)
    text = data[low:high].decode(errors="replace")
    start, end = (len(data[low : min(at, high)].decode(errors="replace")) for at in (start, end))
    if only:
        first, last = start, end
    elif line.binary:
        first, last = _printable_run(text, span and (start, end))
    else:
        first, last = 0, len(text)
    secrets = mask.spans(text, line.number, skipped == 0) if mask else []
    secrets = [(max(a, first), min(b, last)) for a, b in secrets if a < last and b > first]

    # Masking comes before clipping, so that a window can't open on the middle of a value.
    shown, at = "", first
    origins: list[int] = []  # of each character shown, in the text
    for a, b in [*secrets, (last, last)]:
        origins += range(at, a)
        shown += text[at:a]
        if b > a:
            origins += [a] * len(MASKED)
            shown += MASKED
        at = b
    if len(shown) <= width and (only or line.binary or (not skipped and high >= len(data))):
        return Shown(shown, skipped + start + 1, None, bool(secrets))
    match_start, match_end = bisect_left(origins, start), bisect_left(origins, end)
    margin = max(0, (width - (match_end - match_start)) // 2)
    left = max(0, min(match_start - margin, len(shown) - width))
    window = shown[left : left + width]
    masked = any(origins[left] <= a <= origins[left + len(window) - 1] for a, _ in secrets)
    return Shown(window, skipped + start + 1, skipped + (origins[left] if origins else start) + 1, masked)


def from_commit(text: str, reveal: bool) -> Shown:
    """A commit's subject or author."""
    return show(Line(text.encode(), 1), None, None if reveal else for_commit_subject())


def _readable(line: Line, span: Span) -> tuple[bytes, Span]:
    """The line as UTF-8, and where the match is in that."""
    data = line.data
    is_utf8 = code_pages.KANJI_ESCAPE not in data if data.isascii() else encodings.is_utf8(data + b"\n")
    name = line.code_page() if line.code_page and not is_utf8 else None
    if not name:
        return data, span

    def up_to(end: int) -> bytes:
        return encodings.decoder(name, composing=True).decode(data[:end], True).encode()

    text = up_to(len(data))
    return text, (min(len(up_to(span[0])), len(text)), min(len(up_to(span[1])), len(text)))


def _printable_run(text: str, match: Span | None) -> Span:
    if match is None:
        runs = (run.span() for run in re.finditer(f"[^{UNPRINTABLE[1:]}+", text))
        return max(runs, key=lambda run: run[1] - run[0], default=(0, 0))
    start, end = match
    before, after = re.search(UNPRINTABLE, text[:start][::-1]), re.compile(UNPRINTABLE).search(text, end)
    return start - before.start() if before else 0, after.start() if after else len(text)
