"""Which names each scope of a file binds, and to which of them a name refers."""

import re
from collections.abc import Iterator
from typing import Literal

from rf.symbols.resolvers.javascript import syntax
from rf.symbols.resolvers.tree import File, Node, table

# A name may stand for a value and for a type at once, and an import or a qualifier for either.
Space = Literal["value", "type", "any"]

_BLOCKS = frozenset(("program", "statement_block", "switch_body", "for_statement"))
_GENERIC = syntax.SIGNATURES | syntax.CONSTRUCTOR_TYPES | syntax.CLASSES | syntax.TYPE_DECLARATIONS
_SCOPES = _BLOCKS | _GENERIC | {"for_in_statement", "catch_clause", "conditional_type", "index_signature", "enum_body"}
_NAMED = syntax.FUNCTION_DECLARATIONS | syntax.CLASSES | syntax.TYPE_DECLARATIONS | {"enum_declaration"}
_HOLDERS = frozenset(
    """export_statement ambient_declaration lexical_declaration variable_declaration switch_case switch_default
    import_statement import_clause named_imports""".split()
)
PATTERNS = frozenset(
    "object_pattern array_pattern rest_pattern pair_pattern assignment_pattern object_assignment_pattern".split()
)
IMPORTS = frozenset(("import_specifier", "import_clause", "namespace_import", "import_require_clause", "import_alias"))
_TYPES_ALONE = syntax.TYPE_DECLARATIONS | {"infer_type", "mapped_type_clause"}
_BOTH = IMPORTS | syntax.CLASSES | syntax.NAMESPACES | {"enum_declaration"}
_IMPORT_OR_EXPORT = re.compile(rb"""(?:^|;|\xbf)[ \t]*(?:import[\s{*"']|export\b)""", re.MULTILINE)
_COMMONJS = (b"require(", b"module.exports", b"exports.")


def is_module(data: bytes) -> bool:
    """What any other file declares at its top is global."""
    return any(sign in data for sign in _COMMONJS) or _IMPORT_OR_EXPORT.search(data) is not None


def names_in(pattern: Node | None) -> Iterator[Node]:
    if pattern is None:
        return
    if pattern.kind in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif pattern.kind in syntax.PARAMETERS:
        yield from names_in(pattern.field("pattern"))
    elif pattern.kind in PATTERNS:
        inner = pattern.field("left") or pattern.field("value")
        for each in [inner] if inner else pattern.children:
            yield from names_in(each)


def declared_by(statement: Node) -> Iterator[Node]:
    kind = statement.kind
    if kind in _HOLDERS:
        for child in statement.children:
            if kind == "import_clause" and child.kind == "identifier":
                yield child
            elif child.kind not in ("string", "export_clause"):
                yield from declared_by(child)
    elif kind == "variable_declarator":
        yield from names_in(statement.field("name"))
    elif kind in _NAMED:
        yield from statement.fields("name")
    elif kind == "import_specifier":
        yield statement.children[-1]
    elif kind in IMPORTS:
        yield from statement.children[:1]
    elif kind in syntax.NAMESPACES:
        yield from [name for each in statement.fields("name") for name in each.find("identifier")][:1]
    elif kind == "expression_statement" and (inner := statement.child("internal_module")):
        yield from declared_by(inner)


def _bound_in(scope: Node) -> Iterator[Node]:
    kind = scope.kind
    if kind in _BLOCKS:
        for statement in scope.children:
            yield from declared_by(statement)
        if kind == "program" or scope.parent_kind in syntax.FUNCTIONS:
            yield from _hoisted(scope.file).get(scope, ())
    elif kind in _GENERIC:
        for parameter in syntax.type_parameters_of(scope):
            yield from parameter.fields("name")
        for parameter in syntax.parameters_of(scope):
            yield from names_in(parameter)
        if kind in syntax.FUNCTION_VALUES or kind == "class":
            yield from scope.fields("name")
    elif kind == "catch_clause":
        yield from names_in(scope.field("parameter"))
    elif kind == "for_in_statement" and scope.field("kind"):
        yield from names_in(scope.field("left"))
    elif kind == "conditional_type":
        yield from (each.children[0] for right in scope.fields("right") for each in right.find("infer_type"))
    elif kind == "index_signature":
        yield from (scope.child("mapped_type_clause") or scope).fields("name")
    elif kind == "enum_body":
        yield from (each.field("name") or each for each in scope.children)


@table
def _hoisted(file: File) -> dict[Node, list[Node]]:
    """The names that `var` declares in inner blocks, by the body of their function."""
    found: dict[Node, list[Node]] = {}
    for declaration in file.root.find("variable_declaration") if b"var " in file.data else ():
        body = _body_around(declaration)
        if body and declaration.parent != body and declaration.parent_kind in (*_BLOCKS, "switch_case"):
            found.setdefault(body, []).extend(declared_by(declaration))
    return found


def _body_around(node: Node) -> Node | None:
    holder = node.around(syntax.FUNCTIONS | syntax.NAMESPACES | {"ambient_declaration"})
    return holder.field("body") if holder else node.file.root


@table
def bindings(scope: Node) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for name in _bound_in(scope):
        found.setdefault(name.text, []).append(name)
    for names in found.values():
        if len(names) > 1:
            names.sort(key=lambda name: name.start)
    return found


def declaration_of(name: Node) -> Node:
    """The declarator, parameter, function or import that binds it."""
    node = name.parent or name
    while (node.kind in PATTERNS or node.kind == "nested_identifier") and node.parent:
        node = node.parent
    return node


def in_space(names: list[Node], space: Space) -> list[Node]:
    return names if space == "any" else [name for name in names if _is_in(name, space)]


def _is_in(name: Node, space: Space) -> bool:
    kind = name.parent_kind
    if kind in _BOTH or (kind in _TYPES_ALONE) == (space == "type"):
        return True
    return "require(" in declaration_of(name).field_text("value")[:20]  # a class that JSDoc names


def space_of(name: Node) -> Space:
    if name.kind == "type_identifier":
        return "type"
    may_be_either = ("export_specifier", "export_statement", "nested_type_identifier", "nested_identifier")
    return "any" if name.parent_kind in may_be_either else "value"


def visible(node: Node, word: str, space: Space) -> list[Node]:
    """The names that declare the word as it is seen from a node: several for overloads and merged declarations."""
    for scope in node.ancestors():
        if scope.kind in _SCOPES and (names := bindings(scope).get(word)) and (found := in_space(names, space)):
            return found
    return []


@table
def scope_of(name: Node) -> Node | None:
    """The one in which this very name is bound, if it is a binding. A `var` may be bound in two, and has the outer."""
    word, found = name.text, None
    for scope in name.ancestors():
        if scope.kind in _SCOPES and name in bindings(scope).get(word, ()):
            found = scope
            if declaration_of(name).parent_kind != "variable_declaration":
                break
    return found


def merged_with(declaration: Node) -> list[Node]:
    """All the declarations of its name in its scope, itself among them."""
    name = declaration.field("name")
    scope = scope_of(name) if name else None
    return [declaration_of(each) for each in bindings(scope)[name.text]] if name and scope else [declaration]
