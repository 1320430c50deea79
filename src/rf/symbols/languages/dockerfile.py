"""Dockerfiles: their stages, arguments and variables."""

from collections.abc import Iterator

from rf.symbols.bare_text import BareText, before, compiled
from rf.symbols.language import LOOSE, Language
from rf.symbols.line_patterns import LinePatterns, Pattern, between
from rf.symbols.regexes import TRAILING_HASH
from rf.symbols.structure import Definition

_FROM = r"(?i:from)[ \t]+(?:--\S+[ \t]+)*"
_NEXT_STAGE = rf"^{_FROM}"


class Dockerfile(LinePatterns):
    name = r"[\w.-]++"
    comments = r"^[ \t]*+#[^\n]*"
    # A line that is continued is one line.
    strings = r"\\[ \t\r]*+\n(?:[ \t]*+#[^\n]*+\n)*+|" + between(r"""<<-?["']?(?P<end>[A-Z_]++)""", r"^\t*(?P=end)\b")
    other_guesses = ((LOOSE, r"[^\n§]*\s§="),)
    patterns = (
        Pattern("target", rf"{_FROM}\S+[ \t]+(?i:as)[ \t]+§", before(_NEXT_STAGE)),
        Pattern("variable", r"(?i:arg|env)[ \t]+§", before("$")),
    )

    def definitions(self, bare: BareText) -> Iterator[Definition]:
        """One instruction may set several variables."""
        for found in super().definitions(bare):
            yield found
            if found.kind == "variable":
                others = compiled(r'(?<=[\s"])([\w.-]++)=').finditer(bare.text, found.name[1], found.span[1])
                yield from (found._replace(name=other.span(1)) for other in others)

    def is_scope(self, found: Definition) -> bool:
        return False


_PATTERNS = Dockerfile()
LANGUAGE = Language(
    name="dockerfile",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Dockerfile.imports,
    comment_line="#",
    trailing_comment=TRAILING_HASH,
)
