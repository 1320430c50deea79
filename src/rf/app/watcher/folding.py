"""The form in which texts and patterns are compared: without case, spacing, quotes, backslashes, `-` and `_`.

Each character is folded by itself, so a text that holds a string still holds it once both are folded.
"""

import re
from functools import lru_cache

LOWER = bytes(range(256)).lower()
DROPPED = bytes(range(33)) + b"\x7f-_'\"\\"
# The engine may know a later Unicode than Python does, and these blocks are where old letters gain new capitals.
UNSETTLED = ((0x180, 0x2AF), (0x1D00, 0x1DBF), (0xA720, 0xA7FF), (0xAB30, 0xAB6F))
ACCENTS = range(0x300, 0x370)  # without them, the NFD form of a rare word would be a common one
# Added to a text with entities or escapes, in which a hint may find a character spelled out. No folded text has it.
HAS_ESCAPES = b"ESCAPED"
# Added to a text beyond ASCII. Few are, and a short word with an accent has too few grams to rule out the rest.
HAS_NON_ASCII = b"NONASCII"


def fold_ascii(data: bytes) -> bytes:
    return data.translate(LOWER, DROPPED)


def fold(text: bytes) -> bytes:
    """For UTF-8. Beyond ASCII, only letters, digits and accents are kept."""
    if not text.isascii():
        text = re.sub(rb"[\x80-\xff][\x80-\xff]*", lambda run: _fold_run(run[0]), text)
    return fold_ascii(text)


def _fold_run(run: bytes) -> bytes:
    return b"".join(map(_fold_character, run.decode(errors="ignore").casefold()))


@lru_cache(maxsize=1 << 14)
def _fold_character(char: str) -> bytes:
    kept = ord(char) in ACCENTS or (char.isalnum() and not any(low <= ord(char) <= high for low, high in UNSETTLED))
    return char.encode() if kept else b""
