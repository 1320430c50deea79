"""What one Java file declares: its types, their members, its variables and its imports."""

import re
from dataclasses import dataclass, field

from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.values import Definition, Kind

TYPES = frozenset(f"{each}_declaration" for each in ("class", "interface", "enum", "record", "annotation_type"))
BODIES = frozenset(("class_body", "interface_body", "enum_body", "annotation_type_body"))
METHODS = frozenset(("method_declaration", "annotation_type_element_declaration"))
CONSTRUCTORS = frozenset(("constructor_declaration", "compact_constructor_declaration"))
FUNCTIONS = METHODS | CONSTRUCTORS
FIELDS = frozenset(("field_declaration", "constant_declaration"))
_LISTED = TYPES | FUNCTIONS | {"enum_constant"}
_VARIABLES = frozenset(("variable_declarator", "formal_parameter", "catch_formal_parameter", "resource"))
_NAMED_LOCALS = _VARIABLES | {"enhanced_for_statement", "instanceof_expression"}
_UNNAMED_LOCALS = frozenset(("inferred_parameters", "type_pattern", "record_pattern_component"))
_GROUPS = frozenset(
    ("enum_body_declarations", "switch_block_statement_group", "formal_parameters", "resource_specification")
)
_HOLDERS = FIELDS | {"local_variable_declaration", "spread_parameter"}
_PACKAGE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?\s*package\s+([^\s;]+)\s*;")


@dataclass
class Imports:
    """By qualified names."""

    single: dict[str, str] = field(default_factory=dict)
    static: dict[str, list[str]] = field(default_factory=dict)  # the types from which a name is imported
    on_demand: list[str] = field(default_factory=list)
    static_on_demand: list[str] = field(default_factory=list)


@table
def imports_of(file: File) -> Imports:
    found = Imports()
    for node in file.root.children:
        if node.kind == "import_declaration" and node.first:
            name = "".join(node.first.text.split())
            holder, _, word = name.rpartition(".")
            if node.child("asterisk"):
                (found.static_on_demand if node.child("static") else found.on_demand).append(name)
            elif node.child("static"):
                found.static.setdefault(word, []).append(holder)
            else:
                found.single[word] = name
    return found


@table
def package_of(file: File) -> str:
    found = _PACKAGE.search(file.data)
    return found[1].decode(errors="replace") if found else ""


@table
def declared_in(scope: Node) -> dict[str, list[Node]]:
    """The names that a file, a body, a block or a function declares directly."""
    found: dict[str, list[Node]] = {}
    for name in _names_in(scope):
        found.setdefault(name.text, []).append(name)
    return found


def _names_in(scope: Node) -> list[Node]:
    names = []
    for child in scope.children:
        if child.kind in _GROUPS or child.kind in _HOLDERS:
            names += _names_in(child)
        elif child.kind == "inferred_parameters":
            names += child.children
        elif (child.kind in _LISTED or child.kind in _VARIABLES) and (name := child.field("name")):
            names.append(name)
    if scope.kind in ("lambda_expression", "enhanced_for_statement"):
        name = scope.field("parameters") or scope.field("name")
        names += [name] if name and name.kind == "identifier" else []
    return names


def named_in(scope: Node | None, word: str, *kinds: Kind) -> list[Definition]:
    definitions = map(definition_at, declared_in(scope).get(word, ()) if scope else ())
    return [each for each in definitions if each and each.kind in kinds]


def members_named(type_: Definition, word: str, *kinds: Kind) -> list[Definition]:
    components = type_.node.field("parameters") if type_.node.kind == "record_declaration" else None
    return named_in(body_of(type_), word, *kinds) + named_in(components, word, *kinds)


def body_of(type_: Definition) -> Node | None:
    return type_.node if type_.node.kind == "class_body" else type_.node.field("body")


@table
def pattern_variables(function: Node) -> list[Node]:
    patterns = function.find("instanceof_expression, type_pattern, record_pattern_component")
    return [last for each in patterns if (last := each.children[-1]).kind == "identifier"]


@table
def definition_at(name: Node) -> Definition | None:
    """A constructor is a "function", since nothing overrides it."""
    node = name.parent
    if node is None or name.kind != "identifier":
        return None
    identity = name.file.path, name.start
    if node.kind in _UNNAMED_LOCALS or name.is_field("parameters", "lambda_expression"):
        return Definition(identity, name.text, "local", name, node)
    if (node.kind not in _LISTED and node.kind not in _NAMED_LOCALS) or node.field("name") != name:
        return None
    kind = _kind_of(node)
    if kind == "local":
        return Definition(identity, name.text, kind, name, node)
    outer = [each.field_text("name") for each in node.ancestors() if each.kind in _LISTED]
    is_abstract = kind == "method" and node.field("body") is None
    return Definition(identity, ".".join([*reversed(outer), name.text]), kind, name, node, is_abstract)


def _kind_of(node: Node) -> Kind:
    if node.kind in TYPES:
        return "interface" if node.kind == "interface_declaration" else "type"
    if node.kind in FUNCTIONS:
        return "method" if node.kind in METHODS else "function"
    holder = node.parent
    is_component = holder is not None and holder.is_field("parameters", "record_declaration")
    return "field" if node.kind == "enum_constant" or node.parent_kind in FIELDS or is_component else "local"


@table
def type_with(body: Node) -> Definition | None:
    """An anonymous class is its body alone."""
    holder = body.parent
    if holder and holder.kind in TYPES:
        name = holder.field("name")
        return definition_at(name) if name else None
    return Definition((body.file.path, body.start), "", "type", body.all_children[0], body)


def types_around(node: Node) -> list[Definition]:
    """From the innermost."""
    return [found for each in node.ancestors() if each.kind in BODIES and (found := type_with(each))]


def owner_of(member: Definition) -> Definition | None:
    if member.node.kind == "formal_parameter":
        record = member.node.around(TYPES)
        body = record.field("body") if record else None
    else:
        body = member.node.around(BODIES)
    return type_with(body) if body else None


@table
def parameters_of(function: Node) -> list[Node]:
    holder = function.around(TYPES) if function.kind == "compact_constructor_declaration" else function
    parameters = holder.field("parameters") if holder else None
    if parameters is None:
        return []
    if parameters.kind == "identifier":
        return [parameters]
    return [each for each in parameters.children if each.kind != "receiver_parameter"]


def is_variadic(function: Definition) -> bool:
    return any(each.kind == "spread_parameter" for each in parameters_of(function.node)[-1:])


def takes(function: Definition, count: int) -> bool:
    declared = len(parameters_of(function.node))
    return count == declared or (is_variadic(function) and count >= declared - 1)


def arguments_of(call: Node) -> list[Node]:
    arguments = call.field("arguments")
    return arguments.children if arguments else []


@table
def type_parameters_of(node: Node) -> dict[str, Node]:
    listed = node.field("type_parameters")
    return {name.text: each for each in (listed.children if listed else ()) if (name := each.child("type_identifier"))}


def has_modifier(definition: Definition, *words: str) -> bool:
    node = definition.node
    modifiers = (node.parent if node.parent and node.kind == "variable_declarator" else node).child("modifiers")
    return modifiers is not None and modifiers.child(*words) is not None


def last_name(type_: Node | None) -> Node | None:
    """`C` in `a.b.C<T>`."""
    while type_ and type_.kind in ("generic_type", "scoped_type_identifier", "annotated_type"):
        type_ = type_.first if type_.kind == "generic_type" else type_.children[-1]
    return type_
