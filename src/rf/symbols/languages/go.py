"""Go."""

import re
from collections.abc import Iterator

from rf.symbols.bases import flattened, names_in
from rf.symbols.grammar import Grammar, Named, Node, receiver_of
from rf.symbols.language import BODY, LIKELY, LOOSE, METHOD, MINOR, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import SLASH_COMMENT, STRING, TITLE, titled
from rf.symbols.slices import Layout

_TEST_WORDS = r"\w+\.Run|F?(?:Describe|Context|When|It)"


class Go(Grammar):
    name = "go"
    nodes = {
        "function": "function_declaration method_declaration method_elem",
        "type": "type_spec type_alias",
        "constant": "const_spec",
        "variable": "var_spec",
        "field": "field_declaration",
    }
    anonymous = "func_literal"
    imports = "import_declaration"
    calls = "call_expression"
    test_words = _TEST_WORDS
    test_title = rf"\(\s*{TITLE}\s*,[^\n]*\bfunc\b"
    layout = Layout(texts=rf"{SLASH_COMMENT}|{STRING}|`[^`]*`")

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        names = node.field_children("name")
        if kind == "field" and not names:  # an embedded type is a field of its own name
            names = node.find_all(kind="type_identifier")[:1]
        for name in names:
            if name.is_named() and name.text() != "_":
                yield Named(name, kind, receiver_of(node))


def _bases(text: str) -> list[str]:
    """The types that a struct or an interface embeds."""
    text = flattened(re.sub(Go.layout.texts, "", text, flags=re.DOTALL), "[]")
    body = re.match(r"\s*(?:struct|interface)\s*\{(.*)\}", text, re.DOTALL)
    members = re.split(r"[\n;]", flattened(body[1], "{}")) if body else []
    return [name for member in members if re.fullmatch(r"\s*\*?[\w.]+\s*", member) for name in names_in(member)]


LANGUAGE = Language(
    name="go",
    extractor=parsed_by(Go()),
    guesses=(
        (BODY, r"(?:func|[ \t]*type) +§|\t§ +(?:struct|interface) *\{"),
        (METHOD, r"func *\([^()]*\) *§"),
        (VARIABLE, r"(?:var|const) +(?:\w+, *)*§"),
        (LIKELY, r"\t(?:\w+, *)*§(?:, *\w+)*(?: +[\w.*\[\]]+)? += "),
        (LOOSE + 1, r"\t§(?:\([^()]*\) +[\w(*\[<]|[ \t]*(?://|\r?\n))"),
        (LOOSE, r"\t§(?: +[\w*\[]|\()"),
        (MINOR, r"\t+(?:\w+, *)*§(?:, *\w+)*[ \t]+[\w*\[<]|\t+\*?(?:\w+\.)?§[ \t]*(?:\[|//|`|\r?\n)"),
        (MINOR, r"[^\n§]*\bstruct *\{[^\n§}]*§| +§ +[\w*\[]"),
        titled(_TEST_WORDS),
    ),
    import_line=r'import\b|(?:[\w.]+ +)?"[\w./-]+"\s*$',
    package=r"^package +(?P<package>\w+)",
    bindings=(r"""^(?:import +|\t)(?P<new>\w+) +"(?P<module>[^"\n]*/)?(?P<old>[\w.-]+)\"""",),
    bases=_bases,
    types_are_open=True,
    nearest_base_wins=True,
)
