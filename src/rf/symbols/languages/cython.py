"""Cython, whose C declarations Python's grammar can't read."""

from rf.symbols.language import Language
from rf.symbols.line_patterns import BLOCK, DOUBLE_QUOTED, SINGLE_QUOTED, TOP, LinePatterns, Pattern, between
from rf.symbols.regexes import TRAILING_HASH, up_to

_TYPE = r"(?:[\w.]++(?:\[[^\]\n]*\])?[ \t*&]++|\([^()\n]*\) +)*"


class Cython(LinePatterns):
    strings = "|".join([between('"""', '"""'), between("'''", "'''"), DOUBLE_QUOTED, SINGLE_QUOTED])
    imports = r"c?import\b|from\s+\S+\s+c?import\b"
    decorators = "@"
    patterns = (
        Pattern("class", r"(?:cdef +(?:public +|api +)*)?(?:cpp)?class +§"),
        Pattern("type", r"c(?:p?def|typedef) +(?:packed +|public +)?(?:struct|union|enum|fused) +§"),
        Pattern("function", rf"(?:(?:async +)?def +|cp?def +{_TYPE})§ *\("),
        Pattern("type", rf"ctypedef +{_TYPE}§[ \t\r]*$"),
        Pattern("field", rf"cdef +{_TYPE}§[ \t\r]*(?:[=,\[\n]|$)", inside="class"),
        Pattern(BLOCK, r"§ *:", inside="class", name="cdef"),
        Pattern("field", rf"{_TYPE}§[ \t\r]*(?:[=,\[\n]|$)", inside=BLOCK),
        Pattern("variable", rf"(?:cdef +{_TYPE}|DEF +)?§ *=(?!=)", inside=f"{TOP} class"),
    )
    comments_are_docs = False
    reach = 0


_PATTERNS = Cython()
LANGUAGE = Language(
    name="cython",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    family="python",
    import_line=Cython.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    header=up_to(":"),
)
