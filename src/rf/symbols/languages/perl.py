"""Perl."""

from rf.symbols.bare_text import at_separator, before
from rf.symbols.language import Language
from rf.symbols.line_patterns import BLOCK, DOUBLE_QUOTED, SINGLE_QUOTED, TOP, LinePatterns, Pattern, between
from rf.symbols.regexes import TRAILING_HASH

_NEXT_PACKAGE = r"^[ \t{]*+package\s"


class Perl(LinePatterns):
    name = r"\w++(?:::\w++)*+"
    comments = "|".join([r"(?<![^\s;{}(),])#[^\n]*", between(r"^=[a-z]", r"^=cut\b"), r"^__DATA__\b(?s:.*)"])
    strings = "|".join(
        [
            between(r"""<<~?["']?(?P<end>[A-Z_][A-Z_\d]*+)(?=["';,)\s])""", r"^[ \t]*+(?P=end)\r?$"),
            r"""\\.|\$["'#]""",
            r"~ *+[ms]?/(?:[^/\\\n]++|\\.)*+",
            DOUBLE_QUOTED,
            SINGLE_QUOTED,
        ]
    )
    imports = r"(?:use|require)\s+[A-Za-z]"
    separators = "{;"
    patterns = (
        Pattern("module", r"(?:package|class)\s+§[^;{\n]*\{"),
        Pattern("module", r"package\s+§[^;{\n]*;", before(_NEXT_PACKAGE)),
        Pattern("function", r"(?:(?:my|our|async)\s+)?(?:sub|method)\s+§(?!\s*(?:\([^()]*\)\s*)?;)"),
        Pattern("function", r"\*§\s*=\s*sub\b"),
        Pattern("constant", r"use\s+constant\s+§(?=\s*(?:=>|,))", name=r'\w++|"_++"'),
        Pattern(BLOCK, r"use\s+§\s*\{", name="constant"),
        Pattern("constant", r"§\s*=>", at_separator(","), inside=BLOCK),
        Pattern("field", r"has\s+§\s*(?:=>|;)", name=r'\w++|"_++"'),
        Pattern("variable", r"(?:our|^my)\s+[$@%]§", inside=f"{TOP} module"),
    )
    modules_are_types = True


_PATTERNS = Perl()
LANGUAGE = Language(
    name="perl",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Perl.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
)
