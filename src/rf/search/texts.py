"""A hit's whole text, and its code, for what goes beyond its matching lines."""

import contextlib
import os

from rf.core.failure import TooLarge, Unreadable
from rf.core.findings import Hit
from rf.core.limits import KIB, MIB, SYNTAX_BYTES
from rf.core.request import Request
from rf.files.formats import text
from rf.files.formats.shapes import Read
from rf.symbols import has_parser
from rf.symbols.code import Code
from rf.symbols.languages import language_of
from rf.symbols.symbol import Budget

LABELLED_BYTES = MIB  # a larger file is generated, and reading it again would outlast the search
QUICK_PARSE_BYTES = 256 * KIB  # a parse can't be interrupted, so a larger one is for a worker, which can be killed
PARSE_EFFORT = 30  # parsing a file's slices takes as long as ruling this many files out


def is_larger(request: Request, hit: Hit, size: int) -> bool:
    """Or may be, being packed or in history."""
    if hit.source.path is None or hit.read_as.container:
        return True
    try:
        return os.stat(request.environment.path(hit.source.path)).st_size > size
    except OSError:
        return False


def whole(request: Request, hit: Hit, member: str | None = None, most: int = SYNTAX_BYTES) -> bytes | None:
    """As UTF-8. None if it can't be read, or is too large to parse."""
    with contextlib.suppress(OSError, Unreadable, TooLarge), hit.source.open(request.environment) as file:
        if member is None:
            if file.seek(0, os.SEEK_END) > most:
                return None
            file.seek(0)
            if text.is_as_it_stands(hit.name, data := file.read()):
                return data
        for part in text.parts(file, hit.name, request.limits.max_filesize):
            if part.member == member:
                return read_all(part.open(), most)
    return None


def read_all(read: Read, most: int) -> bytes | None:
    pieces, size = [], 0
    while piece := read(MIB // 8):
        pieces.append(piece)
        size += len(piece)
        if size > most:
            return None
    return b"".join(pieces)


def code_of(request: Request, hit: Hit, member: str | None = None, budget: Budget | None = None) -> Code | None:
    """None for a file in no language that has symbols, and without ast-grep."""
    language = language_of(member or hit.name)
    if language is None or not has_parser():
        return None
    data = whole(request, hit, member, LABELLED_BYTES if budget else SYNTAX_BYTES)
    return None if data is None else Code(data, language, budget)
