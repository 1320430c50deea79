"""R."""

from rf.symbols.bare_text import BareText
from rf.symbols.language import Language, ends_with_name
from rf.symbols.line_patterns import LONG_DOUBLE_QUOTED, TOP, LinePatterns, Pattern
from rf.symbols.regexes import TRAILING_HASH, up_to
from rf.symbols.structure import Definition
from rf.symbols.symbol import Rank, Symbol

_FUNCTION = r"\s*(?:function\b|\\\()"
_ASSIGNED = r"§[ \t]*(?:<<?-|=(?!=))"
_CLASS = r"\s*(?:\w+::)?(?:R6Class|setRefClass|setClass|new_class|ggproto)\("
_QUOTED = '"_++"'


def _argument(bare: BareText, start: int) -> int:
    return bare.outside_brackets(r"[,)]", start)


class R(LinePatterns):
    name = rf"[A-Za-z.\x80-\xff][\w.\x80-\xff]*+|{_QUOTED}"
    strings = rf"{LONG_DOUBLE_QUOTED}|'(?:[^'\\]++|\\(?s:.))*+'?|`[^`\n]*+`?"
    imports = r"(?:library|require|source)\("
    patterns = (
        Pattern("class", _ASSIGNED + _CLASS),
        Pattern("class", r"set(?:Ref)?Class\(\s*§", name=_QUOTED),
        Pattern("function", r"set(?:Generic|Method)\(\s*§", name=_QUOTED),
        Pattern("test", r"test_that\(\s*§", name=_QUOTED),
        Pattern("function", r"§[ \t]*<<?-" + _FUNCTION),
        Pattern("function", r"^§[ \t]*=" + _FUNCTION),
        Pattern("function", r"§[ \t]*=" + _FUNCTION, _argument),
        Pattern("field", r"(?!public|private|active|inherit)§[ \t]*=(?!=)", _argument, inside="class"),
        Pattern("variable", rf"(?:^|(?=[^\n=]*<-)){_ASSIGNED}", inside=TOP),
    )
    reach = 2  # members are in `list(...)`, inside the call that makes a class

    def counts(self, bare: BareText, found: Definition, outer: Definition) -> bool:
        """`error = function(e)` in a call is no definition."""
        is_argument = bare.depth(found.span[0]) > 0 and b"<-" not in bare.text[found.name[1] : found.name[1] + 20]
        return found.kind != "function" or outer.kind != "function" or not is_argument


def _answers_to(symbol: Symbol, name: str) -> bool:
    """A dot is a letter here: `print.cart` is no `cart`, but a method of `print`."""
    is_nested = symbol.rank != Rank.TOP_LEVEL and symbol.rank != Rank.VARIABLE
    return ends_with_name(symbol, name.replace("$", ".")) if is_nested else symbol.name == name


_PATTERNS = R()
LANGUAGE = Language(
    name="r",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=R.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
    answers_to=_answers_to,
    header=up_to(r"(?<=\))"),
)
