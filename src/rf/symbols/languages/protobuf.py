"""Protocol Buffers."""

from rf.symbols.bare_text import BareText
from rf.symbols.language import Language
from rf.symbols.line_patterns import LinePatterns, Pattern
from rf.symbols.regexes import SLASH_COMMENT
from rf.symbols.structure import Definition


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
        Pattern("anonymous", r"extend\s+§\s*\{", _block, name=r"[\w.]++"),
        Pattern("field", r"oneof\s+§\s*\{", _block),
        Pattern("module", r"package\s+§\s*;", _block, name=r"[\w.]++"),
        Pattern("constant", r"§\s*=\s*-?\d", _block, inside="type"),
        Pattern(
            "field",
            r"(?!option\b)(?:(?:optional|required|repeated)\s+)?(?:map\s*<[^>]*>\s*|[\w.]+\s+)§\s*=\s*\d",
            _block,
            inside="type field anonymous",
        ),
    )

    def is_scope(self, found: Definition) -> bool:
        return found.kind != "field"  # the members of a oneof are its message's

    def is_local(self, found: Definition) -> bool:
        return False


_PATTERNS = Protobuf()
LANGUAGE = Language(
    name="protobuf",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Protobuf.imports,
)
