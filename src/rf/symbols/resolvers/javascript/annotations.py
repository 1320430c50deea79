"""Types as they are written."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.javascript import jsdoc, library, scopes, shapes, syntax
from rf.symbols.resolvers.javascript.names import Names
from rf.symbols.resolvers.javascript.types import (
    ELEMENT,
    NOTHING,
    PRIMITIVE,
    Indexed,
    Intersection,
    Picked,
    Shape,
    Text,
    Tuple,
    Type,
    Variable,
    substitute,
    union,
)
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Value

_AROUND_A_TYPE = frozenset(
    """type_annotation parenthesized_type readonly_type optional_type rest_type constraint default_type
    opting_type_annotation omitting_type_annotation adding_type_annotation flow_maybe_type""".split()
)
_EMPTY = ("void", "never", "null", "undefined")
_ANY = ("any", "unknown", "object")


class Annotations(Names, ABC):
    @guarded
    def written_type(self, node: Node | None) -> Type:
        if node is None:
            return None
        if node.kind in _AROUND_A_TYPE:
            return self.written_type(node.first)
        match node.kind:
            case "type_identifier" | "nested_type_identifier" | "member_expression" | "generic_type":
                return self._reference(node)
            case "call_expression":  # import("a") in JSDoc
                module = self.module_at(node, syntax.string_in(next(iter(syntax.arguments_of(node)), None)))
                return self.instance_of(self.whole(module), [])
            case "predefined_type" | "literal_type":
                text = syntax.string_in(node.first)
                if text is not None:
                    return Text(text)
                if node.text in _ANY:
                    return None
                return NOTHING if node.text in _EMPTY else PRIMITIVE
            case "template_literal_type" | "index_type_query" | "type_predicate_annotation" | "type_predicate":
                return PRIMITIVE
            case "union_type":
                return union(map(self.written_type, _flattened(node)))
            case "intersection_type":
                return Intersection(tuple(map(self.written_type, _flattened(node))))
            case "conditional_type":
                return union(self.written_type(node.field(branch)) for branch in ("consequence", "alternative"))
            case "array_type":
                return library.generic("Array", self.written_type(node.first))
            case "tuple_type":
                return Tuple(tuple(self.written_type(each.field("type") or each) for each in node.children))
            case "lookup_type":
                index = node.children[-1]
                key = ELEMENT if index.text == "number" else self.written_type(index)
                return Indexed(self.written_type(node.first), key)
            case "type_query":
                return self.type_of(node.first)
            case "this_type":
                owner = node.around((*syntax.CLASSES, "interface_declaration"))
                return Variable(shapes.parts_of(owner)[0]) if owner else None
            case "object_type":
                return self._mapped(node) or Shape(node)
            case "function_type" | "constructor_type":
                return Shape(node, static=True)
        return None

    def _mapped(self, literal: Node) -> Type:
        """`{ [K in keyof T]: T[K] }` has the members of T."""
        signature = literal.first
        clause = signature.child("mapped_type_clause") if signature else None
        keys = clause.field("type") if clause else None
        if not signature or not clause or not keys or keys.kind != "index_type_query":
            return None
        subject = keys.children[0]
        is_kept = f"{subject.text}[{clause.field_text('name')}]" == signature.field_text("type").lstrip("?+-: ")
        return self.written_type(subject) if is_kept else None

    def _reference(self, node: Node) -> Type:
        name = syntax.name_of(node.field("name") if node.kind == "generic_type" else node)
        if name is None:
            return None
        is_unbound = not syntax.object_of(name) and not scopes.visible(name, name.text, "type")
        typedef = jsdoc.typedef(node.file, name.text) if is_unbound else None
        if typedef and typedef.kind != "identifier":
            return self.written_type(typedef)
        meant = self.through_import(typedef, "type") if typedef else self.named(name, "type")
        return self.instance_of(meant, self.type_arguments(node))

    def type_arguments(self, node: Node) -> list[Type]:
        listed = node.field("type_arguments")
        return [self.written_type(each) for each in listed.children] if listed else []

    def instance_of(self, meant: Value, arguments: list[Type]) -> Type:
        if isinstance(meant, Foreign):
            # A library's generic type may be its argument in disguise, as Partial is.
            return meant if all(isinstance(each, Foreign | Text) for each in arguments) else None
        if not isinstance(meant, Definition):
            return None
        declaration = meant.node
        if declaration.kind == "type_parameter":
            return Variable(declaration)
        if meant.word in ("Pick", "Omit") and meant.file is library.declarations() and len(arguments) == 2:
            return Picked(arguments[0], arguments[1], keeps=meant.word == "Pick")
        if declaration.kind == "type_alias_declaration":
            return substitute(self.written_type(declaration.field("value")), self.given(declaration, arguments))
        if declaration.kind in ("enum_declaration", "enum_assignment", "property_identifier"):
            return PRIMITIVE
        if declaration.kind == "interface_declaration":
            return self.instantiated(declaration, arguments)
        made = self.type_of_meaning(meant)
        return self.instantiated(made.node, arguments) if isinstance(made, Shape) and made.static else None

    def instantiated(self, shape: Node, arguments: list[Type]) -> Shape:
        parts = shapes.parts_of(shape)
        return Shape(parts[0], tuple(pair for part in parts for pair in self.given(part, arguments).items()))

    def given(self, declaration: Node, arguments: list[Type]) -> dict[Node, Type]:
        """What its type parameters stand for, with their defaults."""
        bindings: dict[Node, Type] = {}
        for index, parameter in enumerate(syntax.type_parameters_of(declaration)):
            if index < len(arguments):
                bindings[parameter] = arguments[index]
            else:
                bindings[parameter] = substitute(self.written_type(parameter.field("value")), bindings)
        return bindings

    def annotation_of(self, declaration: Node) -> Node | None:
        """The type that is written for a variable, a field or a parameter."""
        if written := declaration.field("type"):
            return written
        function = declaration.around(syntax.SIGNATURES)
        if function and (declaration.kind in syntax.PARAMETERS or declaration.kind == "identifier"):
            word = declaration.field_text("pattern") or declaration.text
            tagged: Node | None = jsdoc.tagged(function, "param", word)
        else:
            tagged = jsdoc.tagged(declaration, "type")
        return tagged


def _flattened(node: Node) -> list[Node]:
    """The parser nests `a | b | c` to the left."""
    found: list[Node] = []
    rest: Node | None = node
    while rest and rest.kind == node.kind:
        first, *others = rest.children
        found[:0] = others
        rest = first
    return [rest, *found] if rest else found
