"""JavaScript, with JSX."""

import re
from collections.abc import Iterator

from rf.core.limits import KIB
from rf.symbols.grammar import (
    Grammar,
    Named,
    Node,
    by_name_field,
    children,
    first_child,
)
from rf.symbols.language import BODY, LIKELY, LOOSE, MACRO, METHOD, SIGNATURE, VARIABLE, Language
from rf.symbols.parser import parsed_by
from rf.symbols.regexes import (
    ARGUMENTS,
    MODIFIERS,
    SLASH_COMMENT,
    STRING,
    braced_header,
)
from rf.symbols.slices import Layout

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_WRAPPERS = ("useCallback", "memo", "forwardRef", "observer", "debounce", "throttle", "once", "memoize")
_CASTS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_EXPORT_FROM = rb"export (?:type )?(?:\{[^{}]*\}|\*(?: as \w+)?)\s*from\b"


class JavaScript(Grammar):
    name = "javascript"
    nodes = {
        "function": "function_declaration generator_function_declaration function_expression method_definition",
        "class": "class_declaration class",
        "variable": "variable_declarator field_definition assignment_expression pair",
    }
    anonymous = "arrow_function generator_function class_static_block for_statement"
    decorators = "decorator"
    imports = "import_statement"
    lone_import = r"""(?:import [\w$*{}, ]+|export (?:type )?\{[\w$, ]*\}) from (?:'[^']*'|"[^"]*");?"""
    layout = Layout(
        texts=rf"{SLASH_COMMENT}|{STRING}|`(?:[^`\\]++|\\.)*+`",
        container=braced_header(r"(?:class|interface|namespace|module) |describe\("),
        remark="#!",  # any other # starts a private name
    )

    def read(self, node: Node, kind: str) -> Iterator[Named]:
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
        for part in children(name, "shorthand_property_identifier_pattern", "identifier"):
            yield Named(part, "variable")
    elif name.kind() == "member_expression":
        yield from _assigned_member(name, value)
    elif name.kind().endswith("identifier"):
        if named := _function_or_class(name, value):
            yield named
        elif node.kind() not in ("pair", "assignment_expression"):
            yield Named(name, "variable")


def _assigned_member(target: Node, value: Node | None) -> Iterator[Named]:
    """`exports.name = ...`, or a function that is put on an object or its prototype."""
    owner, name = target.field("object"), target.field("property")
    if not owner or not name or target.text() == "module.exports":
        return
    if owner.text() in ("exports", "module.exports"):
        yield _function_or_class(name, value) or Named(name, "variable")
    elif named := _function_or_class(name, value):
        if owner.text().endswith(".prototype"):
            owner = owner.field("object") or owner
        yield named._replace(owners=(owner,)) if owner.kind() == "identifier" else named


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


LANGUAGE = Language(
    name="javascript",
    extractor=parsed_by(JavaScript()),
    extensions="js jsx mjs cjs",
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
    ),
    import_line=r"import\b|export\b.*\bfrom\s*['\"]|\} from\b|.*= *require\(",
)
