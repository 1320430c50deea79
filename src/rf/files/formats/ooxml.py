"""The text of docx, xlsx and pptx files. Members are found by relationships, else by their usual names."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from rf.core.failure import NotDecoded
from rf.files.formats.office_package import BLANKS, Keys, Package, attribute, labels, number, one_line, text_of
from rf.files.formats.shapes import Part

USUAL_ROOTS = {"word/document.xml": "document", "xl/workbook.xml": "workbook", "ppt/presentation.xml": "presentation"}
PARAGRAPHS = ("p", "comment", "threadedComment", "cm", "pt", "si")
TEXTS = ("t", "text", "delText", "v")
DELETIONS = ("del", "moveFrom")
MARGINS = ("oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter")  # of a printed sheet
MARGIN_CODE = r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|[0-9]+|.)'  # a font, a colour, a size, or a letter for a place or field
ESCAPE = r"_x([0-9A-Fa-f]{4})_"  # how a sheet holds a control character


class Role(NamedTuple):
    """How to tell members of one sort: by the last word of a relationship's type, or by their usual names."""

    kinds: str
    names: str


# Text that isn't in the body, a sheet or a slide.
ASIDES = Role(
    "header footer footnotes endnotes comments threadedComment chart chartEx chartUserShapes diagramData drawing",
    r"(word|xl|ppt)/(\w+/)?(header|footer|footnotes|endnotes|\w*[cC]omment|chart|data|drawing)[\w-]*\.xml",
)
IMPORTED = Role("aFChunk", r"(?i)word/.*\.(mht|x?html?|rtf|txt|docx)")  # Word puts their text in the body on opening
EMBEDDED = Role("oleObject package", r".*/embeddings/.*")
PROPERTIES = Role("core-properties", r"docProps/core\.xml")
STRINGS = Role("sharedStrings", r"xl/sharedStrings\.xml")


class Link(NamedTuple):
    id: str
    kind: str
    target: str


def parts(package: Package) -> Iterator[Part] | None:
    """None for a package of another family."""
    document = _Document(package)
    readers = {"document": document.word, "workbook": document.workbook, "presentation": document.slides}
    linked = [link.target for link in document.links("") if link.kind == "officeDocument"]
    for main in filter(None, map(package.find, [*linked, *USUAL_ROOTS])):
        root = USUAL_ROOTS.get(main.lower()) or next((tag for _, tag, _ in package.events(main)), "")
        if root in readers:
            return document.with_the_rest(main, readers[root])
    return None


