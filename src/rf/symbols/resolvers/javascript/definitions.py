"""The definition that a name makes, with the identity that joins overloads and merged declarations."""

import re
from collections.abc import Hashable

from rf.symbols.resolvers.javascript import scopes, shapes, syntax
from rf.symbols.resolvers.tree import Node, table
from rf.symbols.resolvers.values import Definition, Kind

_DECLARATION_FILE = re.compile(r"\.d\.([cm]?)ts$")
_LISTED = syntax.FUNCTION_DECLARATIONS | syntax.CLASSES | syntax.NAMESPACES | syntax.METHODS
_LISTED |= {"interface_declaration", "type_alias_declaration", "enum_declaration"}
_HOLDERS = frozenset(("variable_declarator", "public_field_definition", "pair", "assignment_expression"))


@table
def definition_at(name: Node) -> Definition | None:
    """A variable is defined where it is first bound."""
    parent = name.parent
    if parent is None:
        return None
    if name.kind == "default":
        return _exported(name, parent)
    if syntax.object_of(name):
        return _assigned(name)
    is_key = parent.kind in shapes.MEMBERS and name == (parent.field("name") or parent.field("key"))
    if is_key or parent.kind in ("object", "enum_body") or (shapes.is_parameter_property(parent) and _is_bound(name)):
        shape = name.around(syntax.SHAPES)
        declaration = name if parent.kind in ("object", "enum_body") else parent
        static = parent.parent_kind == "class_body" and syntax.is_static(parent)
        return _member(name, declaration, shape, static) if shape else None
    scope = scopes.scope_of(name)
    return _bound(name, scope) if scope and not is_import(name) else None


def _is_bound(name: Node) -> bool:
    return scopes.scope_of(name) is not None


def is_import(name: Node) -> bool:
    """Whether a binding only passes on what another module has, as with `const { a } = require("b")`."""
    declaration = scopes.declaration_of(name)
    if declaration.kind != "variable_declarator":
        return declaration.kind in scopes.IMPORTS
    value = syntax.bare(declaration.field("value"))
    while value and value.kind == "member_expression":
        value = syntax.bare(value.first)
    return name.parent_kind != "rest_pattern" and syntax.loaded_by(value) is not None


def _file_key(node: Node) -> str:
    """a.d.ts declares what a.js defines."""
    return _DECLARATION_FILE.sub(r".\1js", node.file.path)


def _bound(name: Node, scope: Node) -> Definition:
    declaration = scopes.declaration_of(name)
    place = -1 if scope.kind == "program" else scope.start
    kind = _kind_of(declaration) if name.parent == declaration and name != declaration.field("parameter") else None
    if kind is None:
        is_outer = scope.kind == "program" or scope.parent_kind in (*syntax.NAMESPACES, "ambient_declaration")
        kind = "variable" if is_outer and declaration.kind == "variable_declarator" else "local"
    has_no_body = declaration.kind == "function_signature"
    identity = (_file_key(name), place, name.text)
    return Definition(identity, _qualified(name, declaration), kind, name, declaration, has_no_body)


def _kind_of(declaration: Node) -> Kind | None:
    value = declaration.field("value") or declaration.field("right") or declaration
    kind = (syntax.assigned(value) or value).kind
    if declaration.kind in syntax.PARAMETERS or declaration.kind in ("type_parameter", "for_in_statement"):
        return None
    if declaration.kind == "interface_declaration":
        return "interface"
    if declaration.kind in ("type_alias_declaration", "enum_declaration") or kind in syntax.CLASSES:
        return "type"
    if kind in syntax.FUNCTION_DECLARATIONS or kind in syntax.METHODS or syntax.function_in(value):
        return "function"
    return "module" if kind in syntax.NAMESPACES else None


def _member(name: Node, declaration: Node, shape: Node, static: bool) -> Definition:
    owner = shape_definition(shape)
    word = syntax.key_text(name)
    is_accessor = declaration.child("get", "set") is not None and declaration.kind in syntax.METHODS
    kind: Kind = "method" if _kind_of(declaration) == "function" and not is_accessor else "field"
    if is_exports(shape):
        identity = _file_key(name), "exports", word
        return Definition(identity, word, _kind_of(declaration) or "variable", name, declaration)
    qualified = f"{owner.name}.{word}" if owner.name else _qualified(name, declaration)
    has_no_body = declaration.kind in ("method_signature", "abstract_method_signature")
    return Definition((owner.identity, static, word), qualified, kind, name, declaration, has_no_body, is_accessor)


