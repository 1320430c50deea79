"""Clojure."""

from rf.symbols.bare_text import BareText, by_layout
from rf.symbols.language import LOOSE, Language
from rf.symbols.line_patterns import LONG_DOUBLE_QUOTED, LinePatterns, Pattern

_METADATA = r"(?:\^(?:\{[^{}]*+\}|\S++)\s+)*+"


def _form(bare: BareText, start: int) -> int:
    return bare.closers[start] + 1 if start in bare.closers else by_layout(bare, start)


def _defined_by(words: str) -> str:
    return rf"\((?:[\w.-]+/)?(?:{words})\s+{_METADATA}§"


class Clojure(LinePatterns):
    name = r"""[^\s()\[\]{}"^;,~]++"""
    comments = r";[^\n]*"
    strings = rf"\\.|{LONG_DOUBLE_QUOTED}"
    imports = r"\(:?(?:require|import|use)\b"
    other_guesses = ((LOOSE, r"(?:[ \t]+|[^\n§]*\} )§\s"),)
    patterns = (
        Pattern("module", _defined_by("ns"), _form),
        Pattern("macro", _defined_by("defmacro"), _form),
        Pattern("type", _defined_by("defprotocol|defrecord|deftype|definterface|defstruct"), _form),
        Pattern("test", _defined_by("deftest"), _form),
        Pattern("variable", _defined_by("def|defonce"), _form),
        Pattern("function", _defined_by(r"def(?!ault|er)[\w-]+"), _form),
        Pattern("function", r"\(§\s+\[", _form, inside="type"),
    )

    def name_from(self, text: str) -> str:
        return text


_PATTERNS = Clojure()
LANGUAGE = Language(
    name="clojure",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Clojure.imports,
    comment_line=";",
    trailing_comment=r"\s;",
    header=r"[^\[]*\[(?:[^\[\]]|\[[^\[\]]*\])*\]",
)
