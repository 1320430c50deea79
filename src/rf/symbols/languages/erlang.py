"""Erlang."""

from rf.symbols.bare_text import at_separator, through
from rf.symbols.language import Language
from rf.symbols.line_patterns import LONG_DOUBLE_QUOTED, SINGLE_QUOTED, TOP, LinePatterns, Pattern, between
from rf.symbols.regexes import up_to
from rf.symbols.structure import Definition

_FORM = through(r"\.(?=[ \t\r]*+$)")


class Erlang(LinePatterns):
    name = r'\w[\w@]*+|"_*+"'
    comments = r"%[^\n]*"
    strings = "|".join([r"\$\\?.", between('"""', '"""'), LONG_DOUBLE_QUOTED, SINGLE_QUOTED])
    imports = r"-(?:include|include_lib|import)\b"
    decorators = r"-spec\s[^.]*+(?:\.(?![ \t\r]*+$)[^.]*+){0,20}+"
    separators = "{,"
    patterns = (
        Pattern("module", r"^-module\s*\(\s*§", _FORM),
        Pattern("macro", r"-\s*define\s*\(\s*§", _FORM, inside=TOP),
        Pattern("class", r"^-record\s*\(\s*§", _FORM),
        Pattern("type", r"^-(?:type|opaque|nominal)[\s(]+§", _FORM),
        Pattern("function", r"^-callback\s+§", _FORM),
        Pattern("function", r"^§\s*\(", _FORM, inside=TOP),  # with all its clauses
        Pattern("field", r"§\s*(?:[=,}]|::)", at_separator(","), inside="class"),
    )
    reach = 2

    def is_stub(self, data: bytes, found: Definition, decorators: bytes) -> bool:
        return data.startswith(b"-callback", found.span[0])


_PATTERNS = Erlang()
LANGUAGE = Language(
    name="erlang",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Erlang.imports,
    comment_line="%",
    trailing_comment=r"\s%",
    header=up_to("->"),
)
