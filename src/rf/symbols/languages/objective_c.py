"""Objective-C."""

import re
from dataclasses import replace

from rf.symbols import bases
from rf.symbols.bare_text import BareText, at_separator, before, through
from rf.symbols.language import BODY, SIGNATURE, Language, ends_with_name
from rf.symbols.line_patterns import DOUBLE_QUOTED, SINGLE_QUOTED, TOP, LinePatterns, Pattern
from rf.symbols.regexes import IN_PARENTHESES, SLASH_COMMENT
from rf.symbols.structure import Definition, Entry, Structure
from rf.symbols.symbol import Symbol

_SELECTOR_BYTES = 1500
_END = through(r"^[ \t]*+@end\b")
_ATTRIBUTES = rf"(?:\s+(?:[A-Z]+_[A-Z_]+|__\w+)(?:{IN_PARENTHESES})?)*"
_TYPE = r"(?!return\b|else\b|typedef\b)(?:\w++(?:\s*<[^;(){}\n]*>)?[ \t*]++)+"


def _declaration(bare: BareText, start: int) -> int:
    """To its semicolon, or to the end of its block."""
    end = bare.outside_brackets(r"\{|;(?!\s*\{)|^@end", start, openers="(")
    return bare.closers.get(end, end) + 1


def _statement(bare: BareText, start: int) -> int:
    return bare.outside_brackets(r";|^@end", start) + 1


class ObjectiveC(LinePatterns):
    comments = SLASH_COMMENT
    strings = rf"{DOUBLE_QUOTED}|{SINGLE_QUOTED}|\\\r?\n"
    imports = r"#\s*(?:import|include)\b|@import\b"
    patterns = (
        Pattern("class", r"@(?:interface|implementation)\s+§", _END),
        Pattern("type", r"@protocol\s+§(?!\s*[;,])", _END),
        Pattern("function", rf"[-+]\s*{IN_PARENTHESES}\s*§", _declaration, inside="class type"),
        Pattern("field", r"@property\b[^;^]*\(\s*\^(?:\s*_+\w+\s)?\s*§\s*\)", _statement),
        Pattern("field", rf"@property\b[^;^]*?[\s*]§{_ATTRIBUTES}\s*;", _statement),
        Pattern("macro", r"#\s*define\s+§", before("$")),
        Pattern("type", r"typedef\s+(?:NS|CF)_\w*(?:ENUM|OPTIONS)\s*\([^,()]*,\s*§", _statement),
        Pattern("type", r"typedef\s[^;({]*\(\s*[*^]\s*§\s*\)", _statement),
        Pattern("type", r"(?:typedef\s+)?(?:struct|enum|union)\s+§\s*[{:]", _statement),
        Pattern("type", rf"typedef\s(?:[^;{{]*+\{{[^{{}}]*+\}}\s*|[^;{{]*?[\s*])§{_ATTRIBUTES}\s*;", _statement),
        Pattern("function", rf"^{_TYPE}§\s*{IN_PARENTHESES}{_ATTRIBUTES}\s*[{{;]", _declaration, inside=f"{TOP} class"),
        Pattern("variable", rf"^{_TYPE}§\s*(?:\[\w*\]\s*)?(?:=|{_ATTRIBUTES};)", _statement, inside=f"{TOP} class"),
        Pattern("field", rf"(?!extern|\w+_EXPORT){_TYPE}§\s*(?:\[\w*\]|: *\d+)?;", _statement, inside="class type"),
        Pattern("constant", rf"§{_ATTRIBUTES}\s*[=,}}]", at_separator(","), inside="type"),
    )

    def body_of(self, bare: BareText, found: Definition) -> int | None:
        if found.kind != "function":
            return None
        return min(bare.outside_brackets("[{;]", found.name[1], openers="("), found.span[1])

    def is_stub(self, data: bytes, found: Definition, decorators: bytes) -> bool:
        return data.endswith(b";", *found.span)

    def structure(self, data: bytes) -> Structure:
        structure = super().structure(data)
        return replace(structure, entries=[_with_selector(data, each) for each in structure.entries])


def _with_selector(data: bytes, entry: Entry) -> Entry:
    """A method is named by all its keywords: `initWithFrame:style:`."""
    symbol, start = entry.symbol, entry.name[1]
    if not symbol.signature.startswith(("-", "+")):
        return entry
    head = data[start : start + _SELECTOR_BYTES].decode(errors="replace")
    head = re.split("[{;]", re.sub(f"{SLASH_COMMENT}|{IN_PARENTHESES}", " ", head))[0]
    keywords = re.findall(r"(?<!\w)(\w*+) *:", head)
    return entry._replace(symbol=symbol._replace(name=symbol.name + "".join(f"{each}:" for each in keywords)))


def _answers_to(symbol: Symbol, name: str) -> bool:
    """A method answers to its first keyword too."""
    spellings = symbol.name, symbol.name.removesuffix(":"), symbol.name.partition(":")[0]
    return any(ends_with_name(symbol._replace(name=each), name) for each in spellings)


def _bases(text: str) -> list[str]:
    """`: NSObject <NSCopying>`"""
    return bases.names_in(bases.flattened(text.partition("\n")[0].partition("//")[0], "()"))


def is_header(data: bytes) -> bool:
    """Whether a `.h` file is in this language."""
    return b"@end" in data and re.search(rb"(?m)^@(?:interface|protocol)\b", data) is not None


HEADER_GUESSES = (
    (BODY, r"@(?:interface|protocol) +§|typedef +NS_\w+ *\(\w+, *§"),
    (SIGNATURE, r"[-+] *\([^\n§]*\) *§|@property\b[^\n§]*§"),
)
_PATTERNS = ObjectiveC()
LANGUAGE = Language(
    name="objective-c",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=ObjectiveC.imports,
    bases=_bases,
    answers_to=_answers_to,
)
