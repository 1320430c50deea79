"""Kinds of node, and small questions about them. JavaScript is parsed as TSX, so one set of kinds serves both."""

from rf.symbols.resolvers.tree import Node

NAMES = frozenset(
    """identifier type_identifier property_identifier private_property_identifier statement_identifier
    shorthand_property_identifier shorthand_property_identifier_pattern""".split()
)
FUNCTION_VALUES = frozenset(("arrow_function", "function_expression", "generator_function"))
FUNCTION_DECLARATIONS = frozenset(("function_declaration", "generator_function_declaration", "function_signature"))
FUNCTIONS = FUNCTION_VALUES | {"function_declaration", "generator_function_declaration", "method_definition"}
METHODS = frozenset(("method_definition", "method_signature", "abstract_method_signature"))
SIGNATURES = FUNCTIONS | FUNCTION_DECLARATIONS | METHODS | {"function_type", "call_signature"}
CONSTRUCTOR_TYPES = frozenset(("constructor_type", "construct_signature"))
CLASSES = frozenset(("class", "class_declaration", "abstract_class_declaration"))
NAMESPACES = frozenset(("internal_module", "module"))
TYPE_DECLARATIONS = frozenset(("interface_declaration", "type_alias_declaration", "type_parameter"))
PARAMETERS = frozenset(("required_parameter", "optional_parameter"))
# What has members.
SHAPES = CLASSES | {"interface_declaration", "object_type", "object", "enum_declaration"}
QUALIFIED = frozenset(("member_expression", "nested_identifier", "nested_type_identifier"))
JSX_TAGS = frozenset(("jsx_opening_element", "jsx_self_closing_element", "jsx_closing_element"))
CALLS = frozenset(("call_expression", "new_expression", "jsx_opening_element", "jsx_self_closing_element"))
TRANSPARENT = frozenset(("parenthesized_expression", "non_null_expression", "satisfies_expression"))
# A function that is handed to one of these is still that function to its reader.
WRAPPERS = frozenset(("useCallback", "memo", "forwardRef", "observer", "debounce", "throttle", "once", "memoize"))


def bare(node: Node | None) -> Node | None:
    """Without parentheses and casts."""
    while node and (node.kind in TRANSPARENT or node.kind == "as_expression"):
        node = node.first
    return node


def outermost(node: Node) -> Node:
    """With the parentheses and casts around it."""
    while (parent := node.parent) and (parent.kind in TRANSPARENT or parent.kind == "as_expression"):
        if parent.first != node:
            break
        node = parent
    return node


def assigned(node: Node | None) -> Node | None:
    """`c` in `a = b = c`."""
    node = bare(node)
    while node and node.kind == "assignment_expression":
        node = bare(node.field("right"))
    return node


def function_in(value: Node | None) -> Node | None:
    value = assigned(value)
    if value and value.kind == "call_expression" and value.field_text("function").rpartition(".")[2] in WRAPPERS:
        return function_in(next(iter(arguments_of(value)), None))
    return value if value and value.kind in FUNCTION_VALUES else None


def object_of(name: Node) -> Node | None:
    """`a` in `a.name`."""
    parent = name.parent
    if parent is None or parent.kind not in QUALIFIED or name.kind == "identifier":
        return None
    return parent.first


def whole_of(name: Node) -> Node:
    """`a.name`, or the name alone."""
    return name.parent if name.parent and object_of(name) else name


def name_of(expression: Node | None) -> Node | None:
    """`b` in `a.b` or `b`."""
    expression = bare(expression)
    if expression and expression.kind in QUALIFIED:
        return expression.children[-1]
    return expression if expression and expression.kind in NAMES else None


def callee_of(call: Node) -> Node | None:
    callee = call.field("function") or call.field("constructor") or call.field("name")
    # The parser takes `await f<T>()` for a call of `await f`.
    return callee.first if callee and callee.kind in ("await_expression", "unary_expression") else callee


def arguments_of(call: Node) -> list[Node]:
    arguments = call.field("arguments")
    return arguments.children if arguments and arguments.kind == "arguments" else []


def parameters_of(signature: Node) -> list[Node]:
    """Without `this`. That of `a => b` is a bare name."""
    listed = signature.field("parameters")
    if listed is None:
        return signature.fields("parameter")
    return [each for each in listed.children if each.field_text("pattern") != "this"]


def is_rest(parameter: Node) -> bool:
    return parameter.field_text("pattern").startswith("...")


def type_parameters_of(declaration: Node) -> list[Node]:
    listed = declaration.field("type_parameters")
    return listed.children if listed else []


def string_in(node: Node | None) -> str | None:
    is_plain = node and (node.kind == "string" or (node.kind == "template_string" and "${" not in node.text))
    return node.text[1:-1] if node and is_plain else None


def key_text(key: Node) -> str:
    return string_in(key) or key.text


def loaded_by(node: Node | None) -> str | None:
    """`m` in `require("m")` or `await import("m")`."""
    node = bare(node)
    loader = "require"
    if node and node.kind == "await_expression":
        node, loader = bare(node.first), "import"
    if node and node.kind == "call_expression" and node.field_text("function") == loader:
        return string_in(next(iter(arguments_of(node)), None))
    return None


def is_static(member: Node) -> bool:
    return member.kind == "class_static_block" or member.child("static") is not None


def is_module_exports(node: Node | None) -> bool:
    return node is not None and node.kind == "member_expression" and node.text == "module.exports"
