"""The static types of Java's expressions."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.java import declarations, library
from rf.symbols.resolvers.java.declarations import parameters_of
from rf.symbols.resolvers.java.inference import Inference
from rf.symbols.resolvers.java.library import UNBOXED, WIDENING, name_of, primitive
from rf.symbols.resolvers.java.types import instance_of
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import (
    Definition,
    Instance,
    Value,
    substitute,
    type_argument,
)

_LITERALS = {"true": "boolean", "false": "boolean", "instanceof_expression": "boolean"}
_LITERALS |= {"character_literal": "char", "null_literal": "null"}
_COMPARISONS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))


class Expressions(Inference, ABC):
    @guarded
    def type_of(self, node: Node | None) -> Value:
        if node is None:
            return None
        match node.kind:
            case "identifier":
                return self._value_of(self.variable(node), self._this_of(node))
            case "field_access":
                return self._field_type(node)
            case "method_invocation":
                return self._result(node)
            case "this" | "super":
                for innermost in declarations.types_around(node):
                    return Instance(innermost) if node.kind == "this" else self.superclass(innermost)
            case "object_creation_expression":
                body = node.child("class_body")
                return instance_of(declarations.type_with(body)) if body else self.created(node)
            case "cast_expression":
                return self.written_type(node.field("type"))
            case "parenthesized_expression" | "assignment_expression" | "update_expression" | "unary_expression":
                return self.type_of(node.first)
            case "array_access":
                return library.element_of(self.type_of(node.field("array")))
            case "array_creation_expression":
                return library.array_of(self.written_type(node.field("type")), _dimensions(node))
            case "ternary_expression":
                return self.common_type(
                    self.type_of(node.field("consequence")), self.type_of(node.field("alternative"))
                )
            case "binary_expression":
                return self._binary(node)
            case "string_literal":
                return self.lang(node.file, "String")
            case "class_literal":
                return self.lang(node.file, "Class", self.written_type(node.first))
        return _literal(node)

    def _this_of(self, name: Node) -> Value:
        """The class through which a bare name reaches its field."""
        meant = self.variable(name)
        owner = self.owner(meant) if isinstance(meant, Definition) and meant.kind == "field" else None
        around = declarations.types_around(name) if owner else []
        return next((Instance(each) for each in around if owner and self.is_subtype(each, owner)), None)

    def _field_type(self, access: Node) -> Value:
        outer, word = self.qualifier(access.field("object")), access.field_text("field")
        if word == "this":
            return instance_of(outer)
        return primitive("int") if name_of(outer) == "[]" else self._value_of(self.selected(access), outer)

    def _value_of(self, variable: Value, receiver: Value) -> Value:
        if not isinstance(variable, Definition) or variable.is_type:
            return None
        if variable.node.kind == "enum_constant":
            return instance_of(self.owner(variable))
        if variable.kind == "field":
            return substitute(self.declared_type(variable.node), self.bindings_of(variable, receiver))
        return self._local_type(variable)

    def _local_type(self, local: Definition) -> Value:
        node = local.node
        if node.kind in ("lambda_expression", "inferred_parameters"):
            function = node if node.kind == "lambda_expression" else node.parent
            given = self.given_to(function) if function else None
            return dict(zip(parameters_of(function), given, strict=False)).get(local.name_node) if given else None
        if node.kind in ("instanceof_expression", "type_pattern", "record_pattern_component"):
            return None if node.children[-2].text == "var" else self.written_type(node.children[-2])
        if caught := node.child("catch_type"):
            return self.written_type(caught.first) if len(caught.children) == 1 else None
        holder = node.parent if node.kind == "variable_declarator" and node.parent else node
        if holder.field_text("type") not in ("var", "val"):
            return self.declared_type(node)
        value = self.type_of(node.field("value"))
        return self._element_of(value) if node.kind == "enhanced_for_statement" else value

    def _element_of(self, iterable: Value) -> Value:
        for method in self.methods_of(iterable, "iterator"):
            iterator = substitute(self.declared_type(method.node), self.bindings_of(method, iterable))
            return type_argument(iterator, 0)
        return library.element_of(iterable)

    def _binary(self, node: Node) -> Value:
        operator = node.field_text("operator")
        if operator in _COMPARISONS:
            return primitive("boolean")
        names = []
        for side in ("right", "left"):  # a long sum nests to the left
            names.append(name_of(self.type_of(node.field(side))))
            if names[-1] == "String":
                return self.lang(node.file, "String")
        if operator in ("<<", ">>", ">>>"):
            del names[0]  # the distance doesn't widen the result
        names = [UNBOXED.get(name, name) for name in names]
        if all(name in WIDENING for name in names):
            return primitive(max("int", *names, key=WIDENING.index))
        return primitive("boolean") if "boolean" in names and operator != "+" else None

    def _result(self, call: Node) -> Value:
        found, word = self.called(call), call.field_text("name")
        if found is None:
            return None
        if found.methods:
            results = {self.result_of(each, found.receiver, call) for each in found.methods}
            return results.pop() if len(results) == 1 else None
        if word in library.OBJECT_METHODS:
            methods = self.methods_of(self.lang(call.file, "Object"), word)
            return self.declared_type(methods[0].node) if methods else None
        component = self.field_of(found.receiver, word)
        is_accessor = component is not None and component.node.kind == "formal_parameter"
        return self._value_of(component, found.receiver) if is_accessor else None


def _dimensions(creation: Node) -> int:
    """`[n]` is a node of its own, but `[][]` is one node."""
    return sum(each.text.count("[") if each.kind == "dimensions" else 1 for each in creation.fields("dimensions"))


def _literal(node: Node) -> Value:
    if node.kind.endswith("integer_literal"):
        return primitive("long" if node.text[-1] in "lL" else "int")
    if node.kind.endswith("floating_point_literal"):
        return primitive("float" if node.text[-1] in "fF" else "double")
    return primitive(_LITERALS[node.kind]) if node.kind in _LITERALS else None
