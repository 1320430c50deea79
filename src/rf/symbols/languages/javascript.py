"""JavaScript, with JSX."""

import re
from collections.abc import Iterator

from rf.core.limits import KIB
from rf.symbols.bases import header_of, names_in
from rf.symbols.grammar import Grammar, Named, Node, by_name_field, children, first_child
from rf.symbols.language import BODY, LIKELY, LOOSE, MACRO, METHOD, MINOR, SIGNATURE, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import ARGUMENTS, IN_PARENTHESES, MODIFIERS, SLASH_COMMENT, STRING, TITLE, braced_header, titled
from rf.symbols.slices import Layout

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_WRAPPERS = ("useCallback", "memo", "forwardRef", "observer", "debounce", "throttle", "once", "memoize")
_CASTS = ("parenthesized_expression", "as_expression", "satisfies_expression")
# What these return is made with a function, and is none.
_NO_WRAPPERS = frozenset(
    "map flatMap filter reduce find findIndex some every sort forEach from then catch finally replace refine"
    " superRefine transform preprocess default lazy setTimeout setInterval".split()
)
_TEST_WORDS = r"[fx]?(?:describe|it|test)|context|suite|specify|bench|t\.test|(?:Deno|QUnit)\.test"
_TABLE = rf"{IN_PARENTHESES}|`[^`]*`"  # as in `it.each([...])`
_FROM = r"""\s*from\s*["'](?P<module>[^"'\n]+)"""
_REQUIRE = r"""\s*=\s*require\(["'](?P<module>[^"'\n]+)["']\)"""
_EXPORT_FROM = rb"export (?:type )?(?:\{[^{}]*\}|\*(?: as \w+)?)\s*from\b"


class JavaScript(Grammar):
    name = "javascript"
    nodes = {
        "function": "function_declaration generator_function_declaration function_expression method_definition",
        "class": "class_declaration class",
        "variable": "variable_declarator field_definition assignment_expression pair",
        "holder": "export_statement>object",
    }
    anonymous = "arrow_function generator_function class_static_block for_statement"
    decorators = "decorator"
    imports = "import_statement"
    lone_import = r"""(?:import [\w$*{}, ]+|export (?:type )?\{[\w$, ]*\}) from (?:'[^']*'|"[^"]*");?"""
    calls = "call_expression"
    test_words = _TEST_WORDS
    test_title = rf"(?:\.\w+(?:<[^()]*>)?(?:{_TABLE})??)*\(\s*(?:{TITLE}|(?P<subject>[A-Z][\w.]*))\s*,"
    fields_are_data = True
    functions_construct = True
    layout = Layout(
        texts=rf"{SLASH_COMMENT}|{STRING}|`(?:[^`\\]++|\\.)*+`",
        container=braced_header(r"(?:class|interface|namespace|module) |describe\("),
        remark="#!",  # any other # starts a private name
    )

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind == "holder":
            return iter([Named(node, kind)])
        return _bindings(node) if kind == "variable" else by_name_field(node, kind)

    def is_import_line(self, data: bytes, start: int, end: int) -> bool:
        export = data.rfind(b"\nexport ", max(0, start - 4 * KIB), end) + 1
        found = re.compile(_EXPORT_FROM).match(data, export)
        return found is not None and found.end() > start


def _bindings(node: Node) -> Iterator[Named]:
    """What a declarator, a class's field, an assignment or an object's property gives a name to."""
    name = node.field("name") or node.field("property") or node.field("key") or node.field("left")
    value = node.field("value") or node.field("right")
    if name is None:
        return
    if value and value.text().startswith(("require(", "await import(")):
        yield Named(name, "import")
    elif name.kind() in ("object_pattern", "array_pattern"):
        for part in children(name, "shorthand_property_identifier_pattern", "identifier", "pair_pattern"):
            if (bound := part.field("value") or part).kind().startswith(("identifier", "shorthand")):
                yield Named(bound, "variable")
    elif name.kind() == "member_expression":
        yield from _assigned_member(name, value)
    elif node.kind() == "pair":
        yield from _property(name, value)
    elif name.kind().endswith("identifier"):
        if named := _function_or_class(name, value):
            yield named
        elif node.kind() != "assignment_expression":
            yield Named(name, "variable")


def _property(key: Node, value: Node | None) -> Iterator[Named]:
    if key.kind() == "property_identifier" and (named := _function_or_class(key, value)):
        yield named
    elif key.kind() in ("property_identifier", "string"):
        function = _function_in(value) or _handed_over(value)
        yield Named(key, "wrapped", body=function.field("body")) if function else Named(key, "field")


def _handed_over(value: Node | None) -> Node | None:
    """The function in `guarded.query(() => ...)`."""
    callee = value.field("function") if value and value.kind() == "call_expression" else None
    if value is None or callee is None or (callee.field("property") or callee).text() in _NO_WRAPPERS:
        return None
    functions = children(value.field("arguments"), *_FUNCTIONS)
    return functions[-1] if functions else None


