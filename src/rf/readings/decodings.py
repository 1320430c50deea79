"""When each decoding applies, and which of its matches are true."""

import codecs

from rf.contract.limits import READ_BYTES
from rf.model.findings import Span
from rf.readings import encodings
from rf.readings.shapes import Sample
from rf.readings.streams import line_bounds

REPLACEMENT = "\ufffd".encode()


def _has_utf16_mark(sample: Sample) -> bool:
    return sample.head[:2] in encodings.UTF16_MARKS


def utf16(sample: Sample) -> list[str]:
    name = encodings.utf16_of(sample.head)
    # rg decodes a file with a mark by itself, unless told not to.
    rg_decodes = sample.given != "none" if _has_utf16_mark(sample) else sample.given == name
    return [name] if name and not rg_decodes else []


def appended_to_utf16(sample: Sample) -> list[str]:
    return ["none"] if _has_utf16_mark(sample) and sample.given != "none" else []


def garbled_by_the_caller(sample: Sample) -> list[str]:
    return ["none"] if sample.given not in ("", "none") and not encodings.utf16_of(sample.head) else []


def code_pages(sample: Sample) -> list[str]:
    if not sample.foreign or _has_utf16_mark(sample) or not encodings.is_text(sample.head):
        return []
    names = [name for name in encodings.code_pages_for(sample.foreign) if name != sample.given]
    return names if names and _is_legacy(sample) else []


def _is_legacy(sample: Sample) -> bool:
    """Whether the whole file is neither UTF-8 nor binary."""
    decoder, valid, data = codecs.getincrementaldecoder("utf-8")(), True, sample.head
    while 0 not in data:
        try:
            if valid:
                decoder.decode(data, not data)
        except UnicodeDecodeError:
            valid = False
        if not data:
            return not valid
        data = sample.read_on(READ_BYTES)
    return False


def is_clean(data: bytes, span: Span) -> bool:
    """A line that doesn't decode is in some other code page, and decoders differ in how they go on after it."""
    start, end = line_bounds(data, *span)
    return REPLACEMENT not in data[start:end].removesuffix(REPLACEMENT)


def is_appended(data: bytes, span: Span) -> bool:
    """Whether the match is in a run of plain text, and not in the bytes that happen to spell UTF-16 characters."""
    start = max(data.rfind(b"\0", 0, span[0]), data.rfind(b"\n", 0, span[0]), 1) + 1
    run = data[start : span[1]] + data[span[1] : span[1] + 256].partition(b"\0")[0].partition(b"\n")[0]
    return span[1] > span[0] >= 2 and len(run) >= 3 and 0 not in run and encodings.is_utf8(run)
