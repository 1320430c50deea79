"""Telling a file's encoding, and decoding as rg decodes. Names are rg's, which are those of the WHATWG."""

import codecs
from typing import TYPE_CHECKING
from unicodedata import category, normalize

from webencodings import LABELS

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

UTF8_MARK = codecs.BOM_UTF8
UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
UTF32_MARKS = {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be"}  # rg has no name for these
# Where Python's codec of the same name knows fewer characters than rg's, or has another name.
CODECS = {
    "shift_jis": "cp932",
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "euc-kr": "cp949",
    "iso-2022-jp": "iso2022_jp_ext",
    "windows-874": "cp874",
    "macintosh": "mac_roman",
    "x-mac-cyrillic": "mac_cyrillic",
    "iso-8859-8-i": "iso8859_8",
}
VIETNAMESE = "windows-1258"  # its tone marks follow their letters, which is neither NFC nor NFD
SAMPLE_BYTES = 1024
TEXT_CONTROLS = b"\a\b\t\n\v\f\r\x1a\x1b"
NOT_STRAY = bytes(byte for byte in range(256) if byte >= 32 or byte in TEXT_CONTROLS)


def labels() -> dict[str, str]:
    """Every label that -E takes, with the encoding's name."""
    unusable = ("replacement", "hz-gb-2312", "iso-2022-kr", "x-user-defined")
    return {label: name for label, name in LABELS.items() if name not in unusable} | {"auto": "", "none": "none"}


def _lenient(error: UnicodeError) -> tuple[str, int]:
    """As in a browser, a gap in a Windows code page is the control character of that number."""
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start]
    return chr(byte) if error.encoding == "charmap" and 0x80 <= byte <= 0x9F else "\ufffd", error.end


codecs.register_error("rf-lenient", _lenient)


class _Composing(codecs.BufferedIncrementalDecoder):
    def _buffer_decode(self, data: "ReadableBuffer", errors: str, final: bool) -> tuple[str, int]:
        text = bytes(data).decode(VIETNAMESE, errors)
        if not final and text[-1:].isalpha():  # its mark may be yet to come
            text = text[:-1]
        return normalize("NFC", text), len(text)


def decoder(name: str, composing: bool = False) -> codecs.IncrementalDecoder:
    """`composing` departs from rg, to give Vietnamese as it is typed."""
    if composing and name == VIETNAMESE:
        return _Composing("rf-lenient")
    errors = "rf-lenient" if name.startswith("windows-") else "replace"
    return codecs.getincrementaldecoder(CODECS.get(name, name))(errors)


def is_utf8(piece: bytes) -> bool:
    """For a piece of a file, which may begin inside a character. One that ends inside a character passes too."""
    try:
        codecs.utf_8_decode(piece, "strict", False)
    except UnicodeDecodeError:
        return False
    return True


def is_text(head: bytes) -> bool:
    """Whether bytes could be text in some code page. Random bytes are a tenth control characters."""
    return 0 not in head and len(head.translate(None, NOT_STRAY)) * 100 <= len(head)


def wide_of(head: bytes) -> str | None:
    """Which UTF-32 or UTF-16 a file is in."""
    if 0 not in head:
        return UTF16_MARKS.get(head[:2])
    return _utf32_of(head) or utf16_of(head)


def _utf32_of(head: bytes) -> str | None:
    for mark, name in UTF32_MARKS.items():
        if any(head[3 if name.endswith("le") else 0 : SAMPLE_BYTES : 4]):  # the highest byte of each character is zero
            continue
        try:
            text = codecs.getincrementaldecoder(name)().decode(head[:SAMPLE_BYTES])
        except UnicodeDecodeError:
            continue
        plain = text.encode("ascii", "ignore")
        if head.startswith(mark) or (len(text) >= 4 and is_text(plain) and _is_assigned(text)):
            return name
    return None


def utf16_of(head: bytes) -> str | None:
    """Which UTF-16 a file is in, by its mark or else by how it begins."""
    if marked := UTF16_MARKS.get(head[:2]):
        return marked
    start = max(0, head.find(0) - SAMPLE_BYTES // 2) & ~1  # text that isn't Latin may go far without a NUL
    sample = head[start : start + SAMPLE_BYTES]
    best, most = None, 0
    for name in UTF16_MARKS.values():
        try:
            text = codecs.getincrementaldecoder(name)().decode(sample)
        except UnicodeDecodeError:
            continue
        plain = text.encode("ascii", "ignore")
        # Read the wrong way round, or from bytes that aren't text, hardly a character is ASCII.
        likely = len(plain) * 4 >= len(text) or _has_its_lines(sample, plain) or _is_other_script(sample, text, plain)
        if likely and len(plain) > most and is_text(plain) and _is_assigned(text):
            best, most = name, len(plain)
    return best


def _has_its_lines(sample: bytes, plain: bytes) -> bool:
    """In plain text too, a stray NUL beside a line end reads as one, but the other line ends don't."""
    lines = plain.count(b"\n")
    return lines > 0 and (lines == sample.count(b"\n") or not _is_plain_but_for_nuls(sample))


def _is_plain_but_for_nuls(sample: bytes) -> bool:
    without_nuls = sample.replace(b"\0", b"")
    return is_text(without_nuls) and is_utf8(without_nuls)


def _is_other_script(sample: bytes, text: str, plain: bytes) -> bool:
    """For one line with little ASCII: it is too long, or too evenly spaced, to be chance, and it isn't UTF-8."""
    telling = len(text) >= 150 or (len(text) >= 12 and plain.count(b" ") * 20 >= len(text))
    return telling and not _is_plain_but_for_nuls(sample)


def _is_assigned(text: str) -> bool:
    return text.isascii() or sum(category(char) in ("Cn", "Co") for char in text) * 50 <= len(text)
