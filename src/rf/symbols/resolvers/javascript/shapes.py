"""The members that a class, an interface, an enum or an object declares, or that assignments give to it."""

from collections.abc import Iterator

from rf.symbols.resolvers.javascript import scopes, syntax
from rf.symbols.resolvers.tree import File, Node, table

MEMBERS = syntax.METHODS | {"public_field_definition", "property_signature", "pair", "enum_assignment"}
_REBINDS_THIS = (syntax.FUNCTIONS - {"arrow_function"}) | {"public_field_definition", "class_static_block"}
Members = dict[str, list[Node]]  # the names that declare each


def parts_of(shape: Node) -> list[Node]:
    """An interface may be declared several times, and once as a class."""
    if shape.kind in ("interface_declaration", "class_declaration", "abstract_class_declaration"):
        return [each for each in scopes.merged_with(shape) if each.kind in syntax.SHAPES]
    return [shape]


def elements_of(shape: Node) -> list[Node]:
    return [each for part in parts_of(shape) for each in (part.field("body") or part).children]


@table
def declared_members(shape: Node, static: bool) -> Members:
    found: Members = {}
    for element in elements_of(shape) if shape.kind in syntax.SHAPES else ():
        is_static = element.parent_kind == "class_body" and syntax.is_static(element)
        for name in _names_of(element) if is_static == static else ():
            found.setdefault(syntax.key_text(name), []).append(name)
    return found


def _names_of(element: Node) -> Iterator[Node]:
    if element.kind in syntax.NAMES:
        yield element
    elif element.kind in MEMBERS and (name := element.field("name") or element.field("key")):
        yield name
        if name.text == "constructor":
            for parameter in filter(is_parameter_property, syntax.parameters_of(element)):
                yield from parameter.fields("pattern")


def is_parameter_property(parameter: Node) -> bool:
    return parameter.kind in syntax.PARAMETERS and parameter.child("accessibility_modifier", "readonly") is not None


def members_named(shape: Node, static: bool, word: str) -> list[Node]:
    declared: list[Node] | None = declared_members(shape, static).get(word)
    if declared or shape.kind in ("interface_declaration", "object_type"):
        return declared or []
    if not static and (prototype := prototype_of(shape)) and (declared := declared_members(prototype, False).get(word)):
        return declared
    return [name for name in _assignments(shape.file).get(word, ()) if holder_of(name) == (shape, static)]


@table
def _assignments(file: File) -> Members:
    """Each `name` in `a.name = ...`."""
    found: Members = {}
    for assignment in file.root.find("assignment_expression"):
        if (left := assignment.field("left")) and (name := left.field("property")):
            found.setdefault(name.text, []).append(name)
    return found


@table
def prototype_of(function: Node) -> Node | None:
    """The object in `F.prototype = {...}`."""
    for name in _assignments(function.file).get("prototype", ()):
        assignment = name.around(("assignment_expression",))
        value = syntax.assigned(assignment)
        if value and value.kind == "object" and shape_named(syntax.object_of(name)) == function:
            return value
    return None


@table
def holder_of(name: Node) -> tuple[Node, bool] | None:
    """The shape that `a.name = ...` adds to, and whether that is a class or a function itself, not its instances."""
    holder, is_assigned = syntax.object_of(name), syntax.whole_of(name).is_field("left", "assignment_expression")
    if holder is None or name.text == "prototype" or not is_assigned:
        return None
    if holder.kind == "this":
        return None if name.file.path.endswith(("ts", "tsx")) else this_at(holder)
    return _holder(holder)


def _holder(expression: Node) -> tuple[Node, bool] | None:
    is_prototype = expression.field_text("property") == "prototype"
    shape = shape_named(expression.first if is_prototype else expression)
    return (shape, shape.kind != "object" and not is_prototype) if shape else None


def shape_named(name: Node | None) -> Node | None:
    """The class, function or object that a name of this file is declared as."""
    names = scopes.visible(name, name.text, "value") if name and name.kind == "identifier" else []
    declaration = names[0].parent if names else None
    if declaration is None or declaration.field("type"):
        return None
    if declaration.kind == "variable_declarator":
        value = syntax.assigned(declaration.field("value"))
        return value if value and value.kind in ("object", "class", *syntax.FUNCTION_VALUES) else None
    return declaration if declaration.kind in syntax.CLASSES or declaration.kind in syntax.FUNCTIONS else None


def function_of_this(this: Node) -> Node | None:
    return this.around(_REBINDS_THIS)


def this_at(this: Node) -> tuple[Node, bool] | None:
    """The shape that `this` is, by where its function stands, and whether it is the static side."""
    function = function_of_this(this)
    parent = function.parent if function else None
    if function is None or parent is None:
        return None
    if parent.kind == "class_body" and parent.parent:
        return parent.parent, syntax.is_static(function)
    literal = parent.parent if parent.kind == "pair" else parent
    if literal and literal.kind == "object":
        left = literal.parent.field("left") if literal.parent else None
        return (_holder(left) if left and left.field_text("property") == "prototype" else None) or (literal, False)
    left = parent.field("left") if parent.kind == "assignment_expression" else None
    if left and (holder := left.field("object")) and not syntax.is_module_exports(left):
        return this_at(holder) if holder.kind == "this" else _holder(holder)
    is_constructor = (function.field_text("name") or parent.field_text("name"))[:1].isupper()
    return (function, False) if is_constructor else None


def bases_of(shape: Node) -> list[Node]:
    """What it extends, and then what it implements: types, but for a class's `extends` clause."""
    found: list[Node] = []
    for part in parts_of(shape):
        clause = part.child("class_heritage", "extends_type_clause")
        for each in clause.children if clause else ():
            found += each.children if each.kind == "implements_clause" else [each]
    return found


def returns_in(function: Node) -> list[Node]:
    """The expressions that it returns."""
    body = function.field("body")
    if body is None or body.kind != "statement_block":
        return [body] if body else []
    statements = [each for each in body.find("return_statement") if each.around(syntax.FUNCTIONS) == function]
    return [value for each in statements if (value := each.first)]


def assigned_to(declaration: Node) -> list[Node]:
    """The values that its own file assigns to a variable or a field, apart from the first."""
    name = syntax.name_of(declaration.field("name") or declaration.field("left"))
    if name is None:
        return []
    if declaration.kind == "variable_declarator":
        lefts = [
            each
            for each in _variable_assignments(name.file).get(name.text, ())
            if name in scopes.visible(each, each.text, "value")
        ]
    else:
        shape = declaration.around(syntax.CLASSES)
        others = [each for each in _assignments(name.file).get(name.text, ()) if each != name]
        lefts = [syntax.whole_of(each) for each in others if shape is None or shape.holds(each)]
    return [value for left in lefts if left.parent and (value := left.parent.field("right"))]


@table
def _variable_assignments(file: File) -> Members:
    found: Members = {}
    for assignment in file.root.find("assignment_expression"):
        if (left := assignment.field("left")) and left.kind == "identifier":
            found.setdefault(left.text, []).append(left)
    return found
