"""The text of odt, ods, odp and odg files."""

import re
from collections.abc import Iterator

from rf.core.failure import NotDecoded
from rf.files.formats.office_package import BLANKS, Keys, Package, attribute, labels, number, one_line, text_of
from rf.files.formats.shapes import Part

MANIFEST = "META-INF/manifest.xml"
MOST_SPACES = 100
# Drawings, comments and notes lie inside a paragraph. Only their own paragraphs and descriptions are text.
INSETS = ("annotation", "note", "frame", "custom-shape", "g")
PARAGRAPHS = ("p", "h", "desc")


def parts(package: Package) -> Iterator[Part] | None:
    """None for a package of another family."""
    if MANIFEST in package.members and any(tag == "encryption-data" for _, tag, _ in package.events(MANIFEST)):
        raise NotDecoded("an encrypted document")
    return _parts(package) if "content.xml" in package.members else None


def _parts(package: Package) -> Iterator[Part]:
    yield from _Content(package, None).read("content.xml")
    if "styles.xml" in package.members:
        yield from _Content(package, "headers and footers").read("styles.xml")
    for name in package.members:
        if name.endswith("/content.xml"):  # an embedded chart or document
            yield from _Content(package, name.removesuffix("/content.xml"), is_embedded=True).read(name)
    if "meta.xml" in package.members:
        yield from package.properties("meta.xml")
    if any(re.fullmatch(r"Object \d+", name) for name in package.members):  # that of another program
        package.note(NotDecoded("a nested archive"))


class _Content:
    """Reads one member."""

    def __init__(self, package: Package, member: str | None, is_embedded: bool = False) -> None:
        self.package, self.member, self.is_embedded = package, member, is_embedded
        self.lines: list[str] = []
        self.deleted: list[str] = []
        self.cells: list[str] = []
        self.sheet_names: list[str] = []
        self.open: list[list[str] | None] = [None]  # the runs of each open paragraph, and None for an inset
        self.is_spreadsheet = self.in_changes = False
        self.pages = self.repeats = 0

    def read(self, name: str) -> Iterator[Part]:
        for kind, value, keys in self.package.events(name):
            if kind == "text":
                self._add(value)
            elif kind == "end":
                self._end(value)
            elif self._begins_a_member(value):
                yield from text_of(self.member, self.lines)
                self._begin_member(keys)
            else:
                self._start(value, keys)
        cut_short = [one_line(runs) for runs in self.open if runs]
        yield from text_of(self.member, self.lines + self.cells + cut_short)
        yield from text_of("tracked deletions", filter(None, self.deleted))
        yield from labels("sheet names", self.sheet_names)

    def _begins_a_member(self, tag: str) -> bool:
        return not self.is_embedded and tag == ("table" if self.is_spreadsheet else "page")

    def _begin_member(self, keys: Keys) -> None:
        self.pages += 1
        self.lines, self.member = [], f"slide {self.pages}"
        if self.is_spreadsheet:
            self.member = attribute(keys, "name") or f"sheet {self.pages}"
            self.sheet_names.append(self.member)

    def _add(self, text: str) -> None:
        runs = self.open[-1]
        if runs is not None:
            runs.append(text)

    def _start(self, tag: str, keys: Keys) -> None:
        if tag in PARAGRAPHS:
            self.open.append([])
        elif tag in INSETS:
            self.open.append(None)
        elif tag in BLANKS:
            self._add(BLANKS[tag] * min(number(attribute(keys, "c")), MOST_SPACES))
        elif tag == "spreadsheet":
            self.is_spreadsheet = True
        elif tag == "tracked-changes":
            self.in_changes = True
        elif tag == "table-row":
            self.repeats = number(attribute(keys, "number-rows-repeated"))

    def _end(self, tag: str) -> None:
        if tag in PARAGRAPHS:
            self._paragraphs().append(one_line(self.open.pop() or []))
        elif tag in INSETS:
            self.open.pop()
        elif tag == "tracked-changes":
            self.in_changes = False
        elif tag == "table-row" and self.is_spreadsheet:
            self.lines.append("\t".join(self.cells))
            self.cells = []
            self.package.pad(self.lines, self.repeats - 1)

    def _paragraphs(self) -> list[str]:
        """Where the paragraph that ends belongs."""
        if self.in_changes:
            return self.deleted
        return self.cells if self.is_spreadsheet else self.lines
