"""Protocol Buffers."""

import re

from rf.symbols.bare_text import BareText
from rf.symbols.language import Language, ends_with_name
from rf.symbols.line_patterns import LinePatterns, Pattern
from rf.symbols.regexes import SLASH_COMMENT
from rf.symbols.symbol import Symbol


def _block(bare: BareText, start: int) -> int:
    """Or statement, if it has none."""
    end = bare.outside_brackets("[{;]", start, openers=r"(\[")
    return bare.closers.get(end, end) + 1


class Protobuf(LinePatterns):
    comments = SLASH_COMMENT
    imports = r"import\b"
    separators = "{};"
    patterns = (
        Pattern("type", r"(?:message|enum)\s+§\s*\{", _block),
        Pattern("class", r"service\s+§\s*\{", _block),
        Pattern("function", r"rpc\s+§\s*\(", _block),
        Pattern("holder", r"extend\s+§\s*\{", _block, name=r"[\w.]++"),
        Pattern("field", r"oneof\s+§\s*\{", _block),
        Pattern("module", r"package\s+§\s*;", _block, name=r"[\w.]++"),
        Pattern("constant", r"§\s*=\s*-?\d", _block, inside="type"),
        Pattern(
            "field",
            r"(?!option\b)(?:(?:optional|required|repeated)\s+)?(?:map\s*<[^>]*>\s*|[\w.]+\s+)§\s*=\s*\d",
            _block,
            inside="type field holder",
        ),
    )


def _answers_to(symbol: Symbol, name: str) -> bool:
    """Code knows a member of a oneof, which by custom has no capital, as its message's."""
    without_oneof = re.sub(r"\.[a-z]\w*(?=\.\w+$)", "", symbol.name)
    return ends_with_name(symbol, name) or ends_with_name(symbol._replace(name=without_oneof), name)


_PATTERNS = Protobuf()
LANGUAGE = Language(
    name="protobuf",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    answers_to=_answers_to,
    package=r"^package +(?P<package>[\w.]+)",
    import_line=Protobuf.imports,
)
