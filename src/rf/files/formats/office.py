"""The text of Office Open XML and OpenDocument files: a line for each paragraph, or for each row of a sheet."""

import posixpath
import re
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from rf.core.failure import Damaged, NotDecoded, TooLarge
from rf.core.limits import READ_BYTES, XML_DEPTH, XML_ELEMENT_BYTES
from rf.files.formats import archives
from rf.files.formats.shapes import Format, Part, in_memory

Event = tuple[str, str, dict[str, str]]  # "start" or "end" with a tag and its attributes, or "text" with the text
Texts = Iterator[tuple[str | None, str]]

SUFFIXES = (".docx", ".docm", ".dotx", ".xlsx", ".xlsm", ".xltx", ".pptx", ".pptm", ".odt", ".ods", ".odp")
SHEET_ROWS = 1 << 20  # the most that a spreadsheet can have
BLANKS = {"tab": "\t", "br": " ", "cr": " ", "line-break": " ", "s": " ", "noBreakHyphen": "-"}
# Text that a reader doesn't see there: pronunciation, and the copy of a drawing for older programs.
UNSEEN = ("rPh", "Fallback")
# The members with text that isn't in the body, a sheet or a slide.
ASIDES = r"(word|xl|ppt)/(\w+/)?(header|footer|footnotes|endnotes|\w*[cC]omment|chart|data|drawing)[\w-]*\.xml"
IMPORTED = (
    r"(?i)word/.*\.(mht|x?html?|rtf|txt|docx)"  # Word puts such a member's text in the body when it opens the file
)


def parts(file: IO[bytes], limit: int) -> Iterator[Part]:
    archive = archives.opened(file, limit)
    document = _Document(archive, limit)
    if texts := document.texts():
        yield from (in_memory(member, text.encode()) for member, text in texts if text.strip())
        yield from (part for part in archives.members(archive) if re.fullmatch(IMPORTED, part.member or ""))
        if any("/embeddings/" in name for name in archive.namelist()):
            raise NotDecoded("a nested archive")
    else:
        yield from archives.members(archive)


FORMAT = Format(
    "office", "document", parts, (archives.MARK,), SUFFIXES, needs_suffix=True, has_members=True, names=archives.names
)