def _assigned_member(target: Node, value: Node | None) -> Iterator[Named]:
    """`exports.name = ...`, `this.name = ...`, or what is put on a class or its prototype."""
    owner, name = target.field("object"), target.field("property")
    if not owner or not name:
        return
    if target.text() == "module.exports":
        yield Named(target, "holder")
    elif owner.text() in ("exports", "module.exports"):
        yield _function_or_class(name, value) or Named(name, "variable")
    elif named := _function_or_class(name, value):
        if owner.text().endswith(".prototype"):
            owner = owner.field("object") or owner
        yield named._replace(owners=(owner,)) if owner.kind() == "identifier" else named
    elif owner.kind() == "this":
        yield Named(name, "attribute")
    elif re.fullmatch(r"[A-Z][\w$]*(?:\.prototype)?", owner.text()):
        yield Named(name, "field", owners=(owner.field("object") or owner,))


def _function_or_class(name: Node, value: Node | None) -> Named | None:
    if function := _function_in(value):
        return Named(name, "function", body=function.field("body"))
    if value and value.kind() == "class":
        return Named(name, "class", body=value.field("body"))
    return None


def _function_in(value: Node | None) -> Node | None:
    """The function that a value is, also when wrapped as in `memo(() => ...)`."""
    while value and value.kind() not in _FUNCTIONS:
        if value.kind() == "call_expression":
            callee = value.field("function")
            if not callee or callee.text().rpartition(".")[2] not in _WRAPPERS:
                return None
            value = value.field("arguments")
        elif value.kind() not in _CASTS:
            return None
        value = first_child(value)
    return value


def _bases(text: str) -> list[str]:
    """Of `extends mixin(A, B)`, the arguments."""
    header = header_of(text, without="<>")
    if not re.match(r"\s*(?:=\s*class\s+(?:\w+\s+)?)?(?:extends|implements)\b", header):
        return []
    return names_in(re.sub(r"^.*?\bextends\b|[\w.]+\(", " ", header, flags=re.DOTALL), but="implements")


LANGUAGE = Language(
    name="javascript",
    extractor=parsed_by(JavaScript()),
    guesses=(
        (SIGNATURE, MODIFIERS + r"function +§[^\n{]*;\r?\n"),
        (BODY, MODIFIERS + r"(?:function[ *]+|(?:class|interface|enum) +|type +(?=§ *[<=]))§"),
        (LOOSE, r"[^\n§]*§ *= *(?:await +)?(?:require|import)\("),
        (BODY, r"(?:export +)?(?:const|let|var) +§[^\n]*(?:=>|\bfunction\b)"),
        (VARIABLE, r"(?:export +|declare +)*(?:const|let|var) +§|[ \t]+export +(?:const|let|var) +§"),
        (METHOD, MODIFIERS + r"\*?§\??(?:<[^\n]*>)? *" + ARGUMENTS + r"\s*(?::[^;={]*)?\{"),
        (MACRO, r"[^\n§]*§(?::[^=\n]*)? *[=:] *(?:[\w.]+\()*(?:async *)?(?:function\b|(?:\([^;]*?\)|\w+)[^;\n]*=>)"),
        (SIGNATURE, r"[ \t]*(?:(?:public|private|protected|static|abstract|readonly|async|[gs]et|override) +)+§"),
        (LIKELY, MODIFIERS + r"(?:namespace|module) +§|[^\n§]*(?:\bfunction|\bclass) +§|(?:module\.)?exports\.§ *="),
        (LOOSE + 1, r"[ \t]+§\??(?:<[^\n]*>)?(?:" + ARGUMENTS + r" *:|\(\s*\{[^;]*\}[^;\n]*\)[^;\n]*\{)"),
        (LOOSE + 1, r"[ \t]+§\((?:\s*(?:\w+ )*\w+\??:|[^\n]*\)(?::[^\n]*)? \{\r?\n)"),
        (LOOSE, r"[ \t]+§(?:[?!]? *[:=<]|,?\r?\n|;)|[ \t]*(?:const|let|var) [^\n§]*§ *[=,}:\]]"),
        (LOOSE, r"[^\n§]*\benum\b[^\n§]*§"),
        (MINOR, r"[^\n§]*\bthis\.#?§ *=(?![=>])|[^\n§]*\b(?:public|private|protected|readonly) +§"),
        (MINOR, r"""(?:[^\n§]*[{,;|])?[ \t]*["'+]?§["']?\??:"""),
        (MINOR, r"[A-Z][\w$.]*\.§ *=(?![=>])"),
        titled(_TEST_WORDS),
    ),
    import_line=r"import\b|export\b.*\bfrom\s*['\"]|\} from\b|.*= *require\(",
    family="javascript",
    bindings=(
        rf"\b(?:import|export)\s+(?:type\s+)?(?:(?P<new>[\w$]+)\s*,?\s*)?(?:\{{(?P<names>[^{{}}]*)\}})?{_FROM}",
        rf"\bimport\s+\*\s+as\s+(?P<new>[\w$]+){_FROM}",
        r"\bexport\s+(?:type\s+)?\{(?P<names>[^{}]*)\}(?!\s*from)",
        rf"\b(?:const|let|var)\s+(?:(?P<new>[\w$]+)|\{{(?P<names>[^{{}}]*)\}}){_REQUIRE}(?:\.(?P<old>[\w$]+))?",
    ),
    alias=r"(?:\w+ +)*[\w$.]+ *[=:] *(?P<old>[\w$]+(?:\.[\w$]+)*)[;,]?",
    bases=_bases,
)