class _Document:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.links = cache(self._links)
        self.reached: list[Link] = []
        self.margins: list[str] = []
        self.deleted: list[str] = []  # the runs that tracked changes have deleted, with line ends between passages

    def with_the_rest(self, main: str, body: Callable[[str], Iterator[Part]]) -> Iterator[Part]:
        self.reached = self._reached_from(main)
        yield from body(main)
        for name in self._members(ASIDES):
            yield from text_of(posixpath.basename(name).removesuffix(".xml"), self._paragraphs(name))
        yield from text_of("tracked deletions", filter(None, "".join(self.deleted).split("\n")))
        yield from (self.package.members[name] for name in self._members(IMPORTED))
        for name in self._members(PROPERTIES):
            yield from self.package.properties(name)
        if self._members(EMBEDDED):
            self.package.note(NotDecoded("a nested archive"))

    def word(self, main: str) -> Iterator[Part]:
        return text_of(None, self._paragraphs(main))

    def slides(self, main: str) -> Iterator[Part]:
        slides = [name for _, name in self._listed(main, "sldId") if name] or self._numbered("ppt/slides/slide")
        for place, slide in enumerate(slides, 1):
            yield from text_of(f"slide {place}", self._paragraphs(slide))
            for link in self.links(slide):
                if link.kind == "notesSlide" or link.target.startswith("ppt/notesSlides/"):
                    yield from text_of(f"slide {place} notes", self._paragraphs(link.target))

    def workbook(self, main: str) -> Iterator[Part]:
        strings = [text for name in self._members(STRINGS)[:1] for text in self._paragraphs(name)]
        strings_by_number = {str(place): _unescaped(text) for place, text in enumerate(strings)}
        sheets = self._listed(main, "sheet")
        for place, (keys, name) in enumerate(sheets, 1):
            rows = self._rows(name or f"xl/worksheets/sheet{place}.xml", strings_by_number)
            yield from text_of(keys.get("name") or f"sheet {place}", rows)
        yield from labels("headers and footers", dict.fromkeys(filter(None, self.margins)))
        yield from labels("sheet names", [keys.get("name", "") for keys, _ in sheets])

    def _links(self, name: str) -> list[Link]:
        """To the members that this one refers to. The package itself has the empty name."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = []
        for _, _, keys in self.package.events(listing) if self.package.find(listing) else ():
            if "Target" in keys and keys.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, keys["Target"].replace("\\", "/"))).lstrip("/")
                kind = keys.get("Type", "").rpartition("/")[2]
                links.append(Link(keys.get("Id", ""), kind, self.package.find(target) or target))
        return links

    def _reached_from(self, main: str) -> list[Link]:
        waiting, seen, reached = ["", main], {"", main}, []
        while waiting:
            for link in self.links(waiting.pop()):
                reached.append(link)
                if link.target not in seen:
                    seen.add(link.target)
                    waiting.append(link.target)
        return reached

    def _members(self, role: Role) -> list[str]:
        """Those that a relationship names come first."""
        members, kinds = self.package.members, role.kinds.split()
        linked = sorted(link.target for link in self.reached if link.kind in kinds and link.target in members)
        usual = sorted(name for name in members if re.fullmatch(role.names, name))
        return list(dict.fromkeys(linked + usual))

    def _listed(self, main: str, tag: str) -> list[tuple[Keys, str]]:
        """The attributes and the member of each sheet or slide, in their order."""
        targets = {link.id: link.target for link in self.links(main)}
        entries = [keys for kind, value, keys in self.package.events(main) if (kind, value) == ("start", tag)]
        return [(keys, targets.get(attribute(keys, "id") or "", "")) for keys in entries]

    def _numbered(self, start: str) -> list[str]:
        names = [name for name in self.package.members if name.startswith(start)]
        return sorted(names, key=lambda name: (len(name), name))

    def _paragraphs(self, name: str) -> list[str]:
        """A text box lies inside a paragraph, and its own paragraphs don't split that one."""
        lines: list[str] = []
        open_paragraphs: list[list[str]] = [[]]
        in_text, deletions = False, 0
        for kind, value, keys in self.package.events(name):
            if kind == "text":
                if in_text:
                    self._add(value, open_paragraphs[-1], is_deleted=deletions > 0)
            elif value in TEXTS:
                in_text = kind == "start"
            elif value in DELETIONS:
                deletions += 1 if kind == "start" else -1
            elif value in PARAGRAPHS and kind == "start":
                open_paragraphs.append([])
            elif value in PARAGRAPHS:
                lines.append(one_line(open_paragraphs.pop()))
                self._end_deletion()
            elif kind == "start" and value in BLANKS and not _is_tab_stop(keys):
                self._add(BLANKS[value], open_paragraphs[-1], is_deleted=deletions > 0)
        return lines + [one_line(runs) for runs in open_paragraphs if runs]

    def _add(self, text: str, runs: list[str], is_deleted: bool) -> None:
        if is_deleted:
            self.deleted.append(text)
        else:
            runs.append(text)
            self._end_deletion()

    def _end_deletion(self) -> None:
        if self.deleted and self.deleted[-1] != "\n":
            self.deleted.append("\n")

    def _rows(self, name: str, strings: dict[str, str]) -> list[str]:
        """Each on the line of its own number, with tabs between the cells."""
        rows: list[str] = []
        cells: list[str] = []
        runs: list[str] = []
        in_text = is_shared = False
        for kind, value, keys in self.package.events(name):
            if kind == "text":
                if in_text:
                    runs.append(value)
            elif value in ("v", "t"):
                in_text = kind == "start"
            elif value in MARGINS:
                if kind == "end":
                    self.margins.append(re.sub(MARGIN_CODE, _margin_text, one_line(runs)).strip())
                runs, in_text = [], kind == "start"
            elif (kind, value) == ("start", "c"):
                runs, is_shared = [], keys.get("t") == "s"
            elif value == "c":
                cells.append(strings.get("".join(runs).strip(), "") if is_shared else _unescaped(one_line(runs)))
                self.package.spend(len(cells[-1]))
            elif (kind, value) == ("start", "row"):
                self.package.pad(rows, number(keys.get("r")) - 1 - len(rows))
            elif value == "row":
                rows.append("\t".join(cells))
                cells = []
        return rows


def _is_tab_stop(keys: Keys) -> bool:
    return "pos" in keys or attribute(keys, "pos") is not None


def _margin_text(code: re.Match[str]) -> str:
    return {"&&": "&", "&L": "\t", "&C": "\t", "&R": "\t"}.get(code[0], "")


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return one_line([re.sub(ESCAPE, lambda escape: chr(int(escape[1], 16)), text).replace("\0", "")])
