"""SQL, in the dialects of PostgreSQL, MySQL, SQLite, SQL Server and Oracle."""

import re

from rf.symbols.bare_text import BareText, at_separator, before, compiled
from rf.symbols.language import Language
from rf.symbols.line_patterns import LinePatterns, Pattern, between, in_any_case
from rf.symbols.regexes import up_to
from rf.symbols.structure import Definition, trimmed
from rf.symbols.symbol import Symbol

_PART = r'(?:[\w$#@\x80-\xff]++|"_*+"|\[[^\]\n]++\])'
_OPTIONS = (
    r"or\s+(?:replace|alter)|temp|temporary|global|local|unlogged|materialized|recursive|virtual|external|foreign"
    r"|unique|(?:non)?clustered|fulltext|spatial|bitmap|constraint|(?:no)?force|(?:non)?editionable|public"
    r"|(?:definer|algorithm)\s*=\s*\S+|sql\s+security\s+\w+"
)
_NO_COLUMN = (
    r"(?i:(?:constraint|like|period)\s|(?:primary|foreign)\s+key|(?:unique|check|exclude|fulltext|spatial)\b"
    r"|(?:key|index)\b(?!\s+(?:\w*char|text|\w*int|uuid)))"
)
_NEXT_STATEMENT = r"^[ \t]*+(?i:create\s(?!\s*temp|\s*table\s+#)|go[ \t\r]*$|delimiter\s|/[ \t\r]*$)"


def _create(things: str) -> str:
    return rf"(?i:create\s+(?:(?:{_OPTIONS})\s+)*(?:{things})\s+(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?(?!on\s))§"


def _statement(bare: BareText, start: int) -> int:
    """SQL Server needs no semicolons."""
    return min(bare.next(";", start)[1], bare.next(_NEXT_STATEMENT, start + 1)[0])


def _routine(bare: BareText, start: int) -> int:
    """A body in quotes is part of one statement. Any other runs to the END that closes its BEGIN."""
    end, limit = _statement(bare, start), bare.next(_NEXT_STATEMENT, start + 1)[0]
    if re.search(rb'(?i)\bas\s+"|\bexecute\s+(?:function|procedure)\b', bare.text[start:end]):
        return end
    depth = 0
    words = r"(?i)\b(?:(?P<opens>begin(?!\s+tran)|case)\b|end\b(?!\s+(?:if|loop|while|repeat|for)\b)(?:[ \t]+\w+)?;?)"
    for word in compiled(words).finditer(bare.text, start, limit):
        depth += 1 if word["opens"] else -1
        if depth <= 0 and word.end() >= end:
            return word.end()
    return end


def _member_routine(bare: BareText, start: int) -> int:
    """A package's specification only declares it."""
    semicolon = bare.next(";", start)[1]
    return _routine(bare, start) if bare.next(r"(?i)\b[ai]s\b", start)[0] < semicolon else semicolon


class Sql(LinePatterns):
    name = rf"{_PART}(?:\.{_PART})*+"
    comments = r"--[^\n]*|^#[ \t][^\n]*|" + between(r"/\*", r"\*/")
    strings = "|".join(
        [
            r"'(?:[^'\\]++|\\'(?=\w)|\\\\?)*+'?",  # only MySQL escapes a quote with a backslash
            r'"[^"\n]*+"?|`[^`\n]*+`?',
            between(r"(?<=\s)(?<!(?i:delimiter) )(?P<tag>\$\w*\$)(?<!(?i:end) \$\$)", "(?P=tag)"),  # not MySQL's $$
        ]
    )
    separators = "(,;"
    patterns = (
        Pattern("table", _create("table|view|index|sequence|synonym"), _statement),
        Pattern("table", _create("trigger|event|rule"), _routine),
        Pattern("function", _create("function|procedure|proc|aggregate"), _routine),
        Pattern("module", _create(r"package(?:\s+body)?"), before(_NEXT_STATEMENT)),
        Pattern("function", r"(?i:function|procedure)\s+§", _member_routine, inside="module"),
        Pattern("type", r"(?i:type)\s+§\s+(?i:is)\s", _statement, inside="module"),
        Pattern("type", _create(r"type(?:\s+body)?|domain"), _statement),
        Pattern("module", _create("schema|database"), _statement),
        Pattern("field", rf"(?!{_NO_COLUMN})§(?=\s+[\w\"\[]|\s*[,)])", at_separator(","), inside="table type"),
    )

    def counts(self, bare: BareText, found: Definition, outer: Definition) -> bool:
        """A column is an item of the list that follows the name of a table or a type."""
        if found.kind != "field":
            return True
        opening = compiled(r"\s*+(?i:[ai]s\s*+(?:record|object|table)?\s*+)?\(").match(bare.text, outer.name[1])
        if not opening or found.span[0] >= bare.closers.get(opening.end() - 1, 0):
            return False
        return bare.text[trimmed(bare.text, 0, found.span[0]) - 1] in b"(,"

    def is_stub(self, data: bytes, found: Definition, decorators: bytes) -> bool:
        """As in a package's specification."""
        return not compiled(r"(?i)\b(?:create|as|is)\b").search(data, *found.span)

    def name_from(self, text: str) -> str:
        return _unquoted(text)


def _unquoted(name: str) -> str:
    return re.sub(r'["`\[\]]', "", name)


def _answers_to(symbol: Symbol, name: str) -> bool:
    return in_any_case(symbol, _unquoted(name))


_PATTERNS = Sql()
LANGUAGE = Language(
    name="sql",
    extractor=_PATTERNS.extractor(),
    guesses=_PATTERNS.guesses(),
    import_line=Sql.imports,
    comment_line=r"--|/\*",
    trailing_comment=r"\s--",
    ignores_case=True,
    answers_to=_answers_to,
    header=up_to(r"(?i:\s(?:as|begin|return)\b)"),
)
