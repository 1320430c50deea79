"""What a file or a namespace exports, by ES syntax or by CommonJS."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rf.symbols.resolvers.javascript import scopes, shapes, syntax
from rf.symbols.resolvers.tree import Node, table

WHOLE = "="  # the name of what `module.exports =` or `export =` exports


@dataclass
class Exports:
    # By name: a binding, a name in an export's list, a key of an object, or the keyword or property that is assigned.
    named: dict[str, list[Node]] = field(default_factory=dict)
    stars: list[Node] = field(default_factory=list)  # the strings in `export * from`, and what `...a` spreads
    is_commonjs: bool = False

    def add(self, word: str, name: Node) -> None:
        self.named.setdefault(word, []).append(name)


@table
def exports_of(block: Node) -> Exports:
    found = Exports()
    statements = block.children
    for statement in statements:
        if statement.kind == "export_statement":
            _add_statement(statement, found)
    if block.kind == "program" and b"exports" in block.file.data and not found.named:
        for assignment in block.find("assignment_expression"):
            _add_assignment(assignment, found)
    elif block.file.path.endswith(".d.ts") or block.around(("ambient_declaration",)):
        # All that is declared there is exported.
        for word, names in scopes.bindings(block).items():
            if word not in found.named and names[0].parent_kind not in scopes.IMPORTS and not found.stars:
                found.named[word] = names
    return found


def _add_statement(statement: Node, found: Exports) -> None:
    keyword = statement.child("default", "=")
    declared = list(scopes.declared_by(statement))
    if keyword:
        value = syntax.bare(statement.children[-1])
        found.add(keyword.kind, declared[0] if declared else syntax.name_of(value) or keyword)
    elif clause := statement.child("export_clause"):
        for specifier in clause.children:
            found.add(syntax.key_text(specifier.children[-1]), specifier.children[0])
    elif namespace := statement.child("namespace_export"):
        found.add(namespace.text.split()[-1], namespace.first or namespace)
    elif source := statement.field("source"):
        found.stars.append(source)
    else:
        for name in declared:
            found.add(name.text, name)


def _add_assignment(assignment: Node, found: Exports) -> None:
    left, value = assignment.field("left"), syntax.assigned(assignment)
    name = left.field("property") if left else None
    if left is None or name is None or value is None:
        return
    is_whole = syntax.is_module_exports(left)
    if not is_whole and left.field_text("object") not in ("exports", "module.exports"):
        return
    found.is_commonjs = True
    if is_whole and value.kind == "object":
        for word, names in shapes.declared_members(value, False).items():
            found.add(word, exported_by_key(names[0]))
        found.stars += _spread_in(value)
    elif is_whole and syntax.loaded_by(value):
        found.stars.append(value)
        found.add(WHOLE, value)
    elif value.text not in ("void 0", "undefined"):  # as compilers write before the real ones
        own_name = value.field("name") if is_whole else None
        found.add(WHOLE if is_whole else name.text, syntax.name_of(value) or own_name or name)


def exported_by_key(key: Node) -> Node:
    """In `module.exports = { key: value }`: the value if that is a name."""
    value = key.parent.field("value") if key.parent and key.parent.kind == "pair" else None
    return value if value and syntax.loaded_by(value) else syntax.name_of(value) or key


def _spread_in(literal: Node) -> Iterator[Node]:
    return (each.children[0] for each in literal.children if each.kind == "spread_element")


def wrapped_by(statement: Node) -> Node | None:
    """`B` in `export default memo(B)` or `export default connect(a)(B)`."""
    value = syntax.bare(statement.field("value")) if statement.kind == "export_statement" else None
    inner = value
    while inner and inner.kind == "call_expression":
        inner = next(iter(syntax.arguments_of(inner)), None)
    return inner if inner and inner != value and inner.kind == "identifier" else None


def exported_as(name: Node) -> list[str]:
    """The words under which this very occurrence exports what it names from its file."""
    named = exports_of(name.file.root).named
    return [word for word, names in named.items() if name in names]
