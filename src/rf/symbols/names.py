"""Reads from a syntax node what it defines. Most nodes have a `name` field; this is about those that don't."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_WRAPPERS = ("useCallback", "memo", "forwardRef", "observer", "debounce", "throttle", "once", "memoize")
_CASTS = ("parenthesized_expression", "as_expression", "satisfies_expression")


class Named(NamedTuple):
    name: SgNode
    kind: str  # of symbol; or `scope`, `import`, or `prototype` for a method that is defined elsewhere
    owners: tuple[SgNode, ...] = ()  # what the node itself qualifies the name with, like a Go receiver
    body: SgNode | None = None  # if not the node's own
    node: SgNode | None = None  # the definition's extent, if not the whole node


def _children(node: SgNode | None, *kinds: str) -> list[SgNode]:
    return [child for child in node.named_children() if child.kind() in kinds] if node else []


def _type_name(node: SgNode | None) -> SgNode | None:
    """`B` in `&a::B<T>`."""
    while node and (inner := node.field("type") or node.field("name")):
        node = inner
    return node


def _by_field(node: SgNode, kind: str) -> Iterator[Named]:
    if name := node.field("name"):
        yield Named(name, kind)


def _python(node: SgNode, kind: str) -> Iterator[Named]:
    if left := node.field("left"):
        if kind == "type":
            names = left.find_all(kind="identifier")[:1]
        elif left.kind() in ("pattern_list", "tuple_pattern"):
            names = _children(left, "identifier")
        else:
            names = [left] if left.kind() == "identifier" else []
        yield from (Named(name, kind) for name in names)
    else:
        yield from _by_field(node, kind)


def _function_in(value: SgNode | None) -> SgNode | None:
    """The function that a value is, also when wrapped as in `memo(() => ...)`."""
    while value and value.kind() not in _FUNCTIONS:
        if value.kind() == "call_expression":
            callee = value.field("function")
            if not callee or callee.text().rpartition(".")[2] not in _WRAPPERS:
                return None
            value = value.field("arguments")
        elif value.kind() not in _CASTS:
            return None
        value = next(iter(value.named_children()), None) if value else None
    return value


def _javascript(node: SgNode, kind: str) -> Iterator[Named]:
    node_kind = node.kind()
    if node_kind == "enum_body":
        for member in _children(node, "property_identifier", "enum_assignment"):
            yield Named(member.field("name") or member, kind, node=member)
        return
    if kind != "variable":
        yield from _by_field(node, kind)
        return
    name = node.field("name") or node.field("property") or node.field("key") or node.field("left")
    value = node.field("value") or node.field("right")
    if name is None:
        return
    if value and value.text().startswith(("require(", "await import(")):
        yield Named(name, "import")
        return
    function = _function_in(value)
    owners: tuple[SgNode, ...] = ()
    exported = False
    if name.kind() == "member_expression":
        owner, attribute = name.field("object"), name.field("property")
        if not owner or not attribute or name.text() == "module.exports":
            return
        name = attribute
        exported = owner.text() in ("exports", "module.exports")
        if owner.text().endswith(".prototype"):
            owner = owner.field("object") or owner
        if owner.kind() == "identifier" and not exported:
            owners = (owner,)
    if name.kind() in ("object_pattern", "array_pattern"):
        for part in _children(name, "shorthand_property_identifier_pattern", "identifier"):
            yield Named(part, kind)
    elif not name.kind().endswith("identifier"):
        return
    elif function:
        yield Named(name, "function", owners, function.field("body"))
    elif value and value.kind() == "class":
        yield Named(name, "class", owners, value.field("body"))
    elif exported or node_kind not in ("pair", "assignment_expression"):
        yield Named(name, kind)


def _go(node: SgNode, kind: str) -> Iterator[Named]:
    receiver = node.field("receiver")
    owners = tuple(receiver.find_all(kind="type_identifier")[:1]) if receiver else ()
    for name in node.field_children("name"):
        if name.is_named() and name.text() != "_":
            yield Named(name, kind, owners)


def _rust(node: SgNode, kind: str) -> Iterator[Named]:
    if kind != "scope":
        yield from _by_field(node, kind)
    elif name := _type_name(node.field("type")):
        yield Named(name, kind)


def _java_or_csharp(node: SgNode, kind: str) -> Iterator[Named]:
    if name := node.field("name") or node.field("operator"):
        yield Named(name, kind)
    elif node.kind() == "indexer_declaration":
        yield from (Named(child, kind) for child in node.children() if child.kind() == "this")
    else:
        for holder in _children(node, "variable_declaration") or [node]:
            for declarator in _children(holder, "variable_declarator"):
                yield from _by_field(declarator, kind)


def _c(node: SgNode, kind: str) -> Iterator[Named]:
    node_kind = node.kind()
    if name := node.field("name"):
        if node.field("body") or not node_kind.endswith("_specifier"):
            yield _c_qualified(name, kind)
        return
    for declarator in node.field_children("declarator"):
        is_function = False
        while declarator.kind().endswith("_declarator"):
            if declarator.kind() != "parenthesized_declarator":
                is_function = declarator.kind() == "function_declarator"
            inner = declarator.field("declarator") or next(iter(declarator.named_children()), None)
            if inner is None:
                return
            declarator = inner
        if kind == "function":
            if is_function or "operator" in declarator.text():
                yield _c_qualified(declarator, kind)
        elif kind == "type":
            yield Named(declarator, kind)
        elif is_function:
            is_pure_virtual = node.field("default_value") is not None
            yield _c_qualified(declarator, "function" if is_pure_virtual else "prototype")
        elif node.field("type") and (declarator.kind() != "identifier" or not node.text().startswith("extern")):
            yield _c_qualified(declarator, kind)


def _c_qualified(name: SgNode, kind: str) -> Named:
    owners = []
    while inner := name.field("name"):
        if scope := name.field("scope"):
            owners.append(scope.field("name") or scope)
        name = inner
    return Named(name, kind, tuple(owners))


def _kotlin(node: SgNode, kind: str) -> Iterator[Named]:
    if node.kind() == "secondary_constructor":
        body = next(iter(_children(node, "statements")), None)
        yield from (Named(child, kind, body=body) for child in node.children() if child.kind() == "constructor")
        return
    if kind == "class" and any(child.kind() in ("interface", "enum") for child in node.children()):
        kind = "type"
    receiver = node.field("receiver")
    owners = tuple(receiver.find_all(kind="type_identifier")[:1]) if receiver else ()
    holder = next(iter(_children(node, "variable_declaration")), node)
    for name in _children(holder, "simple_identifier", "type_identifier")[:1]:
        yield Named(name, kind, owners)


def _ruby(node: SgNode, kind: str) -> Iterator[Named]:
    if left := node.field("left"):
        if left.kind() == "constant":
            yield Named(left, "constant")
    elif name := node.field("name"):
        scope = name.field("scope")
        yield Named(name.field("name") or name, kind, (scope,)) if scope else Named(name, kind)


def _php(node: SgNode, kind: str) -> Iterator[Named]:
    name = node.field("name") or node
    if name.kind() in ("variable_name", "const_element"):
        yield from (Named(inner, kind) for inner in _children(name, "name")[:1])
    else:
        yield from _by_field(node, kind)


def _swift(node: SgNode, kind: str) -> Iterator[Named]:
    if node.kind() in ("init_declaration", "deinit_declaration", "subscript_declaration"):
        body = next(iter(_children(node, "computed_property")), None)
        for child in node.children():
            if child.kind() in ("init", "deinit", "subscript"):
                yield Named(child, kind, body=body)
    elif kind in ("variable", "constant"):
        for pattern in node.field_children("name"):
            for name in _children(pattern, "simple_identifier") or [pattern]:
                if name.kind() == "simple_identifier":
                    yield Named(name, kind)
    else:
        if kind == "class" and (keyword := node.field("declaration_kind")):
            kind = {"extension": "scope", "struct": "type", "enum": "type"}.get(keyword.text(), kind)
        yield from _by_field(node, kind)


def _bash(node: SgNode, kind: str) -> Iterator[Named]:
    parent = node.parent()
    if kind == "function" or not parent or parent.kind() not in ("command", "c_style_for_statement"):
        yield from (named for named in _by_field(node, kind) if named.name.kind() != "subscript")


READERS: dict[str, Callable[[SgNode, str], Iterator[Named]]] = {
    "python": _python,
    "javascript": _javascript,
    "typescript": _javascript,
    "tsx": _javascript,
    "go": _go,
    "rust": _rust,
    "java": _java_or_csharp,
    "csharp": _java_or_csharp,
    "c": _c,
    "cpp": _c,
    "kotlin": _kotlin,
    "ruby": _ruby,
    "php": _php,
    "swift": _swift,
    "bash": _bash,
}
