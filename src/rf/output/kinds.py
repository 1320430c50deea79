"""The kinds of row that a search's hits make. Each knows its JSON, its plain view, and how it is paged."""

from collections.abc import Callable
from typing import NamedTuple

from rf.core.findings import Hit
from rf.core.lines import Entry, Excerpt
from rf.core.request import Detail, Request
from rf.core.result import Json
from rf.output import plain_rows, rows
from rf.output.plain_matches import match_lines
from rf.output.plain_symbols import symbol_lines
from rf.output.style import Style


class Verdicts(NamedTuple):
    """What a headline says of no row, of one and of several."""

    none: str
    one: str
    many: str


class RowKind(NamedTuple):
    fields: Callable[[Excerpt, list[Entry], Request], Json]
    lines: plain_rows.DrawLines = plain_rows.no_lines  # below the row's heading
    is_read: bool = True  # its file is read again for the page
    has_entries: bool = True
    in_order: bool = True  # its entries are of no use in pieces taken here and there
    has_bodies: bool = False  # of the first definitions
    by_folder: bool = True  # a cut page counts the rows of each folder
    unit: str = "line"  # what an entry is called
    verdicts: Verdicts | None = None  # where its rows are no matches, so that nothing is said of rg

    def row(self, hit: Hit, excerpt: Excerpt, entries: list[Entry], request: Request, continued: bool) -> Json:
        return rows.heading(hit) | self.fields(excerpt, entries, request) | rows.marks(entries, continued)

    def listing(self, envelope: Json, style: Style) -> str:
        return plain_rows.listing(envelope["data"], self.lines, style)


FILES = RowKind(rows.of_file, is_read=False, has_entries=False)
COUNTS = RowKind(rows.of_count, has_entries=False)
MATCHES = RowKind(rows.of_matches, match_lines, in_order=False)
DEFINITIONS = RowKind(
    rows.of_definitions,
    symbol_lines,
    has_bodies=True,
    verdicts=Verdicts("no definition was found", "file defines it", "files define it"),
)
OUTLINE = RowKind(
    rows.of_outline,
    symbol_lines,
    unit="symbol",
    verdicts=Verdicts("no file is in a language that has symbols", "file of code", "files of code"),
)
TEXT = RowKind(
    rows.of_text, plain_rows.text_lines, by_folder=False, verdicts=Verdicts("nothing was read", "target", "targets")
)
KINDS: dict[Detail, RowKind] = {
    "file": FILES,
    "count": COUNTS,
    "matches": MATCHES,
    "definitions": DEFINITIONS,
    "outline": OUTLINE,
    "text": TEXT,
}


def kind_of(request: Request) -> RowKind:
    return KINDS[request.detail]
