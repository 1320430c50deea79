"""Which files the index may rule out, and the text that it knows each by."""

from typing import NamedTuple

from rf.app.watcher.folding import HAS_ESCAPES, HAS_NON_ASCII, fold, fold_ascii
from rf.core.limits import BULKY_BYTES, LINE_BYTES, READ_BYTES
from rf.files.formats import encodings, table
from rf.match import spellings
from rf.match.prefilter import finder_for
from rf.match.regex import engine_named

MOST_BYTES = LINE_BYTES  # a larger file may have a line that a search must report as too long
# These are written through mmap, which raises no event.
DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3", ".mdb", ".lmdb", "-shm", "-wal")
DATABASE_MARK = b"SQLite format 3"
UNSIGNED_SUFFIXES = tuple(map(str.lower, table.SUFFIXES + table.TOLD_BY_NAME + DATABASE_SUFFIXES))
ISO_2022_SHIFTS = (b"\x1b$", b"\x1b(I", b"\x1b(J")
ESCAPES = r"&#?[0-9A-Za-z]+;|\\[uUxX]"
# The Kelvin sign and the long s match k and s in any case.
LOOKALIKES = {"\u212a": "k", "\u017f": "s"}


class Folded(NamedTuple):
    text: bytes
    ascii_only: bool  # no more is known of a binary, or of a text in a code page


def may_sign(name: str, size: int) -> bool:
    return size <= MOST_BYTES and not name.lower().endswith(UNSIGNED_SUFFIXES)


def folded(data: bytes) -> Folded | None:
    """None for a file that every search must see: one that is unpacked, decoded, or reported whatever it holds."""
    after_mark = data.removeprefix(encodings.UTF8_MARK)
    if table.is_marked(after_mark) or after_mark.startswith(DATABASE_MARK):
        return None
    if 0 in data:
        if len(data) > BULKY_BYTES or encodings.wide_of(data[:READ_BYTES]):
            return None
        return Folded(_of_binary(data), True)
    if 0x1B in data and any(shift in data for shift in ISO_2022_SHIFTS):
        return None
    if not data.isascii() and not encodings.is_utf8(data + b"\n"):  # every code page spells ASCII alike
        return Folded(_of_binary(data), True)
    has_escapes = finder_for(ESCAPES, engine_named())(data)
    if not has_escapes and 0x1B not in data and data.isascii():  # as most files are
        return Folded(fold_ascii(data), False)
    text = b"".join(map(fold, _as_written_and_read(data)))
    if has_escapes:
        text += HAS_ESCAPES
    return Folded(text if text.isascii() else text + HAS_NON_ASCII, False)


def _as_written_and_read(data: bytes) -> list[bytes]:
    """A hint may find a word that has colour codes or invisible characters in it."""
    if not finder_for(spellings.ANY_FILLER, engine_named())(data):
        return [data]
    return [data, spellings.without_fillers(data.decode(errors="replace")).encode()]


def _of_binary(data: bytes) -> bytes:
    """With its NULs dropped, ASCII reads the same in UTF-8, UTF-16 and UTF-32."""
    readings = [data]
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        plain = data
        for lookalike, letter in LOOKALIKES.items():
            plain = plain.replace(lookalike.encode(encoding), letter.encode())
        if plain != data:
            readings.append(plain)
    return b"".join(map(fold_ascii, readings))