def is_exports(shape: Node) -> bool:
    """Whether it is the object in `module.exports = {...}`."""
    assignment = shape.parent if shape.kind == "object" else None
    return assignment is not None and assignment.field_text("left") in ("module.exports", "exports")


def _assigned(name: Node) -> Definition | None:
    """The first `a.name = ...` defines a member that isn't declared."""
    whole = syntax.whole_of(name)
    assignment = whole.parent
    if assignment is None or not whole.is_field("left", "assignment_expression"):
        return None
    if syntax.is_module_exports(whole) or whole.field_text("object") in ("exports", "module.exports"):
        return None if syntax.name_of(syntax.assigned(assignment)) else _exported(name, assignment)
    holder = shapes.holder_of(name)
    if holder and shapes.members_named(*holder, name.text)[:1] == [name]:
        return _member(name, assignment, *holder)
    if holder is None and syntax.function_in(assignment):
        owner = whole.field_text("object").removesuffix(".prototype")
        qualified = f"{owner}.{name.text}" if owner.isidentifier() and owner != "this" else name.text
        return Definition((name.file.path, name.start), qualified, "method", name, assignment)
    return None


def _exported(name: Node, declaration: Node) -> Definition:
    """What has no name but that of its export."""
    kind = _kind_of(declaration) or "variable"
    return Definition((_file_key(name), "exports", name.text), name.text, kind, name, declaration)


def _qualified(name: Node, declaration: Node) -> str:
    for ancestor in declaration.ancestors():
        listed = _listed_name(ancestor)
        if listed and listed.text not in (name.text, "exports") and (outer := defined_by(ancestor)):
            return f"{outer.name}.{name.text}"
    return name.text


def defined_by(node: Node) -> Definition | None:
    """What an outline lists for this node."""
    name = _listed_name(node)
    found: Definition | None = definition_at(name) if name else None
    if found is None or found.kind == "local":
        return None
    return None if found.kind == "field" and node.kind in ("pair", "assignment_expression") else found


def _listed_name(node: Node) -> Node | None:
    if node.kind in _LISTED or (node.kind == "function_expression" and node.parent_kind not in _HOLDERS):
        return node.field("name")
    if node.kind in _HOLDERS:
        name = syntax.name_of(node.field("name") or node.field("key") or node.field("left"))
        value = syntax.assigned(node) if name and name.text == "exports" else None
        return (value.field("name") if value else None) or name
    if node.kind == "export_statement" and (value := node.field("value")) and _kind_of(value):
        return node.child("default")
    return None


@table
def shape_definition(shape: Node) -> Definition:
    """Its node is the shape itself. Its name is that of what holds it, if it has none of its own."""
    holder = syntax.outermost(shape).parent
    while holder and holder.kind in ("intersection_type", "union_type", "parenthesized_type", "assignment_expression"):
        holder = holder.parent
    is_held = holder is not None and holder.kind in ("variable_declarator", "type_alias_declaration")
    name = holder.field("name") if holder and is_held else shape.field("name")
    named: Definition | None = definition_at(name) if name else None
    identity: Hashable = (shape.file.path, shape.start, "shape")
    if named and shape.kind not in ("object", "object_type"):
        identity = named.identity
    kind: Kind = "interface" if shape.kind in ("interface_declaration", "object_type") else "type"
    return Definition(identity, named.name if named else "", kind, name or shape, shape)


def shape_of(member: Definition) -> tuple[Node, bool] | None:
    """The shape that a member belongs to, and whether it is static."""
    if member.node.kind == "assignment_expression":
        holder: tuple[Node, bool] | None = shapes.holder_of(member.name_node)
        return holder
    shape = member.name_node.around(syntax.SHAPES)
    return (shape, member.node.parent_kind == "class_body" and syntax.is_static(member.node)) if shape else None


def preferred(names: list[Node]) -> Definition | None:
    """Of the declarations of one symbol, the one with a body."""
    found = [each for each in map(definition_at, names) if each]
    return next((each for each in found if not each.is_declaration), found[0] if found else None)


def is_patch(member: Definition) -> bool:
    """Whether it is a function that is assigned to an object of which its file tells nothing."""
    return member.is_member and member.node.kind == "assignment_expression" and shape_of(member) is None


def with_body(function: Definition) -> Definition:
    """For an overload, the declaration that implements it."""
    if not function.is_declaration:
        return function
    if function.is_member and (shape := shape_of(function)):
        return preferred(shapes.members_named(*shape, function.word)) or function
    return preferred(scopes.visible(function.node, function.word, "value")) or function
