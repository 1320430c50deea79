"""PowerShell."""

from rf.symbols import bases
from rf.symbols.bare_text import at_separator
from rf.symbols.language import Language
from rf.symbols.line_patterns import TOP, LinePatterns, Pattern, between, in_any_case
from rf.symbols.regexes import TRAILING_HASH

_TYPE = r"(?:\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]\s*)*+"
_MEMBER = rf"(?i:(?:static|hidden)\s+)*+{_TYPE}(?i:(?:static|hidden)\s+)*+"
_SCOPE = r"(?i:(?:global|script|local|private):)?"


class PowerShell(LinePatterns):
    name = r"[\w\x80-\xff-]++"
    comments = between("<#", "#>") + r"|(?<![^\s;{}()])#[^\n]*"
    strings = "|".join(
        [between(r"""@(?P<quote>["'])\r?\n""", r"^(?P=quote)@"), r'`.|"(?:[^"`\n]++|`.)*+"?', r"'[^'\n]*+'?"]
    )
    imports = r"(?i:import-module|using)\s|\.\s"
    patterns = (
        Pattern("function", rf"(?i:function|filter|workflow|configuration)\s+{_SCOPE}§"),
        Pattern("class", r"(?i:class)\s+§"),
        Pattern("type", r"(?i:enum)\s+§"),
        Pattern("test", r"(?:Describe|Context|It)\s+§", name='"_*+"'),
        Pattern("function", rf"{_MEMBER}§\s*\(", inside="class"),
        Pattern("field", rf"{_MEMBER}\$§", inside="class"),
        Pattern("constant", r"§", at_separator(r";\n"), inside="type"),
        Pattern("variable", rf"{_TYPE}\${_SCOPE}§\s*=", at_separator(r"\n"), inside=TOP),
    )


_PATTERNS = PowerShell()
LANGUAGE = Language(
    name="powershell",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    bases=bases.after_colon,
    import_line=PowerShell.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    ignores_case=True,
    answers_to=in_any_case,
)
