"""Makefiles."""

from collections.abc import Iterator

from rf.symbols.bare_text import BareText, before, compiled, through
from rf.symbols.language import LIKELY, Language
from rf.symbols.line_patterns import TOP, LinePatterns, Pattern
from rf.symbols.regexes import TRAILING_HASH
from rf.symbols.structure import Definition
from rf.symbols.symbol import Symbol

_WORD = r"(?:[^\s:=#$()]|\$[({][^\s(){}]*+[)}]|\$\$?)++"
_NO_DIRECTIVE = r"(?<!\t)(?!(?:ifn?eq|ifn?def|else|-?include|vpath|export|unexport|override)\s)"
_VARIABLE = r"(?:[^\s:=#$()+?!]|\$[({][^\s(){}]*+[)}])++"
_CONDITIONAL = r"(?:ifn?eq|ifn?def|else|endif)\b[^\n]*+"


def _rule(bare: BareText, start: int) -> int:
    """To the last line of its recipe, which conditionals may interrupt."""
    found = compiled(rf"[^\n]*+(?:\n(?: *+(?:{_CONDITIONAL}|\r?)\n)*+\t[^\n]*+)*+").match(bare.text, start)
    return found.end() if found else start


class Make(LinePatterns):
    name = _WORD
    strings = r"\\\r?\n|\\#"  # a line that is continued is one line
    imports = r"-?include\s"
    other_guesses = ((LIKELY, r"[^\s#][^\n§:=]* §[^\n:=]*:(?!=)"),)
    patterns = (
        Pattern("macro", r"(?:(?:override|export) +)*define +§", through(r"^[ \t]*+endef\b"), inside=TOP),
        Pattern(
            "variable", r"(?:(?:override|export) +)*§[ \t]*(?::{1,3}|[?!])?=", before("$"), inside=TOP, name=_VARIABLE
        ),
        Pattern("target", rf"{_NO_DIRECTIVE}(?!\.[A-Z_]+ *:)§(?:[ \t]+{_WORD})*+[ \t]*&?::?+(?!=)", _rule, inside=TOP),
    )

    def definitions(self, bare: BareText) -> Iterator[Definition]:
        """A rule may have several targets."""
        for found in super().definitions(bare):
            yield found
            name = found.name
            while found.kind == "target" and (more := compiled(rf"[ \t]++({_WORD})").match(bare.text, name[1])):
                name = more.span(1)
                yield found._replace(name=name)

    def name_from(self, text: str) -> str:
        return text


def _answers_to(symbol: Symbol, name: str) -> bool:
    """A target is a file's name, in which a dot qualifies nothing."""
    return name in (symbol.name, symbol.name.rpartition("/")[2])


_PATTERNS = Make()
LANGUAGE = Language(
    name="make",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Make.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    answers_to=_answers_to,
)
