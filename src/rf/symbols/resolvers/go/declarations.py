"""What one file declares: in its package, in its types, and in the scopes of its functions."""

import re
from collections.abc import Iterator

from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.values import Definition, Kind

FUNCTIONS = frozenset(("function_declaration", "method_declaration", "func_literal"))
TYPE_SPECS = ("type_spec", "type_alias")
VALUE_SPECS = ("var_spec", "const_spec")
PARAMETERS = ("parameter_declaration", "variadic_parameter_declaration")
_GROUPS = frozenset(("type_declaration", "var_declaration", "const_declaration", "var_spec_list"))
_NAMED = frozenset(
    (
        *TYPE_SPECS,
        *VALUE_SPECS,
        *PARAMETERS,
        *FUNCTIONS,
        "type_parameter_declaration",
        "field_declaration",
        "method_elem",
    )
)
_SHORT = frozenset(("short_var_declaration", "range_clause", "receive_statement"))
_HEADED = frozenset(("if_statement", "expression_switch_statement", "type_switch_statement", "for_clause"))
_SCOPES = _HEADED | FUNCTIONS | {"statement_list", "for_statement", "communication_case", *TYPE_SPECS}
_PACKAGE = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*package\s+([\w\x80-\xff]+)\s*(?:$|;|/)", re.MULTILINE)
_LEFT_OUT = re.compile(rb"^//(?:go:build| \+build) ignore\b", re.MULTILINE)


def package_of(path: str, data: bytes) -> str:
    """Its name. A file that no build takes, such as a generator, is a package of its own."""
    found = _PACKAGE.search(data)
    if found is None:
        return ""
    return path if _LEFT_OUT.search(data, 0, found.start()) else found[1].decode(errors="replace")


@table
def package_name(file: File) -> str:
    return package_of(file.path, file.data)


def type_name(node: Node | None) -> Node | None:
    """`T` in `*p.T[U]`."""
    while node and node.kind in ("pointer_type", "parenthesized_type", "generic_type", "type_elem"):
        node = node.first
    if node and node.kind == "qualified_type":
        return node.field("name")
    return node if node and node.kind == "type_identifier" else None


def receiver_type(method: Node) -> Node | None:
    receivers = method.field("receiver")
    receiver = receivers.first if receivers else None
    return receiver.field("type") if receiver else None


def receiver_parameters(method: Node) -> list[Node]:
    """The names that `func (l *List[T])` gives to its type's parameters."""
    type_ = receiver_type(method)
    return type_.find("type_identifier")[1:] if type_ else []


def type_parameters(declaration: Node) -> list[Node]:
    return _names_in(declaration.field("type_parameters"))


def _names_in(parameters: Node | None) -> list[Node]:
    return [name for each in parameters.children for name in names_of(each)] if parameters else []


def names_of(declaration: Node) -> list[Node]:
    return [name for name in declaration.fields("name") if name.kind != ","]


def _declared_by(statement: Node | None) -> Iterator[Node]:
    if statement is None:
        return
    if statement.kind in _GROUPS or statement.kind == "labeled_statement":
        for child in statement.children:
            yield from _declared_by(child)
    elif statement.kind in _SHORT:
        if (left := statement.field("left")) and statement.child(":="):
            yield from left.children
    elif statement.kind == "for_clause":
        yield from _declared_by(statement.field("initializer"))
    elif statement.kind in _NAMED:
        yield from names_of(statement)


@table
def top_level(file: File) -> dict[str, Node]:
    """The names of its declarations, with a method's under `Type.name`."""
    found: dict[str, Node] = {}
    for statement in file.root.children:
        for name in _declared_by(statement):
            found.setdefault(_qualified(name, statement), name)
    return found


def _qualified(name: Node, declaration: Node) -> str:
    owner = type_name(receiver_type(declaration)) if declaration.kind == "method_declaration" else None
    return f"{owner.text}.{name.text}" if owner else name.text


@table
def imports_of(file: File) -> list[tuple[str, str]]:
    """Each path with its stated name, which may be empty."""
    declarations = [each for each in file.root.children if each.kind == "import_declaration"]
    specs = [spec for each in declarations for spec in each.find("import_spec")]
    return [(spec.field_text("path")[1:-1], spec.field_text("name")) for spec in specs]


@table
def _locals(scope: Node) -> dict[str, tuple[int, Node]]:
    """Each name that it declares, with the offset from which that can be seen."""
    found: dict[str, tuple[int, Node]] = {}
    for name, start in _declared_in(scope):
        found.setdefault(name.text, (start, name))
    return found


