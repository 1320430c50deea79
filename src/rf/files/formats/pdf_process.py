"""The program that reads PDFs for `pdf`. It ends at once if a page takes too long, or if its input closes.

For each file it writes lines of JSON: `{}` when it has the file, `page`, `text` and `seconds` for each page, and last
`unread` with a cause, or `{}`.
"""

import ctypes
import faulthandler
import os
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import orjson
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rf.core.limits import PDF_MEMORY_BYTES, PDF_PAGE_SECONDS

if sys.platform == "linux":
    import resource

IDLE_SECONDS = 2
# pdfium joins a word that a hyphen broke across lines, and leaves one of the first two in that place.
NOT_TEXT = dict.fromkeys(map(ord, "\ufffe\x02\0\r"))
NOTE_KEYS = (b"Contents", b"V")  # a comment, and what was filled into a form


def main() -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # the caller's limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (PDF_MEMORY_BYTES, PDF_MEMORY_BYTES))
    files: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=(files,), daemon=True).start()
    try:
        _answer(files.get())
        while True:
            _answer(files.get(timeout=IDLE_SECONDS))
    finally:
        os._exit(0)


def _listen(files: "queue.Queue[bytes]") -> None:
    try:
        while True:
            pieces = []
            while size := int(sys.stdin.buffer.readline()):
                pieces.append(sys.stdin.buffer.read(size))
            files.put(b"".join(pieces))
    finally:
        os._exit(0)


def _answer(data: bytes) -> None:
    _reply()
    unread = _read(data)
    _reply(**({"unread": unread} if unread else {}))


def _reply(**keys: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(keys) + b"\n")
    sys.stdout.buffer.flush()


@contextmanager
def _in_time() -> Iterator[None]:
    """Nothing can interrupt pdfium, so a watchdog ends the process."""
    faulthandler.dump_traceback_later(PDF_PAGE_SECONDS, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def _read(data: bytes) -> str | None:
    """Replies with each page, and returns what wasn't read."""
    try:
        with _in_time():
            document = pdfium.PdfDocument(data)
            count, attachments = len(document), document.count_attachments()
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return "an encrypted PDF" if is_locked else "a damaged PDF"
    unread, has_text = "a PDF's attachments" if attachments else None, False
    for index in range(count):
        start = time.process_time()
        try:
            with _in_time():
                text = _text_of(document[index])
        except pdfium.PdfiumError:
            text, unread = "", "a damaged PDF"
        if text is None:
            unread = unread or "a PDF's scanned pages"
        has_text = has_text or bool(text)
        _reply(page=index + 1, text=text or "", seconds=time.process_time() - start)
    document.close()
    return unread if has_text else "a PDF without text"


def _text_of(page: Any) -> str | None:
    """None for a page that has only pictures."""
    try:
        printed = page.get_textpage().get_text_range(errors="replace")
        texts = [printed, *(note.replace("\r\n", "\n").replace("\r", "\n") for note in _notes(page))]
        text = "".join(each.translate(NOT_TEXT).removesuffix("\n") + "\n" for each in texts if each.strip())
        if not text and any(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])):
            return None
        return text
    finally:
        page.close()


def _notes(page: Any) -> Iterator[str]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        for key in NOTE_KEYS:
            size = raw.FPDFAnnot_GetStringValue(note, key, None, 0)
            buffer = (ctypes.c_ushort * (size // 2))()
            raw.FPDFAnnot_GetStringValue(note, key, buffer, size)
            yield bytes(buffer).decode("utf-16-le", "replace").removesuffix("\0")
        raw.FPDFPage_CloseAnnot(note)
