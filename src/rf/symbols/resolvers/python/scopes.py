"""Which names a Python scope binds, and how. All of it follows from one file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from rf.symbols.resolvers.texts import places_of
from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.values import Definition, Kind

COMPREHENSIONS = frozenset(
    ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
)
NAMED_SCOPES = frozenset(("function_definition", "class_definition"))
SCOPES = NAMED_SCOPES | COMPREHENSIONS | {"lambda"}
PROPERTIES = frozenset(("property", "cached_property", "abstractproperty", "classproperty", "reify"))
_SEQUENCES = frozenset(("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"))
_SPLATS = frozenset(("list_splat_pattern", "dictionary_splat_pattern"))
_PARAMETERS = frozenset(("parameters", "lambda_parameters"))
FEW_PLACES = 12  # up to here, going to each place of a word is quicker than a pass over the whole tree

How = Literal["def", "class", "parameter", "assignment", "for", "with", "except", "import", "global", "alias", "other"]


@dataclass(frozen=True, slots=True)
class Binding:
    name: Node
    how: How
    node: Node  # the statement, clause or parameter that binds
    indexes: tuple[int, ...] = ()  # its place in a tuple that is unpacked


def binding_at(name: Node) -> Binding | None:
    """What this occurrence binds. `name` may also be a whole attribute, as in `self.x = 1`."""
    parent = name.parent
    if parent is None:
        return None
    kind = parent.kind
    if kind in NAMED_SCOPES:
        how: How = "def" if kind == "function_definition" else "class"
        return Binding(name, how, parent) if parent.field("name") == name else None
    if kind in _PARAMETERS:
        return Binding(name, "parameter", name)
    if kind == "typed_parameter" or name.is_field("name", "default_parameter", "typed_default_parameter"):
        return Binding(name, "parameter", parent)
    if kind in _SPLATS:
        return Binding(name, "other", parent)
    if kind in ("global_statement", "nonlocal_statement"):
        return Binding(name, "global", parent)
    if kind in ("dotted_name", "aliased_import"):
        return _import_binding(name, parent)
    if name.is_field("name", "named_expression"):
        return Binding(name, "assignment", parent)
    if kind == "type" and (statement := parent.parent) and statement.kind == "type_alias_statement":
        return Binding(name, "alias", statement) if statement.first == parent else None
    if kind == "as_pattern" and parent.first != name:
        return Binding(name, "other", parent)
    return _target_binding(name, parent)


def _import_binding(name: Node, parent: Node) -> Binding | None:
    if parent.kind == "aliased_import":
        return Binding(name, "import", parent)
    if parent.parent_kind == "case_pattern" and len(parent.children) == 1:
        return Binding(name, "other", parent)
    is_imported = parent.is_field("name", "import_statement", "import_from_statement") and parent.first == name
    return Binding(name, "import", parent) if is_imported else None


def _target_binding(name: Node, parent: Node) -> Binding | None:
    target, indexes = name, []
    while parent.kind in _SEQUENCES and (outer := parent.parent):
        indexes.append(parent.children.index(target))
        target, parent = parent, outer
    place = tuple(reversed(indexes))
    if parent.kind in ("assignment", "for_statement", "for_in_clause") and parent.field("left") == target:
        return Binding(name, "assignment" if parent.kind == "assignment" else "for", parent, place)
    if parent.kind == "as_pattern_target" and (pattern := parent.parent):
        return Binding(name, "with" if pattern.parent_kind == "with_item" else "except", pattern, place)
    return None


def scopes_around(node: Node) -> Iterator[Node]:
    """From the innermost to the module. A default value, an annotation or a base lies outside what it belongs to."""
    inner = node
    for ancestor in node.ancestors():
        if ancestor.kind in COMPREHENSIONS:
            clause = ancestor.child("for_in_clause")
            if not (inner == clause and (source := clause.field("right")) and source.holds(node)):
                yield ancestor
        elif ancestor.kind in SCOPES and ancestor.field("body") == inner:
            yield ancestor
        inner = ancestor
    yield node.file.root


def scope_of(binding: Binding) -> Node:
    if binding.how == "parameter" or binding.node.kind in _SPLATS:
        holder = binding.node.around(_PARAMETERS | {"block"})
        if holder and holder.kind in _PARAMETERS and (function := holder.parent):
            return function
    scopes = scopes_around(binding.name)
    if binding.node.kind == "named_expression":
        return next(scope for scope in scopes if scope.kind not in COMPREHENSIONS)
    return next(scopes)


@table
def identifiers(file: File, word: str) -> list[Node]:
    starts = [start for start, _ in islice(places_of(file.data, word), FEW_PLACES + 1)]
    if len(starts) > FEW_PLACES:
        return file.root.find("identifier", word)
    return [node for node in map(file.root.at, starts) if node.kind == "identifier"]


@table
def _bindings_by_scope(file: File, word: str) -> dict[Node, list[Binding]]:
    found: dict[Node, list[Binding]] = {}
    for binding in filter(None, map(binding_at, identifiers(file, word))):
        found.setdefault(scope_of(binding), []).append(binding)
    return found


def bindings_in(scope: Node, word: str) -> list[Binding]:
    found: list[Binding] = _bindings_by_scope(scope.file, word).get(scope, [])
    return found


def visible_bindings(name: Node) -> tuple[Node, list[Binding]]:
    """The scope in which a bare name is found, and all that binds it there."""
    word = name.text
    for depth, scope in enumerate(scopes_around(name)):
        if scope.kind == "class_definition" and depth:
            continue
        bindings = bindings_in(scope, word)
        if scope.kind == "class_definition":  # its body runs in order: in `def list(self) -> list`, not yet the method
            bindings = [each for each in bindings if each.name == name or each.node.end <= name.start]
        if any(each.node.kind == "global_statement" for each in bindings):
            break
        if bindings and not any(each.how == "global" for each in bindings):
            return scope, bindings
    return name.file.root, bindings_in(name.file.root, word)


@table
def qualified_name(node: Node) -> str:
    """Of a function or a class."""
    outer = node.around(NAMED_SCOPES)
    return f"{qualified_name(outer)}.{node.field_text('name')}" if outer else node.field_text("name")


def definition_of(binding: Binding, scope: Node) -> Definition:
    """All that binds one name in one scope is one symbol."""
    word, node = binding.name.text, binding.node
    in_class = scope.kind == "class_definition"
    kind: Kind
    if binding.how == "class":
        kind = "interface" if _is_protocol(node) else "type"
    elif binding.how == "def":
        kind = "method" if in_class else "function"
    elif in_class:
        kind = "field"
    else:
        kind = "local" if scope.kind in SCOPES else "variable"
    name = f"{qualified_name(scope)}.{word}" if scope.kind in NAMED_SCOPES else word
    path = node.file.path
    identity = path.removesuffix("i") if path.endswith(".pyi") else path, _scope_key(scope), word
    decorators = decorators_of(node) if binding.how == "def" else []
    is_declaration = binding.how == "def" and (path.endswith(".pyi") or "overload" in decorators)
    is_property = not PROPERTIES.isdisjoint(decorators)
    return Definition(identity, name, kind, binding.name, node, is_declaration, is_property)


def _scope_key(scope: Node) -> str | int:
    """A name where that tells scopes apart, so that a stub's members are those of its module."""
    if scope.kind not in SCOPES:
        return ""
    return qualified_name(scope) if scope.kind == "class_definition" and not scope.around(SCOPES) else scope.start