class _Document:
    def __init__(self, archive: ZipFile, limit: int) -> None:
        self.archive = archive
        self.names = set(archive.namelist())
        self.limit = limit
        self.spent = 0

    def texts(self) -> Texts | None:
        """None for a zip file that is no document."""
        by_main_member = {
            "word/document.xml": self._word,
            "xl/workbook.xml": self._workbook,
            "ppt/presentation.xml": self._slides,
            "content.xml": self._open_document,
        }
        return next((read(main) for main, read in by_main_member.items() if main in self.names), None)

    def _spend(self, size: int) -> None:
        """A sheet can repeat a long string, or a row, far beyond the size of its XML."""
        self.spent += size
        if 0 < self.limit < self.spent:
            raise TooLarge

    def _events(self, name: str) -> Iterator[Event]:
        """Tags are without their prefixes."""
        if name not in self.names:
            raise Damaged
        events: list[Event] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _allow_no_subset
        parser.StartElementHandler = lambda tag, keys: events.append(("start", tag.rpartition(":")[2], keys))
        parser.EndElementHandler = lambda tag: events.append(("end", tag.rpartition(":")[2], {}))
        parser.CharacterDataHandler = lambda text: events.append(("text", text, {}))
        entry = self.archive.getinfo(name)
        self._spend(entry.file_size)
        read, depth, unseen_at = archives.read_member(self.archive, entry), 0, 0
        while True:
            data = read(READ_BYTES)
            try:
                parser.Parse(data, not data)
            except (expat.ExpatError, LookupError, ValueError):  # the latter for an unknown encoding
                raise Damaged from None
            for event in events:
                if event[0] == "start":
                    depth += 1
                    if not unseen_at and event[1] in UNSEEN:
                        unseen_at = depth
                if not unseen_at:
                    yield event
                if event[0] == "end":
                    unseen_at = 0 if unseen_at == depth else unseen_at
                    depth -= 1
            self._spend(XML_ELEMENT_BYTES * len(events) // 2)
            events.clear()
            if depth > XML_DEPTH:
                raise Damaged
            if not data:
                return

    def _paragraphs(self, name: str, paragraph: tuple[str, ...] = ("p", "comment", "threadedComment")) -> list[str]:
        lines: list[str] = []
        runs: list[str] = []
        in_text = False
        for kind, value, keys in self._events(name):
            if kind == "text":
                if in_text:
                    runs.append(value)
            elif value in ("t", "text"):
                in_text = kind == "start"
            elif kind == "start" and value in BLANKS and _attribute(keys, "pos") is None:  # a tab stop has a position
                runs.append(BLANKS[value])
            elif value in paragraph and (kind == "end" or runs):
                lines.append(_one_line(runs))
                runs = []
        return lines

    def _links(self, name: str) -> dict[str, str]:
        """The members that this one refers to, by their ids."""
        folder, file = posixpath.split(name)
        listing = f"{folder}/_rels/{file}.rels"
        if listing not in self.names:
            return {}
        return {
            keys.get("Id", ""): posixpath.normpath(posixpath.join(folder, keys["Target"])).lstrip("/")
            for _, _, keys in self._events(listing)
            if "Target" in keys
        }

    def _listed(self, main: str, tag: str) -> list[tuple[dict[str, str], str]]:
        """The attributes and the member of each sheet or slide, in their order."""
        links = self._links(main)
        entries = [keys for kind, value, keys in self._events(main) if (kind, value) == ("start", tag)]
        return [(keys, links.get(_attribute(keys, "id") or "", "")) for keys in entries]

    def _asides(self) -> Texts:
        for name in sorted(self.names):
            if re.fullmatch(ASIDES, name):
                yield posixpath.basename(name).removesuffix(".xml"), _joined(self._paragraphs(name))

    def _word(self, main: str) -> Texts:
        yield None, _joined(self._paragraphs(main))
        yield from self._asides()

    def _slides(self, main: str) -> Texts:
        slides = [name for _, name in self._listed(main, "sldId") if name] or self._numbered("ppt/slides/slide")
        for number, slide in enumerate(slides, 1):
            yield f"slide {number}", _joined(self._paragraphs(slide))
            for name in self._links(slide).values():
                if name.startswith("ppt/notesSlides/"):
                    yield f"slide {number} notes", _joined(self._paragraphs(name))
        yield from self._asides()

    def _numbered(self, start: str) -> list[str]:
        return sorted((name for name in self.names if name.startswith(start)), key=lambda name: (len(name), name))

    def _workbook(self, main: str) -> Texts:
        shared = "xl/sharedStrings.xml"
        strings = self._paragraphs(shared, ("si",)) if shared in self.names else []
        strings_by_number = {str(number): text for number, text in enumerate(strings)}
        for number, (keys, name) in enumerate(self._listed(main, "sheet"), 1):
            rows = self._rows(name or f"xl/worksheets/sheet{number}.xml", strings_by_number)
            yield keys.get("name") or f"sheet {number}", _joined(rows)
        yield from self._asides()

    def _rows(self, name: str, strings: dict[str, str]) -> list[str]:
        """Each on the line of its own number, with tabs between the cells."""
        rows: list[str] = []
        cells: list[str] = []
        runs: list[str] = []
        in_text = is_shared = False
        for kind, value, keys in self._events(name):
            if kind == "text":
                if in_text:
                    runs.append(value)
            elif value in ("v", "t"):
                in_text = kind == "start"
            elif (kind, value) == ("start", "c"):
                runs, is_shared = [], keys.get("t") == "s"
            elif value == "c":
                cells.append(strings.get("".join(runs), "") if is_shared else _one_line(runs))
                self._spend(len(cells[-1]))
            elif (kind, value) == ("start", "row"):
                self._pad(rows, _number(keys.get("r")) - 1 - len(rows))
            elif value == "row":
                rows.append("\t".join(cells))
                cells = []
        return rows

    def _pad(self, rows: list[str], count: int) -> None:
        count = max(0, min(count, SHEET_ROWS - len(rows)))
        self._spend(count)
        rows += [""] * count

    def _open_document(self, main: str) -> Texts:
        yield from self._open_texts(main, None)
        if "styles.xml" in self.names:
            yield from self._open_texts("styles.xml", "headers and footers")

    def _open_texts(self, name: str, member: str | None) -> Texts:
        lines: list[str] = []
        runs: list[str] = []
        open_paragraphs = slides = repeats = 0
        is_spreadsheet = False
        for kind, value, keys in self._events(name):
            if kind == "text":
                if open_paragraphs:
                    runs.append(value)
            elif value in ("p", "h"):
                open_paragraphs += 1 if kind == "start" else -1
                if is_spreadsheet:
                    runs.append("\t" if kind == "end" else "")
                elif kind == "end" or runs:
                    lines.append(_one_line(runs))
                    runs = []
            elif kind == "end":
                if is_spreadsheet and value == "table-row":
                    lines.append(_one_line(runs).removesuffix("\t"))
                    self._pad(lines, repeats - 1)
                    runs = []
            elif value in BLANKS and open_paragraphs:
                runs.append(BLANKS[value] * min(_number(_attribute(keys, "c")), 100))
            elif value == "spreadsheet":
                is_spreadsheet = True
            elif value == "table-row":
                repeats = _number(_attribute(keys, "number-rows-repeated"))
            elif value == "page" or (value == "table" and is_spreadsheet):
                yield member, _joined(lines)
                slides += 1
                member, lines = _attribute(keys, "name") if is_spreadsheet else f"slide {slides}", []
        yield member, _joined(lines)


def _allow_no_subset(name: str, system_id: str | None, public_id: str | None, has_subset: bool) -> None:
    """No office program declares entities, and a few lines of them can expand to gigabytes."""
    if has_subset:
        raise Damaged("XML that declares entities")


def _attribute(keys: dict[str, str], name: str) -> str | None:
    """Under any prefix."""
    return next((value for key, value in keys.items() if key.endswith(f":{name}")), None)


def _number(text: str | None) -> int:
    return int(text[:9]) if text and text.isdecimal() else 1


def _one_line(runs: list[str]) -> str:
    return "".join(runs).replace("\n", " ")


def _joined(lines: list[str]) -> str:
    return "\n".join(lines).rstrip("\n") + "\n"
