"""What tells a text's encoding, each fact read only when it is asked for."""

import codecs
from collections.abc import Callable, Iterator
from functools import cached_property

from rf.core.limits import READ_BYTES
from rf.files.formats import code_pages, encodings, streams, utf16_runs
from rf.files.formats.shapes import Part, Test

BEFORE_NUL = 1024


class Sample:
    def __init__(self, part: Part, check: Callable[[], None] = lambda: None) -> None:
        self.part = part
        self.check = check
        self.head = streams.head_of(part.open())

    def pieces(self) -> Iterator[bytes]:
        if len(self.head) < READ_BYTES:
            yield self.head
            return
        read = self.part.open()
        while data := streams.head_of(read):
            self.check()
            yield data

    def passing(self, tests: set[Test], overlap: int) -> set[Test]:
        """Those of the tests that some stretch of the bytes passes."""
        passed: set[Test] = set()
        data = b""
        for piece in self.pieces():
            data = data[-overlap:] + piece
            passed |= {test for test in tests - passed if test(data)}
            if passed == tests:
                break
        return passed

    @cached_property
    def _survey(self) -> tuple[bool, bytes]:
        """Whether it is UTF-8 up to any NUL, and the bytes around the first NUL."""
        decoder, valid, before = codecs.getincrementaldecoder("utf-8")(), True, b""
        pieces = self.pieces()
        for data in pieces:
            if 0 in data:
                data = before + data + next(pieces, b"")
                nul = data.find(0)
                return valid, data[max(0, nul - BEFORE_NUL) : nul + READ_BYTES]
            before = data
            try:
                if valid and (decoder.getstate()[0] or not data.isascii()):
                    decoder.decode(data)
            except UnicodeDecodeError:
                valid = False
        return valid and not decoder.getstate()[0], b""

    @property
    def has_nul(self) -> bool:
        return 0 in self.head or bool(self._survey[1])

    @cached_property
    def wide(self) -> str | None:
        """The UTF-16 or UTF-32 that all of it seems to be in."""
        return encodings.wide_of(self.head)

    @cached_property
    def appended(self) -> str | None:
        """The UTF-16 that follows plain text in it."""
        return utf16_runs.appended_codec(self._survey[1]) if self.has_nul else None

    @property
    def is_legacy(self) -> bool:
        """Whether it is text, and not UTF-8."""
        marked = self.head[:2] in encodings.UTF16_MARKS
        return not marked and self._survey == (False, b"") and encodings.is_text(self.head)

    @cached_property
    def is_iso_2022_jp(self) -> bool:
        is_ascii = self.head.isascii() and 0 not in self.head
        return is_ascii and bool(self.passing({code_pages.is_iso_2022_jp}, len(code_pages.KANJI_ESCAPE)))

    @cached_property
    def legacy_lines(self) -> bytes:
        return code_pages.sample_of(block.data for block in streams.blocks(self.part.open(), self.check))

    @cached_property
    def code_page(self) -> str | None:
        """The one to show it in."""
        if self.is_legacy:
            return code_pages.to_show(self.legacy_lines)
        return code_pages.ISO_2022_JP if self.is_iso_2022_jp else None
