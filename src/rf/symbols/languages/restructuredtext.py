"""reStructuredText: titles, each of which runs to the next of its level or above, and the labels that links name."""

import re

from rf.core.limits import TEXT_CHARS
from rf.symbols.bare_text import BOM, compiled
from rf.symbols.language import LOOSE, NEVER, Language, in_one_pass
from rf.symbols.structure import Entry, Lines, Structure, trimmed
from rf.symbols.symbol import Rank, Span, Symbol

_RULE = r"\n(?P<rule>(?P<mark>[!-/:-@\[-`{-~])(?P=mark)++)[ \t\r]*+$"
_LABEL = r"^\.\. (?:_`?|\|)(?P<name>[^\n:|`_][^\n:|`]*+)(?:`?:|\|)[^\n]*+"
_COMMENT = r"^\.\.(?![^\n]*::| [_\[|]|\S)[^\n]*+(?:\n[ \t]++[^\n]*+)*+"


def _entry(lines: Lines, span: Span, name: Span, kind: str, prefix: str) -> Entry:
    text = " ".join(lines.data[name[0] : name[1]][:TEXT_CHARS].decode(errors="replace").split()).lstrip("\ufeff")
    line, name_line = lines.at(span[0]), lines.at(name[0])
    symbol = Symbol(
        name=text,
        kind=kind,
        line=line,
        end_line=line + lines.data.count(b"\n", span[0], trimmed(lines.data, *span)),
        name_line=name_line,
        signature=prefix + text,
        signature_end_line=name_line,
        rank=int(Rank.HEADING),
    )
    return Entry(symbol, span, name)


def _titles(data: bytes) -> list[tuple[int, Span, int]]:
    """(start, title, level). A level is a way to adorn a title, counted in the order of their first use."""
    titles = []
    levels: dict[tuple[bytes, bool], int] = {}
    for found in compiled(_RULE).finditer(data):
        start = data.rfind(b"\n", 0, found.start()) + 1
        title = data[start : found.start()].removeprefix(BOM).rstrip()
        above = data.rfind(b"\n", 0, max(0, start - 1)) + 1
        line_above = data[above:start].removeprefix(BOM).rstrip()
        has_overline = line_above == found["rule"]
        is_long_enough = len(found["rule"]) >= min(len(title.decode(errors="replace")), 4)
        stands_alone = has_overline or (not title[:1].isspace() and not re.match(rb"\w", line_above))
        if is_long_enough and stands_alone and re.search(rb"[0-9A-Za-z\x80-\xff]", title):
            level = levels.setdefault((found["mark"], has_overline), len(levels) + 1)
            titles.append((above if has_overline else start, (start, found.start()), level))
    return titles


def _structure(data: bytes) -> Structure:
    lines = Lines(data)
    entries = []
    next_at_level: dict[int, int] = {}
    for start, title, level in reversed(_titles(data)):
        end = min((at for other, at in next_at_level.items() if other <= level), default=len(data))
        next_at_level[level] = start
        entries.append(_entry(lines, (start, end), title, "heading", "#" * level + " "))
    for found in compiled(_LABEL).finditer(data):
        entries.append(_entry(lines, found.span(), found.span("name"), "target", ".. "))
    entries.sort(key=lambda entry: entry.span[0])
    return Structure(entries, [found.span() for found in compiled(_COMMENT).finditer(data)], [])


LANGUAGE = Language(
    name="restructuredtext",
    extractor=in_one_pass(_structure),
    guesses=((LOOSE, r"\.\. (?:_`?§`?:|\|§\|)| *`*§`*[ \t\r]*\n[=~^*#+\"'`-]{2}"),),
    import_line=NEVER,
    comment_line=NEVER,
    trailing_comment=NEVER,
    answers_to=lambda symbol, name: name in (symbol.name, symbol.name.strip("`")),
    is_prose=True,
)