def _declared_in(scope: Node) -> Iterator[tuple[Node, int]]:
    if scope.kind in FUNCTIONS or scope.kind in TYPE_SPECS:
        yield from ((name, 0) for name in [*type_parameters(scope), *receiver_parameters(scope)])
        if body := scope.field("body"):
            lists = [scope.field(part) for part in ("receiver", "parameters", "result")]
            for parameters in lists:
                if parameters and parameters.kind == "parameter_list":
                    yield from ((name, body.start) for name in _names_in(parameters))
        return
    if (alias := scope.field("alias")) and (value := scope.field("value")):
        yield from ((name, value.end) for name in alias.children)
    for statement in [scope.field("initializer")] if scope.kind in _HEADED else scope.children:
        for name in _declared_by(statement):
            declaration = declaration_of(name)
            yield name, declaration.start if declaration.kind in TYPE_SPECS else declaration.end


def local(name: Node) -> Node | None:
    """The name that declares it within a function, or as a type parameter."""
    word, start = name.text, name.start
    for scope in name.ancestors():
        if scope.kind in _SCOPES and (found := _locals(scope).get(word)) and (found[0] <= start or found[1] == name):
            declared: Node = found[1]
            return declared
    return None


def declaration_of(name: Node) -> Node:
    parent = name.parent or name
    return parent.parent or parent if parent.kind == "expression_list" else parent


@table
def definition_at(name: Node) -> Definition | None:
    declaration, file = declaration_of(name), name.file
    if declaration.kind in _SHORT or declaration.kind in ("type_switch_statement", "type_elem"):
        return _local(name, declaration) if local(name) == name else None
    if declaration.kind not in _NAMED or name not in declaration.fields("name"):
        return None
    if declaration.kind in ("field_declaration", "method_elem"):
        return member_definition(name, declaration)
    if declaration.kind in (*PARAMETERS, "type_parameter_declaration"):
        return _local(name, declaration)
    if declaration.around(FUNCTIONS) and declaration.kind not in TYPE_SPECS:
        return _local(name, declaration)
    qualified = _qualified(name, declaration)
    # Variants of a declaration for several platforms are one symbol.
    identity: tuple[str | int, ...] = (file.folder, package_name(file), qualified)
    if qualified in ("init", "_") or declaration.around(FUNCTIONS):
        identity = (file.path, name.start)
    has_no_body = declaration.kind == "function_declaration" and not declaration.field("body")
    return Definition(identity, qualified, _kind(declaration), name, declaration, has_no_body)


def _kind(declaration: Node) -> Kind:
    if declaration.kind in TYPE_SPECS:
        type_ = declaration.field("type")
        return "interface" if type_ and type_.kind == "interface_type" else "type"
    if declaration.kind in VALUE_SPECS:
        values = declaration.field("value")
        return "function" if values and [each.kind for each in values.children] == ["func_literal"] else "variable"
    return "method" if declaration.kind == "method_declaration" else "function"


def _local(name: Node, declaration: Node) -> Definition:
    return Definition((name.file.path, name.start), name.text, "local", name, declaration)


def member_definition(name: Node, declaration: Node) -> Definition:
    """Of a struct's field, which may be embedded, or of an interface's method."""
    owner = literal_definition(declaration.around(("struct_type", "interface_type")) or declaration)
    qualified = f"{owner.name}.{name.text}".lstrip(".")
    is_method = declaration.kind == "method_elem"
    kind: Kind = "method" if is_method else "field"
    return Definition((owner.identity, name.text), qualified, kind, name, declaration, is_method)


@table
def literal_definition(literal: Node) -> Definition:
    """Of the type that `struct {...}` or `interface {...}` makes, which may have no name."""
    spec = literal.parent
    name = spec.field("name") if spec and spec.kind in TYPE_SPECS else None
    named: Definition | None = definition_at(name) if name else None
    kind: Kind = "interface" if literal.kind == "interface_type" else "type"
    return named or Definition((literal.file.path, literal.start), "", kind, literal, literal)


@table
def members_of(literal: Node) -> dict[str, Definition]:
    found = {}
    for declaration in _elements(literal):
        if declaration.kind != "type_elem":
            for name in names_of(declaration) or filter(None, [type_name(declaration.field("type"))]):
                found[name.text] = member_definition(name, declaration)
    return found


def embedded_in(literal: Node) -> list[Node]:
    """The types."""
    nameless = [each for each in _elements(literal) if not each.field("name")]
    return [each.field("type") or each for each in nameless]


def _elements(literal: Node) -> list[Node]:
    return literal.first.children if literal.kind == "struct_type" and literal.first else literal.children


def types_in(parameters: Node | None) -> list[Node]:
    """One for each parameter or result."""
    if parameters is None or parameters.kind != "parameter_list":
        return [parameters] if parameters else []
    return [each.field("type") or each for each in parameters.children for _ in names_of(each) or [each]]
