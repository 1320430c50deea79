"""C. Its guesses and its reading of declarations also serve C++."""

import re
from collections.abc import Iterator

from rf.symbols import c_text
from rf.symbols.c_slices import MacroSlicer
from rf.symbols.grammar import Grammar, Named, Node, Prepared, first_child
from rf.symbols.language import BODY, LIKELY, LOOSE, MACRO, MINOR, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import ARGUMENTS, titled
from rf.symbols.structure import Definition

_QUALIFIERS = r"(?:\s*+(?:[\w&]++(?:\([^()]*\))?|->[^;{]*))*+"
_BEFORE_TYPE_NAME = r"\b(?:struct|union|enum|class)\s+(?:\w+(?:\([^()§]*\))? +){0,4}(?:\w++(?:<[^<>§]*>)?::)*"
_EARLIER_MEMBERS = r"(?:\w++(?:\[\w*\]|[ \t]*: *\d+)?,[ \t*]*)*"
_MEMBER = rf"(?:[^\n§]*[{{;])?[ \t]*+(?!delete |goto )(?:\w++[ \t*]++)++{_EARLIER_MEMBERS}§[ \t]*[;,:\[_A-Z]"


class C(Grammar):
    name = "c"
    nodes = {
        "function": "function_definition",
        "type": "struct_specifier union_specifier enum_specifier type_definition",
        "constant": "enumerator",
        "variable": "declaration",
        "field": "field_declaration",
    }
    comments = ""  # they are found before the parse
    slicer = MacroSlicer
    errors_are_usual = True

    def prepare(self, text: str) -> Prepared:
        return c_text.simplify(text, cpp=False)

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if name := node.field("name"):
            if node.field("body") or not node.kind().endswith("_specifier"):
                yield _qualified(name, kind)
            return
        for declarator in node.field_children("declarator"):
            if named := _declared(node, declarator, kind):
                yield named

    def is_scope(self, found: Definition) -> bool:
        return found.body is not None  # not the declaration around `struct a {...} b;`

    def has_fields(self, found: Definition) -> bool:
        return True  # those of `typedef struct {...} name;` too

    def signature_from(self, text: str) -> str:
        """Of a head that #if splits, the first branch."""
        return re.sub(r" # ?el(?:se|if)\b.*?(?:# ?endif|$)| # ?endif\b", "", text) if "#" in text[1:] else text

    def is_local(self, found: Definition) -> bool:
        return found.kind != "macro"


def _declared(node: Node, declarator: Node, kind: str) -> Named | None:
    """What one declarator of a definition, a typedef or a declaration defines."""
    is_function = False
    while declarator.kind().endswith("_declarator"):
        if declarator.kind() != "parenthesized_declarator":
            is_function = declarator.kind() == "function_declarator"
        inner = declarator.field("declarator") or first_child(declarator)
        if inner is None:
            return None
        declarator = inner
    if kind == "function":
        return _qualified(declarator, kind) if is_function or "operator" in declarator.text() else None
    if kind in ("type", "field"):
        return Named(declarator, kind)
    if is_function:
        is_pure_virtual = node.field("default_value") is not None
        return _qualified(declarator, "function" if is_pure_virtual else "prototype")
    is_extern = declarator.kind() == "identifier" and node.text().startswith("extern")
    return _qualified(declarator, kind) if node.field("type") and not is_extern else None


def _qualified(name: Node, kind: str) -> Named:
    owners = []
    while inner := name.field("name"):
        if scope := name.field("scope"):
            owners.append(scope.field("name") or scope)
        name = inner
    return Named(name, kind, tuple(owners))


LANGUAGE = Language(
    name="c",
    extractor=parsed_by(C()),
    guesses=(
        (MACRO, r"[ \t]*#[ \t]*define[ \t]+§"),
        # Most occurrences are in statements and comments, and are ruled out here at once.
        (0, r"[ \t]*+(?:[/*#]|if\b|return\b|else\b|while\b|for\b|case\b|[\w>.\[\]-]++ [-+|]?= )|§\([^\n]*;\r?\n"),
        (0, r"[ \t]++(?:§\([^\n={]*\);|[a-z_]\w*+\((?!\s*\*)[^\n§(){};]*+§)"),
        (0, r'[^\n§"]*+(?:(?<=[-+|?=] )§|§(?: [-+|?]|->|\.))'),
        (BODY, r"(?:[^\n§=;]*[ \t*&:~])?§\s*" + ARGUMENTS + _QUALIFIERS + r"\s*(?:[{:]|#\s*el)"),
        (BODY, rf"[^\n§]*{_BEFORE_TYPE_NAME}§\s*(?:(?:final|{c_text.MACRO_NAME})\s*)?(?:<[^;{{]*>\s*)?[{{:](?!:)"),
        (BODY, r"[ \t]*(?:typedef\b[^\n§]*§\s*(?:[;,\[(]|\)\s*\(|__)|(?:using|concept) +§ *=)|\}[\w \t*,]*§ *[;,]"),
        (LIKELY, r"[ \t]*namespace [\w:]*§"),
        (0, r"extern\b"),
        (VARIABLE, r"\w[\w \t*&:<>,]*[ \t*&:]§(?:\[[^\n]*\])*(?: +__\w+)*\s*[=;,]|\w[\w \t*]*\(\*§\)"),
        (LOOSE, r" +(?:[\w:<>]+ +)*[*&~]*§\([^;{]*= *(?:default|delete|0);"),
        (LIKELY, r"(?:static +)?[A-Z][A-Z\d_]+\((?:[\w *]+, *)?§[^;{]*\)\s*\{"),
        (LIKELY, r"(?:static +)?(?:DEFINE_\w+|LIST_HEAD)\((?:[\w *]+, *)?§\)"),
        (LIKELY, r"[ \t]*virtual [^\n§]*§\(|[ \t]+(?:static |const |constexpr )+[^\n§(=]*§ *[=;{\[]"),
        (LOOSE + 1, r"[ \t]+§\s*(?:=[^;\n]*\n|,[ \t]*(?:/|\r?\n)|\}|/[*/])|[^\n§]*\benum\b[^\n§]*§ *[,=}]"),
        (LOOSE, r"(?:\w[^\n§=;]*[ \t*&:])?§\s*\([^;]*\Z| +(?!delete |goto )[\w:<>]+[ *&]+§ *[=;{]"),
        (LOOSE, r"[ \t]+(?:\w+ )*[\w:]+(?:<[^\n;§]*>|[ *]+const)[ *&]+§ *[=;{A-Z]"),
        (MINOR, _MEMBER),
        (MINOR, r"[ \t]+§ *: *\d+ *[,;]"),
        (MINOR, r"[ \t]+\w[\w \t*]*\(\s*\*\s*§\)\s*\(|[ \t]+\}[\w \t*,]*§ *[;\[]"),
        titled(c_text.TEST_WORDS),
    ),
    import_line=r"#\s*(?:include|import)\b",
    family="c",
    alias=r"(?:# *define +\w+ +|typedef +(?:struct +|union +)?|using +\w+ *= *)(?P<old>[\w:]+)(?:[ *]+\w+)?;?",
)
