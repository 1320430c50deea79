"""Julia."""

import re

from rf.symbols.bare_text import BareText, before, by_layout, compiled
from rf.symbols.language import Language
from rf.symbols.line_patterns import DOUBLE_QUOTED, HASH_COMMENT, TOP, LinePatterns, Pattern, between
from rf.symbols.regexes import IN_PARENTHESES, TRAILING_HASH, up_to
from rf.symbols.structure import Definition

_MACROS = r"(?:(?:\w+\.)?@(?!test|assert)\w+[ \t]+)*+"


def _block(bare: BareText, start: int) -> int:
    """With the `end` that is indented like its first line."""
    end = by_layout(bare, start)
    while found := compiled(rf"\n[ \t]{{{bare.indent(start)}}}(?:(end)|catch|finally)\b").match(bare.text, end):
        if found[1]:
            is_closed = b"\n" not in (text := bare.text[start:end].rstrip()) and text.endswith((b" end", b";end"))
            return end if is_closed else found.end()
        end = by_layout(bare, end + 1 + bare.indent(start))
    return end


def _module(bare: BareText, start: int) -> int:
    """Its body is seldom indented, so its `end` is the first that no definition or block at that depth takes."""
    indent = bare.indent(start)
    depth = 0
    opens = rf"{_MACROS}(?:(?:bare)?module|function|macro|(?:mutable )?struct|if|for|while|let|try|begin|quote)\b"
    block = rf"(?=\S)(?![^\n]*\bend[ \t\r;]*$)(?:{opens}|[^\n]*\b(?:begin|quote|let|do)\b)"
    lines = rf"^[ \t]{{{indent}}}(?:(?P<end>end\b)|{block})"
    for line in compiled(lines).finditer(bare.text, start - indent):
        depth += -1 if line["end"] else 1
        if depth <= 0:
            return line.end()
    return len(bare.text)


class Julia(LinePatterns):
    name = r"(?:\w++\.)*+(?:[A-Za-z_\x80-\xff][\w!\x80-\xff]*+|:?\(?[-+*/<>=!^&|]++\)?)"
    comments = "|".join([between("#=", "=#"), HASH_COMMENT, between(r'(?<![^\n ])(?<![^\n ] )"""', '"""')])
    strings = "|".join([between('"""', '"""'), DOUBLE_QUOTED, r"(?<![\w)\]'])'(?:\\.|[^'\\\n])'"])
    imports = r"(?:using|import)\s|include\("
    patterns = (
        Pattern("module", r"(?:bare)?module\s+§", _module),
        Pattern("function", rf"{_MACROS}function\s+§", _block),
        Pattern("macro", r"macro\s+§", _block),
        Pattern(
            "type", rf"(?:(?!@enum){_MACROS})?(?:(?:mutable\s+)?struct|(?:abstract|primitive)\s+type|@enum)\s+§", _block
        ),
        Pattern("constant", r"(?:global\s+)?const\s+§", inside=f"{TOP} module"),
        Pattern("test", r"@testset\s+§", _block, name='"_*+"'),
        Pattern(
            "function", rf"{_MACROS}§(?:\{{[^=\n]*\}})?{IN_PARENTHESES}(?:::\S+)?(?:\s+where\s[^=\n]*)?\s*=(?![=>])"
        ),
        Pattern(
            "field",
            r"(?:const\s+)?(?!end\b)§[ \t\r]*(?:::|=|\n|#)",
            before("$"),
            inside="type",
            name=r"[\w\x80-\xff]++",
        ),
    )

    def body_of(self, bare: BareText, found: Definition) -> int | None:
        """Braces hold the parameters of a type here, and no body."""
        if found.kind != "function":
            return None
        return min(bare.outside_brackets(r"[;\n]", found.name[1]), found.span[1])

    def name_from(self, text: str) -> str:
        return re.sub(r":?\((\W+)\)|:(?=\W+$)", r"\1", text.strip('"'))


_PATTERNS = Julia()
LANGUAGE = Language(
    name="julia",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Julia.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    header=up_to(r"(?<=\))\s+(?!where\b)|\s=\s"),
)
