"""OCaml."""

from rf.symbols.bare_text import BareText, at_separator
from rf.symbols.language import Language
from rf.symbols.line_patterns import LONG_DOUBLE_QUOTED, TOP, LinePatterns, Pattern, between
from rf.symbols.regexes import up_to
from rf.symbols.structure import Definition

_OUTSIDE = f"{TOP} module class"
_TYPE_PARAMETERS = r"(?:nonrec\s+)?(?:[+-]?'\w+\s+|_\s+|\([^()]*\)\s*)?"
_CAPITALIZED = r"[A-Z][\w']*+"
_LET = r"(?:let(?:%\w+)?(?:\[@[^\]]*\])?(?:\s+rec)?|and)\s+(?!open\b|module\b|exception\b|_\s)"


class OCaml(LinePatterns):
    name = r"[A-Za-z_][\w']*+|\( *[-+*/<>=@^|&$%!?~:.]++ *\)"
    comments = r"\(\*(?:[^(*]++|\(\*(?:[^*]++|\*(?!\)))*+(?:\*\))?|\(|\*(?!\)))*+(?:\*\))?"  # they nest
    strings = "|".join([r"'(?:\\.|[^'\\\n])'", LONG_DOUBLE_QUOTED, between(r"\{(?P<tag>[a-z_]*+)\|", r"\|(?P=tag)\}")])
    imports = r"(?:open|include)\b"
    continuation = r"\||(?:end|struct|sig|object)\b"
    separators = r"{;=|\["
    patterns = (
        Pattern("module", r"module\s+(?:type\s+|rec\s+)?§", inside=_OUTSIDE),
        Pattern("module", r"and\s+§\s*[:=]", inside=_OUTSIDE, name=_CAPITALIZED),  # after `module rec`
        Pattern("class", r"class\s+(?:type\s+)?(?:virtual\s+)?(?:\[[^\]]*\]\s*)?§", inside=_OUTSIDE),
        Pattern("type", rf"(?:type|exception)\s+{_TYPE_PARAMETERS}§", inside=_OUTSIDE),
        Pattern("type", rf"and\s+{_TYPE_PARAMETERS}§\s*=\s*(?:[{{|]|[A-Z]\w*\s+(?:of\b|[|:]))", inside=_OUTSIDE),
        Pattern("anonymous", r"let(?:%\w+)?\s+§", inside=_OUTSIDE, name=r'\(\)|_(?!\w)|"_*+"'),
        Pattern("variable", rf"{_LET}§\s*(?::[^=]*)?=(?!\s*fun)", inside=_OUTSIDE),
        Pattern("function", rf"{_LET}§", inside=_OUTSIDE),
        Pattern("function", r"(?:val|external)\s+(?:(?:virtual|mutable)\s+)*§", inside=_OUTSIDE),
        Pattern("function", r"method!?\s+(?:(?:private|virtual)\s+)*§"),  # an object may be made anywhere
        Pattern("field", r"(?:mutable\s+)?§\s*:(?!:)", at_separator(";"), inside="type", name=r"[a-z_][\w']*+"),
        Pattern("constant", r"`?§(?!\.)", at_separator(r"|\n"), inside="type", name=_CAPITALIZED),
    )

    def counts(self, bare: BareText, found: Definition, outer: Definition) -> bool:
        """A `let` that has an `in` is local."""
        return not bare.text.endswith((b" in", b"\nin"), *found.span)

    def is_stub(self, data: bytes, found: Definition, decorators: bytes) -> bool:
        return data.startswith(b"val", found.span[0])

    def name_from(self, text: str) -> str:
        return text.strip("( )")


_PATTERNS = OCaml()
LANGUAGE = Language(
    name="ocaml",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=OCaml.imports,
    comment_line=r"\(\*",
    trailing_comment=r"\s\(\*",
    alias=r"(?:let|module|type|exception) +\w+ *= *(?P<old>[\w.]+)",  # any further word before the = is a parameter
    header=up_to("="),
)
