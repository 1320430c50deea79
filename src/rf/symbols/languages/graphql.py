"""GraphQL schemas and operations."""

from rf.symbols import bases
from rf.symbols.bare_text import BareText
from rf.symbols.language import Language
from rf.symbols.line_patterns import DOUBLE_QUOTED, HASH_COMMENT, TOP, LinePatterns, Pattern, between
from rf.symbols.regexes import TRAILING_HASH
from rf.symbols.structure import Definition


def _member(bare: BareText, start: int) -> int:
    return bare.outside_brackets(r"[,}]|\n(?![ \t]*+@)", start)


class GraphQl(LinePatterns):
    comments = HASH_COMMENT + "|" + between('"""', '"""')  # a description is documentation
    strings = DOUBLE_QUOTED
    continuation = r"[|&=]"
    separators = "{,"
    patterns = (
        Pattern("type", r"(?:extend\s+)?(?:type|interface|input|enum|union|scalar)\s+§", inside=TOP),
        Pattern("function", r"(?:(?:query|mutation|subscription|fragment)\s+|directive\s+@)§", inside=TOP),
        Pattern("field", r"§\s*[:(]", _member, inside="type"),
        Pattern("constant", r"§(?=[ \t\r]*(?:[\n,@}#]|$))", _member, inside="type"),
    )

    def counts(self, bare: BareText, found: Definition, outer: Definition) -> bool:
        """The lines of a union, or of a list of interfaces, are outside any braces."""
        return outer.kind == TOP or bare.depth(found.span[0]) > 0


_PATTERNS = GraphQl()
LANGUAGE = Language(
    name="graphql",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    bases=bases.after_keywords,
    import_line=GraphQl.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
)
