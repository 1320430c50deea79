"""What one Rust file declares: its items, its imports, and the names that its patterns bind."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rf.symbols.resolvers.tree import Node, table
from rf.symbols.resolvers.values import Definition, Kind

Space = Literal["type", "value", "macro"]
FUNCTIONS = frozenset(("function_item", "function_signature_item"))
SCOPED = frozenset(("scoped_identifier", "scoped_type_identifier"))
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("struct_item", "enum_item", "union_item", "type_item", "associated_type"), "type"),
    **dict.fromkeys(("const_item", "static_item", "enum_variant"), "variable"),
    **dict.fromkeys(FUNCTIONS, "function"),
    "trait_item": "interface",
    "macro_definition": "macro",
    "mod_item": "module",
    "field_declaration": "field",
}
_PATTERNS = frozenset(
    f"{each}_pattern" for each in "tuple tuple_struct struct field slice ref mut reference or captured match".split()
)
_BINDERS = frozenset(("let_declaration", "let_condition", "parameter", "for_expression", "match_arm"))
_SCOPES = frozenset(
    "block if_expression while_expression match_arm for_expression closure_expression function_item".split()
)


@dataclass
class Scope:
    """A module's, a block's, an impl's or an enum's."""

    names: dict[str, list[Node]] = field(default_factory=dict)  # an item's name, or the last name of an import's path
    globs: list[Node] = field(default_factory=list)


def items_in(body: Node) -> Iterator[Node]:
    """The parser is shown `cfg_x! { ... }` as an extern block."""
    for child in body.children:
        inner = child.field("body") if child.kind == "foreign_mod_item" else None
        yield from items_in(inner) if inner else [child]


@table
def scope_of(body: Node) -> Scope:
    scope = Scope()
    for item in items_in(body):
        if item.kind == "use_declaration":
            _add_import(scope, item.field("argument"))
        elif (item.kind in KINDS or item.kind == "extern_crate_declaration") and (name := item.field("name")):
            scope.names.setdefault((item.field("alias") or name).text, []).append(name)
    return scope


def named_in(holder: Node, word: str) -> list[Definition]:
    """In the body of an impl, a trait, a struct or an enum."""
    body = holder.field("body")
    return list(filter(None, map(definition_at, scope_of(body).names.get(word, ())))) if body else []


def _add_import(scope: Scope, tree: Node | None) -> None:
    if tree is None:
        return
    if tree.kind in ("use_list", "scoped_use_list"):
        for each in (tree.field("list") or tree).children:
            _add_import(scope, each)
    elif tree.kind == "use_wildcard":
        scope.globs.append(tree)
    else:
        name = last_name(tree.field("path") if tree.kind == "use_as_clause" else tree)
        named = last_name(use_prefix(name)) if name and name.kind == "self" else name
        if name and named:
            scope.names.setdefault((tree.field("alias") or named).text, []).append(name)


def use_prefix(node: Node) -> Node | None:
    """`a::b` for what stands in `use a::b::{...}`."""
    for outer in node.ancestors():
        if outer.kind == "use_declaration":
            return None
        if outer.kind == "scoped_use_list" and (path := outer.field("path")) and not path.holds(node):
            return path
    return None


def last_name(path: Node | None) -> Node | None:
    """`c` in `a::c<T>` and `a.c`."""
    while path:
        if path.kind in SCOPED or path.kind == "field_expression":
            path = path.field("name") or path.field("field")
        elif path.kind in ("generic_type", "generic_type_with_turbofish", "generic_function", "reference_type"):
            path = path.field("type") or path.field("function")
        else:
            break
    return path


def is_in_space(definition: Definition, space: Space) -> bool:
    if "macro" in (space, definition.kind):
        return space == definition.kind
    if definition.node.kind == "enum_variant":
        return True
    if definition.node.kind == "struct_item" and space == "value":
        return definition.node.child("field_declaration_list") is None
    return (space == "type") == (definition.is_type or definition.kind == "module")


def container_of(item: Node) -> Node | None:
    """The impl, trait, module, block or file that it stands in."""
    return next((each for each in item.ancestors() if each.kind not in ("declaration_list", "foreign_mod_item")), None)


@table
def definition_at(name: Node) -> Definition | None:
    node = name.parent
    if node is None:
        return None
    if node.kind not in KINDS or node.field("name") != name:
        return Definition((name.file.path, name.start), name.text, "local", name, name) if is_binding(name) else None
    kind, container = KINDS[node.kind], container_of(node)
    if kind == "function" and container and container.kind in ("impl_item", "trait_item"):
        is_inherent = container.kind == "impl_item" and not container.field("trait")
        kind = "function" if is_inherent and not takes_self(node) else "method"
    outer = [each for each in node.ancestors() if each.kind in KINDS or each.kind == "impl_item"]
    names = [last_name(each.field("name") or each.field("type")) for each in reversed(outer)]
    qualified = ".".join(each.text for each in [*names, name] if each)
    # Items that differ only by #[cfg] are one symbol.
    identity = name.file.path, container.start if container else 0, kind, qualified
    return Definition(identity, qualified, kind, name, node, node.kind == "function_signature_item")


def is_binding(name: Node) -> bool:
    """A name in capitals is a constant or a variant."""
    if name.kind not in ("identifier", "shorthand_field_identifier") or name.text[0].isupper():
        return False
    inner = name
    for outer in name.ancestors():
        if outer.kind not in _PATTERNS:
            return outer.kind == "closure_parameters" or (outer.kind in _BINDERS and outer.field("pattern") == inner)
        if inner in (outer.field("type"), outer.field("condition")):
            return False
        inner = outer
    return False


@table
def _bindings(pattern: Node) -> dict[str, Node]:
    names = pattern.find("identifier, shorthand_field_identifier")
    if guard := pattern.field("condition"):
        names = [name for name in names if not guard.holds(name)]
    return {name.text: name for name in reversed(names) if is_binding(name)}


@table
def _patterns_in(scope: Node) -> list[tuple[int, Node]]:
    """Each with the offset from which its names are seen."""
    if scope.kind == "block":
        return _lets_among(scope.children)
    if condition := scope.field("condition"):
        return _lets_among([condition, *condition.children])
    pattern = scope.field("pattern") or scope.field("parameters")
    body = scope.field("body")
    return [(body.start if body else pattern.start, pattern)] if pattern else []


def _lets_among(nodes: list[Node]) -> list[tuple[int, Node]]:
    lets = [each for each in nodes if each.kind in ("let_declaration", "let_condition")]
    return [(each.end, pattern) for each in lets if (pattern := each.field("pattern"))]


def local_named(place: Node, word: str) -> Node | None:
    start, inner = place.start, place
    for scope in place.ancestors():
        if scope.kind in _SCOPES and inner.kind != "else_clause":
            for seen_from, pattern in reversed(_patterns_in(scope)):
                if seen_from <= start and word in pattern.text and (found := _bindings(pattern).get(word)):
                    return found
        if scope.kind == "function_item":
            break
        inner = scope
    return None


def parameters_of(function: Node) -> list[Node]:
    """With `self`."""
    listed = function.field("parameters")
    return [each for each in (listed.children if listed else ()) if each.kind != "attribute_item"]


def takes_self(function: Node) -> bool:
    parameters = parameters_of(function)
    if not parameters:
        return False
    return parameters[0].kind == "self_parameter" or parameters[0].field_text("pattern") in ("self", "mut self")


def arguments_of(call: Node) -> list[Node]:
    listed = call.field("arguments")
    return [each for each in (listed.children if listed else ()) if each.kind != "attribute_item"]


@table
def type_parameters_of(item: Node) -> dict[str, Node]:
    listed = item.field("type_parameters")
    parameters = listed.children if listed else []
    return {each.field_text("name"): each for each in parameters if each.kind in ("type_parameter", "const_parameter")}
