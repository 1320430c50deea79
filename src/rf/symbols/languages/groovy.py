"""Groovy, as in Gradle's and Jenkins' scripts."""

from rf.symbols import bases
from rf.symbols.bare_text import BareText, at_separator
from rf.symbols.language import Language
from rf.symbols.line_patterns import DOUBLE_QUOTED, SINGLE_QUOTED, TOP, LinePatterns, Pattern, between
from rf.symbols.regexes import SLASH_COMMENT
from rf.symbols.structure import Definition

_ANNOTATIONS = r"(?:@[\w.]+(?:\([^()\n]*\))?[ \t]+)*"
_MODIFIER = r"(?:public|protected|private|static|final|abstract|synchronized|default|transient|volatile|def)\s+"
_TYPE = (
    r"(?:void|boolean|byte|char|short|int|long|float|double|(?:\w+\.)*[A-Z]\w*(?:<[\w<>?,.\[\] ]*>)?)(?:\[\])*[ \t]+"
)
_DECLARED = rf"(?:(?:{_MODIFIER})++(?:<[\w ,]+> *)?(?:{_TYPE})?|{_TYPE})"


class Groovy(LinePatterns):
    name = r"[\w$\x80-\xff]++"
    comments = rf"\A#![^\n]*|{SLASH_COMMENT}"
    strings = "|".join(
        [between('"""', '"""'), between("'''", "'''"), DOUBLE_QUOTED, SINGLE_QUOTED, r"~ ?/(?:[^/\\\n]++|\\.)*+/?"]
    )
    imports = r"import\b"
    decorators = r"@[\w.]++(?:\([^\n]*\))?[ \t\r]*$"
    patterns = (
        Pattern("class", rf"{_ANNOTATIONS}(?:{_MODIFIER})*+class\s+§"),
        Pattern("type", rf"{_ANNOTATIONS}(?:{_MODIFIER})*+(?:@?interface|trait|enum|record)\s+§"),
        Pattern("test", r"(?:def|void)\s+§\s*\(", name='"_*+"'),
        Pattern("function", rf"{_ANNOTATIONS}{_DECLARED}§\s*\("),
        Pattern("function", r"§\s*\([^()]*\)\s*\{", inside="class", name=r"[A-Z]\w*+"),
        Pattern("function", rf"{_DECLARED}§\s*=\s*\{{", inside=f"{TOP} class"),
        Pattern("target", r"task[ \t]+§"),
        Pattern("target", r"(?:task|stage|tasks\.(?:register|create))\s*\(\s*§", name='"_*+"'),
        Pattern("field", rf"{_ANNOTATIONS}{_DECLARED}§[ \t\r]*(?:[=;\n]|$)", inside="class type"),
        Pattern("variable", rf"{_ANNOTATIONS}{_DECLARED}§[ \t]*=", inside=TOP),
        Pattern("constant", r"§[ \t\r]*[,;(\n]", at_separator(r",;\n"), inside="type", name=r"[A-Z][A-Z_\d]*+"),
    )

    def counts(self, bare: BareText, found: Definition, outer: Definition) -> bool:
        """A closure's variables are local."""
        return found.kind != "variable" or bare.depth(found.span[0]) == 0


_PATTERNS = Groovy()
LANGUAGE = Language(
    name="groovy",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    package=r"^package +(?P<package>[\w.]+)",
    bases=bases.after_keywords,
    import_line=Groovy.imports,
)