def _is_protocol(class_: Node) -> bool:
    bases = class_.field("superclasses")
    names = [base.text.partition("[")[0].rpartition(".")[2] for base in bases.children] if bases else []
    return "Protocol" in names


@table
def definition_of_scope(node: Node) -> Definition | None:
    """Of a function or a class."""
    name = node.field("name")
    if name is None:
        return None
    binding = Binding(name, "def" if node.kind == "function_definition" else "class", node)
    return definition_of(binding, scope_of(binding))


def decorators_of(node: Node) -> list[str]:
    """The last name of each: `wraps` for `@functools.wraps(f)`."""
    parent = node.parent
    decorators = parent.children[:-1] if parent and parent.kind == "decorated_definition" else []
    return [each.text[1:].partition("(")[0].rpartition(".")[2].strip() for each in decorators]


def overloads_of(function: Definition) -> list[Node]:
    bindings = bindings_in(next(scopes_around(function.node)), function.word)
    return [each.node for each in bindings if each.how == "def" and "overload" in decorators_of(each.node)]


def class_of(function: Node) -> Node | None:
    """The class of which it is a method."""
    scope = next(scopes_around(function))
    return scope if function.kind == "function_definition" and scope.kind == "class_definition" else None


def parameters_of(function: Node) -> list[Binding]:
    parameters = function.field("parameters")
    names = [each if each.kind == "identifier" else each.first for each in parameters.children] if parameters else []
    bindings = [binding_at(name) for name in names if name and name.kind == "identifier"]
    return [binding for binding in bindings if binding and binding.how == "parameter"]


@table
def _field_bindings(file: File, word: str) -> dict[Node, list[Binding]]:
    found: dict[Node, list[Binding]] = {}
    for name in identifiers(file, word):
        attribute = name.parent
        if not attribute or not name.is_field("attribute", "attribute") or not (binding := binding_at(attribute)):
            continue
        for function in scopes_around(name):
            if class_ := class_of(function):
                first = parameters_of(function)[:1]
                if first and first[0].name.text == attribute.field_text("object"):
                    found.setdefault(class_, []).append(Binding(name, binding.how, binding.node, binding.indexes))
                break
    return found


def field_bindings(class_: Node, word: str) -> list[Binding]:
    """Where its methods assign to `self.word`."""
    found: list[Binding] = _field_bindings(class_.file, word).get(class_, [])
    return found
