"""CMake."""

from rf.symbols.bare_text import BareText, through
from rf.symbols.language import LOOSE, Language, ends_with_name
from rf.symbols.line_patterns import HASH_COMMENT, LONG_DOUBLE_QUOTED, LinePatterns, Pattern, between, in_any_case
from rf.symbols.regexes import TRAILING_HASH
from rf.symbols.structure import Definition
from rf.symbols.symbol import Symbol


def _command(bare: BareText, start: int) -> int:
    return bare.outside_brackets("$", start)


class CMake(LinePatterns):
    name = r"[\w.+:-]++(?=[\s)])"
    comments = between(r"#\[(?P<level>=*)\[", r"\](?P=level)\]") + "|" + HASH_COMMENT
    strings = LONG_DOUBLE_QUOTED + r"|\\.|" + between(r"\[(?P<depth>=*)\[", r"\](?P=depth)\]")
    imports = r"(?i:include|find_package)\s*\("
    other_guesses = ((LOOSE, r"[ \t]+§\s"),)
    patterns = (
        Pattern("function", r"(?i:function)\s*\(\s*§", through(r"^[ \t]*+(?i:endfunction)\b[^\n]*")),
        Pattern("macro", r"(?i:macro)\s*\(\s*§", through(r"^[ \t]*+(?i:endmacro)\b[^\n]*")),
        Pattern("target", r"(?i:add_(?:executable|library|custom_target))\s*\(\s*§", _command),
        Pattern("variable", r"(?i:set|option|cmake_dependent_option)\s*\(\s*§", _command),
        Pattern("module", r"(?i:project)\s*\(\s*§", _command),
    )

    def is_scope(self, found: Definition) -> bool:
        return found.kind == "function"


def _answers_to(symbol: Symbol, name: str) -> bool:
    """Only commands have no letter case."""
    return (in_any_case if symbol.kind in ("function", "macro") else ends_with_name)(symbol, name)


_PATTERNS = CMake()
LANGUAGE = Language(
    name="cmake",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=CMake.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    ignores_case=True,
    answers_to=_answers_to,
)
