"""UTF-16 amid other bytes, at any alignment: appended to plain text, or as the strings of a binary."""

import re
from collections.abc import Callable
from functools import partial

from rf.core.limits import MIB, READ_BYTES
from rf.files.formats import encodings
from rf.files.formats.shapes import Read, Test

CODECS = tuple(encodings.UTF16_MARKS.values())
# Converts the start of some bytes, or all if they are the last. Returns the result, and how many bytes it used.
Convert = Callable[[bytes, bool], tuple[bytes, int]]

# Each is the low byte and the high byte of some characters.
ALPHABETS = ((rb"[\t\n\r -~\xa0-\xff]", rb"\0"), (rb".", rb"[\x01-\x06]"))
OTHER_SCRIPTS = ((rb".", rb"[\x09\x0e\x1e\x20\x30\x4e-\x9f\xac-\xd7\xff]"),)
LAST_ALPHABETIC = "\u06ff"
LEAST_STRING = 3  # characters
HELD_BYTES = 1024  # of a read's end, where a string may begin that the next read goes on with


def _converted(read: Read, convert: Convert) -> Read:
    pending = b""

    def read_converted(size: int) -> bytes:
        nonlocal pending
        while True:
            more = read(READ_BYTES)
            data = pending + more
            text, used = convert(data, not more or len(data) > MIB)
            pending = data[used:]
            if text or not more:
                return text

    return read_converted


def _as_utf8(run: bytes, codec: str) -> bytes:
    return run.decode(codec, "replace").replace("\ufeff", "").encode()


def _is_plain(data: bytes) -> bool:
    return encodings.is_text(data) and encodings.is_utf8(data + b"\n")


def _lines(codec: str, data: bytes, last: bool) -> tuple[bytes, int]:
    """A line's alignment is told from its end, since plain text of any length may precede it."""
    newline, mark = "\n".encode(codec), "\ufeff".encode(codec)
    pieces, at = [], 0
    while (nul := data.find(0, at)) >= 0:
        end = data.find(newline, max(at, nul - 1)) + 2
        if end < 2 and not last:
            break
        end = len(data) if end < 2 else end
        start = max(at, nul - (end - nul) % 2)
        line = max(at, data.rfind(b"\n", at, start) + 1)
        if mark in data[line:start]:
            start = data.index(mark, line)
        elif line == at > 0 or not _is_plain(data[line:start]):  # it begins with characters that have no zero byte
            while (start - line) % 2 and line > at:
                line = max(at, data.rfind(b"\n", at, line - 1) + 1)
            start = line + (start - line) % 2
        pieces += [data[at:start], _as_utf8(data[start:end], codec)]
        at = end
    used = len(data) if last else max(at, data.rfind(b"\n", at, max(0, (len(data) if nul < 0 else nul) - 256)) + 1)
    return b"".join([*pieces, data[at:used]]), used


def appended_codec(sample: bytes) -> str | None:
    """For the bytes around a file's first NUL: which UTF-16 follows plain text there, if any does."""
    nul = sample.find(0)
    lead = sample[: sample.rfind(b"\n", 0, max(0, nul - 1)) + 1] or sample[: max(0, nul - 1)]
    if (
        not (lead.endswith(b"\n") or len(lead) >= 3)
        or not encodings.is_text(lead)
        or sample[:2] in encodings.UTF16_MARKS
    ):
        return None
    texts = {}
    for codec in CODECS:
        newline = "\n".encode(codec)
        whole_lines = sample[: sample.rfind(newline) + 2] if len(sample) - nul >= READ_BYTES else sample
        text = _lines(codec, whole_lines, True)[0]
        is_more_than_a_nul = whole_lines.endswith(newline) and text != whole_lines.replace(b"\0", b"")
        has_run = is_more_than_a_nul or re.search(rb"(?:[\r\n -~]\0){3}|\r\0\n", whole_lines)
        if has_run and text.startswith(lead) and encodings.is_text(text):
            texts[codec] = text
    return min(texts, key=lambda codec: len(texts[codec]) - len(texts[codec].decode("ascii", "ignore")), default=None)


def appended(read: Read, codec: str) -> Read:
    return _converted(read, partial(_lines, codec))


def _strings(codec: str, string: re.Pattern[bytes], worth: Test, data: bytes, last: bool) -> tuple[bytes, int]:
    used = len(data) if last else max(0, len(data) - HELD_BYTES)
    pieces, at = [], 0
    for found in string.finditer(data) if worth(data) else ():
        if found.end() > used:
            used = min(used, found.start())
            break
        pieces += [data[at : found.start()], _as_utf8(found[0], codec)]
        at = found.end()
    return b"".join([*pieces, data[at:used]]), used


def in_binary(read: Read, codec: str, foreign: frozenset[str] = frozenset(), worth: Test = bool) -> Read:
    """The bytes, with each string decoded in its place. A read that fails `worth` is left as it is.

    Most pairs of bytes are some ideograph, so a string of those is only taken from one of the `foreign` characters on.
    """

    def any_of(rows: tuple[tuple[bytes, bytes], ...]) -> bytes:
        return b"(?:%s)" % b"|".join(low + high if codec == "utf-16le" else high + low for low, high in rows)

    letter = any_of(ALPHABETS)
    string = b"%s{%d,}" % (letter, LEAST_STRING)
    if sought := [re.escape(char.encode(codec, "replace")) for char in sorted(foreign) if char > LAST_ALPHABETIC]:
        string = b"%s*+(?:%s)%s*|%s" % (letter, b"|".join(sought), any_of(ALPHABETS + OTHER_SCRIPTS), string)
    return _converted(read, partial(_strings, codec, re.compile(string, re.DOTALL), worth))
