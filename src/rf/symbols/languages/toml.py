"""TOML. A table is a key, as it would be in JSON."""

import re
from dataclasses import replace

from rf.symbols.bare_text import BareText, at_separator, before
from rf.symbols.language import Language
from rf.symbols.line_patterns import DOUBLE_QUOTED, TOP, LinePatterns, Pattern, between
from rf.symbols.regexes import TRAILING_HASH
from rf.symbols.structure import Definition, Entry, Structure

_PART = r'(?:[\w-]++|"_*+")'
_PATH = rf"{_PART}(?: *\. *{_PART})*+"
_HEADER = r"\[\[? *§ *\]\]?(?=[ \t\r]*(?:$|\n|#))"
_NEXT_HEADER = r"^[ \t]*+" + _HEADER.replace("§", _PATH)


class Toml(LinePatterns):
    name = _PATH
    strings = "|".join([between('"""', '"{3,5}'), between("'''", "'{3,5}"), DOUBLE_QUOTED, r"'[^'\n]*+'?"])
    patterns = (
        Pattern("key", _HEADER, before(_NEXT_HEADER, outermost=True), inside=TOP),
        Pattern("key", r"§[ \t]*=", at_separator(r"\n")),
    )
    comments_are_docs = False

    def body_of(self, bare: BareText, found: Definition) -> int:
        """A signature never has the value, which may be long or secret."""
        return found.name[1] + bare.text.count(b"[", found.span[0], found.name[0])

    def structure(self, data: bytes) -> Structure:
        structure = super().structure(data)
        entries: list[Entry] = []
        table = None
        for entry in structure.entries:
            if table and entry.span[0] < table.span[1]:
                entry = entry._replace(symbol=entry.symbol._replace(outer_lines=(table.symbol.line,)))
            else:
                table = entry
            entries.append(entry)
        return replace(structure, entries=entries)

    def name_from(self, text: str) -> str:
        return re.sub(r""" *(\.) *|["']""", r"\1", text)


_PATTERNS = Toml()
LANGUAGE = Language(
    name="toml",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Toml.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    is_data=True,
)
