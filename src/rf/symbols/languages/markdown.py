"""Markdown headings as symbols. Each runs to the next heading of its level or above."""

import re

from rf.core.limits import TEXT_CHARS
from rf.symbols.language import NEVER, Language, in_one_pass
from rf.symbols.structure import Entry, Lines, Structure
from rf.symbols.symbol import Rank, Symbol

_BLOCKS = (
    rb"\A---\r?\n(?s:.*?)\n---\r?$"  # front matter
    rb"|^[ \t]*(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)(?s:.*?)(?:\n[ \t]*(?P=fence)[`~]*[ \t\r]*$|\Z)"
    rb"|^(?P<comment><!--(?s:.*?)(?:-->|\Z))"
    rb"|^(?:\xef\xbb\xbf)? {0,3}(?P<hashes>#{1,6})[ \t]+(?P<title>\S[^\n]*)"
    rb"|^(?P<underlined>[^\s>|*+<-][^\n]*)\n(?P<underline>=+|-{2,})[ \t\r]*$"
)


def _headings(data: bytes) -> Structure:
    lines = Lines(data)
    blocks = list(re.finditer(_BLOCKS, data, re.MULTILINE))
    entries = []
    next_at_level = [len(data)] * 7
    for found in reversed(blocks):
        if found["hashes"]:
            group, level = "title", len(found["hashes"])
        elif found["underline"]:
            group, level = "underlined", 1 if found["underline"].startswith(b"=") else 2
        else:
            continue
        start, end = found.start(), next_at_level[level]
        next_at_level[level:] = [start] * (7 - level)
        title = " ".join(found[group][:TEXT_CHARS].decode(errors="replace").split()).lstrip("\ufeff")
        title = re.sub(r" #+$", "", title)
        line = lines.at(start)
        symbol = Symbol(
            name=title,
            kind="heading",
            line=line,
            end_line=line + data[start:end].rstrip().count(b"\n"),
            name_line=line,
            signature=f"{'#' * level} {title}",
            signature_end_line=line,
            rank=int(Rank.HEADING),
        )
        entries.append(Entry(symbol, (start, end), found.span(group)))
    return Structure(entries[::-1], [found.span() for found in blocks if found["comment"]], [])


LANGUAGE = Language(
    name="markdown",
    extractor=in_one_pass(_headings),
    extensions="md markdown mdx",
    import_line=NEVER,
    comment_line="<!--",
    answers_to=lambda symbol, name: symbol.name == name,
    is_prose=True,
)
