"""Bodies as the plain view prints them: a long comment by its start, and a long class as its outline."""

import re
from collections.abc import Iterator

from rf.core.limits import COMMENT_LINES_KEPT, LONG_CLASS_LINES, LONG_COMMENT_LINES
from rf.core.lines import Entry, ShownSymbol
from rf.search.excerpts.labels import MaskedCode

CLASS_KINDS = ("class", "type", "module")
DOCSTRING = re.compile(rb"[rRuU]?(\"\"\"|''')")
LINE_COMMENT = re.compile(rb"//|#|--|;|%")


def with_short_comments(file: MaskedCode, entries: list[Entry], longest: int = LONG_COMMENT_LINES) -> list[Entry]:
    """`entries` are lines of bodies, in order. A line that matches always stays."""
    spare: set[int] = set()
    after_comment = 0
    for entry in entries:
        if entry.text and entry.line >= after_comment:
            after_comment = _end_of_comment(file, entry.line) + 1
            if after_comment - entry.line > longest and _is_prose(file, entry.line):
                spare.update(range(entry.line + COMMENT_LINES_KEPT, after_comment))
    spare -= {entry.line for entry in entries if entry.match}
    spare = {line for line in spare if line - 1 in spare or line + 1 in spare}  # one line is shorter than its note
    kept: list[Entry] = []
    for entry in entries:
        if entry.line in spare and kept and kept[-1].text:
            kept[-1] = kept[-1]._replace(left_out=kept[-1].left_out + 1)
        else:
            kept.append(entry)
    return kept


def _end_of_comment(file: MaskedCode, first: int) -> int:
    """The last line of what looks like a comment or a docstring that begins on this line."""
    text, last = file.lines[first - 1].strip(), first
    quotes = DOCSTRING.match(text)
    if quotes or text.startswith(b"/*"):
        closer, rest = (quotes[1], text[quotes.end() :]) if quotes else (b"*/", text[2:])
        while closer not in rest and last < len(file.lines):
            rest, last = file.lines[last], last + 1
        has_code_after = bool(rest.partition(closer)[2].strip())
        return max(first, last - 1) if has_code_after else last
    if opener := LINE_COMMENT.match(text):
        while last < len(file.lines) and file.lines[last].lstrip().startswith(opener[0]):
            last += 1
    return last


def _is_prose(file: MaskedCode, line: int) -> bool:
    """Three quotes may also open a query or a template, and # a directive."""
    if not DOCSTRING.match(file.lines[line - 1].strip()):
        return file.is_comment(line)
    above = (file.lines[number].partition(b" #")[0].strip() for number in range(line - 2, -1, -1))
    return next(filter(None, above), b"").endswith(b":")


def outline_of_class(file: MaskedCode, symbol: ShownSymbol) -> list[Entry] | None:
    """Its head, and then its members. None unless it is long and has methods."""
    if symbol.kind not in CLASS_KINDS or symbol.end_line - symbol.line < LONG_CLASS_LINES:
        return None
    members = list(_members(file, symbol))
    if not any(member.kind in ("method", "function", *CLASS_KINDS) for member in members):
        return None
    first = symbol.line
    last = max(first, members[0].line - 1)
    while last > first and not file.lines[last - 1].strip():
        last -= 1
    lines = [Entry(number, text=file.text(number), symbol=symbol) for number in range(first, last + 1)]
    head = with_short_comments(file, lines, longest=COMMENT_LINES_KEPT + 1)
    return head + [Entry(member.line, symbol=member) for member in members]


def _members(file: MaskedCode, owner: ShownSymbol) -> Iterator[ShownSymbol]:
    """Without what lies inside them."""
    taken_to = 0
    for symbol in file.code.outline():
        is_inside = owner.line <= symbol.line <= symbol.end_line <= owner.end_line
        if is_inside and symbol.name.startswith(owner.name + ".") and symbol.line >= taken_to:
            taken_to = symbol.end_line + (symbol.end_line > symbol.line)
            yield file.shown(symbol)
