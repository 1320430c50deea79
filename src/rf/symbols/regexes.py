"""Pieces of regex that several languages share."""

from rf.symbols.language import LOOSE, METHOD, MINOR, SIGNATURE

STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
SLASH_COMMENT = r"//[^\n]*|/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)"
TRAILING_HASH = r"\s#\s"
TRIPLE_QUOTED = r'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
HEREDOC = r"""<<[<~-]? ?["'\\]?(?P<end>[A-Z_]+)\b.*?(?:\n[ \t]*(?P=end)\b|\Z)"""
TITLE = r"""(?P<quote>["'`])(?P<title>(?:(?!(?P=quote))[^\\\n]|\\.)+)(?P=quote)"""
MODIFIERS = r"[ \t]*+(?:\*/ *)?(?:[\w@]+(?:\([^()\n§]*\))? +)*?"
ARGUMENTS = r"\((?:[^(){};]++|\((?:[^(){};]++|\([^()]*+\))*+\))*+\)"
IN_PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"  # three deep

_TYPE = r"[ \t]*+(?!return|new |throw|else|await|yield|case )(?=[\w@<(\[])[\w@<>\[\]().,?&*: \t]*[\w>\])?*&][ \t]+"
_TYPE_PARAMETERS = r"(?:<[\w, ]*>)?"
_START_OF_BODY = r"(?:\{|=>|throws[^;{]*\{|where |:)"
# Guesses for the members of a class, where the type comes before the name as in Java.
TYPED_MEMBERS = (
    (METHOD, rf"(?:{_TYPE}(?:\w+\.)?|[ \t]*)§{_TYPE_PARAMETERS}\s*{ARGUMENTS}\s*{_START_OF_BODY}"),
    (SIGNATURE, rf"{_TYPE}§{_TYPE_PARAMETERS}\s*\("),
    (SIGNATURE, r"(?=[^\n§]*\b(?:public|protected|private|internal|static|const)\b)[^\n§(]*§\s*[=;,{\[]"),
    # an enum's constant
    (LOOSE + 1, r"[ \t]+§(?:\(.*\))?\s*(?:[,{}]|=[^;\n]*\n)|[^\n§]*\benum\b[^\n§]*§|[ \t]+(?:[A-Z_]+, *)*§ *[,;(]"),
    (LOOSE, _TYPE + r"(?:\w+(?: = [^\n,;(]*)?, *)*§\s*[=;,{]"),
    (MINOR, r"[^\n§]*\brecord [^\n§]*[\w>\]?.] §\s*[,)=]|[^\n§(]*(?:\([^()]*\)[^\n§(]*)*[\w>\]?] §\s*(?:[,)]|\n)"),
)


def up_to(mark: str) -> str:
    """All before the first such mark that stands outside parentheses and strings."""
    return rf'(?:{IN_PARENTHESES}|"[^"]*+"|[^("])*?(?={mark})'


def titled(words: str) -> tuple[int, str]:
    """The guess for a test whose title follows one of these words."""
    return MINOR, rf"""[ \t]*(?:await )?(?:{words})\b[^\n§]*["'`][^\s"'`§]*§["'`]"""


def braced_header(keywords: str) -> str:
    """From the modifiers before one of the keywords to the end of the line that opens its block."""
    return rf"(?:[\w@()]+ +)*?(?:{keywords})[^{{}};]{{0,600}}\{{[ \t\r]*\n"
