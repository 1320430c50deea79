"""What a call gives, with the choice among overloads and the inference of type arguments."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.javascript import jsdoc, library, scopes, shapes, syntax, types
from rf.symbols.resolvers.javascript.members import Members
from rf.symbols.resolvers.javascript.types import (
    Intersection,
    Shape,
    Text,
    Tuple,
    Type,
    Variable,
    alternatives,
    substitute,
    union,
)
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Foreign

MOST_INFERENCE_DEPTH = 3
MOST_OVERLOADS = 6  # that fit one call
_COLLECTIONS = ("Array", "Iterable")


class Signature(NamedTuple):
    node: Node  # with the parameters; a class, if it has no constructor
    bindings: dict[Node, Type]
    made: Node | None = None  # the class that `new` makes with it


class Calls(Members, ABC):
    @abstractmethod
    def expected(self, node: Node) -> Type: ...

    def signatures(self, callee: Type, is_new: bool = False) -> list[Signature]:
        return self._signatures(callee, is_new) or []

    @guarded
    def _signatures(self, callee: Type, is_new: bool) -> list[Signature]:
        made = None
        for each in self.ancestry(callee):
            if isinstance(each, types.Union) and each != callee:  # within an intersection
                return [found for option in each.options for found in self.signatures(option, is_new)]
            if not isinstance(each, Shape):
                continue
            if each.static and each.node.kind in syntax.CLASSES:
                made = made or each.node
            if nodes := _signatures_of(each, is_new):
                is_function = each.node.kind in syntax.FUNCTIONS and is_new
                return [Signature(node, dict(each.bindings), each.node if is_function else made) for node in nodes]
        return [Signature(made, {}, made)] if made else []

    def chosen(self, callee: Type, call: Node | None, is_new: bool) -> list[Signature]:
        """The overloads that the arguments leave. None if there are too many to tell anything."""
        found = self.signatures(callee, is_new)
        if call is None or len(found) < 2:
            return found[-1:]
        arguments = syntax.arguments_of(call)
        fitting = [each for each in found if self._takes(each.node, arguments)] or found
        return fitting if len(fitting) <= MOST_OVERLOADS else []

    def _takes(self, signature: Node, arguments: list[Node]) -> bool:
        if any(each.kind == "spread_element" for each in arguments):
            return True
        if not _takes_so_many(signature, len(arguments)):
            return False
        strings = [(index, syntax.string_in(each)) for index, each in enumerate(arguments) if each.kind == "string"]
        return all(self._may_be_text(self.parameter_type(signature, index), text) for index, text in strings)

    def _may_be_text(self, wanted: Type, text: str | None) -> bool:
        if isinstance(wanted, Text):
            return wanted.value == text
        return not all(self.signatures(each) for each in alternatives(wanted))

    def result_of(self, callee: Type, call: Node | None, is_new: bool) -> Type:
        results: list[Type] = []
        for option in alternatives(self.apparent(callee)):
            found = self.chosen(option, call, is_new)
            results += [self._result(each, call) for each in found]
            if not found and option != types.PRIMITIVE:
                is_plain = call is not None and not call.field("type_arguments")
                results.append(option if is_new and is_plain and isinstance(option, Foreign) else None)
        return union(results) if results else None

    def _result(self, signature: Signature, call: Node | None) -> Type:
        if signature.made:
            parameters = syntax.type_parameters_of(signature.made)
            declared: Type = self.instantiated(signature.made, [Variable(each) for each in parameters])
        else:
            declared = self.returned_by(signature.node)
        if not _is_generic(signature) or isinstance(declared, Foreign):
            return substitute(declared, signature.bindings)
        return substitute(declared, self.bindings_for(signature, call))

    @guarded
    def returned_by(self, function: Node) -> Type:
        if written := written_result(function):
            return self.written_type(written)
        if function.child("*") or not function.field("body"):
            return None
        returned = union(map(self.type_of, shapes.returns_in(function)))
        return library.generic("Promise", self.awaited(returned)) if function.child("async") else returned

    def bindings_for(self, signature: Signature, call: Node | None, before: Node | None = None) -> dict[Node, Type]:
        """A type argument that can't be inferred is unknown. A callback learns from none that follows `before`."""
        generic = signature.made or signature.node
        if call and (stated := self.type_arguments(call)):
            return signature.bindings | self.given(generic, stated)
        inferred: dict[Node, Type] = dict.fromkeys(syntax.type_parameters_of(generic))
        arguments = syntax.arguments_of(call) if call and inferred else []
        for index, argument in enumerate(arguments):
            is_later_callback = before and argument.kind in syntax.FUNCTION_VALUES and argument.start > before.start
            if argument == before or is_later_callback:
                continue
            declared = self.parameter_type(signature.node, index)
            if None in inferred.values() and _has_variables(declared) and argument.kind != "spread_element":
                self._infer(substitute(declared, signature.bindings), self.type_of(argument), inferred, 0)
        if call and before and before.kind in syntax.FUNCTION_VALUES and None in inferred.values():
            self._infer(self.returned_by(signature.node), self.expected(call), inferred, 0)
        if call and not arguments:
            inferred = self.given(generic, [])
        return signature.bindings | inferred

    def parameter_type(self, signature: Node, index: int) -> Type:
        """That of the argument at this index, as it is written."""
        parameters = syntax.parameters_of(signature)
        if parameters and index >= len(parameters) - 1 and syntax.is_rest(parameters[-1]):
            return self.element_of(self.written_type(parameters[-1].field("type")), index - len(parameters) + 1)
        return self.written_type(self.annotation_of(parameters[index])) if index < len(parameters) else None

    def _infer(self, declared: Type, actual: Type, inferred: dict[Node, Type], depth: int) -> None:
        if actual is None or actual == types.NOTHING or depth > MOST_INFERENCE_DEPTH:
            return
        if isinstance(declared, Variable):
            if declared.node in inferred and inferred[declared.node] is None:
                inferred[declared.node] = actual
            return
        for inner, given in self._counterparts(declared, actual):
            self._infer(inner, given, inferred, depth + 1)

    def _counterparts(self, declared: Type, actual: Type) -> Iterator[tuple[Type, Type]]:
        """The types within the one, each with what stands in its place in the other."""
        if isinstance(declared, types.Union | Intersection):
            parts = declared.parts if isinstance(declared, Intersection) else declared.options
            yield from ((each, actual) for each in sorted(parts, key=lambda each: isinstance(each, Variable)))
        elif isinstance(declared, Tuple):
            yield from ((each, self.element_of(actual, index)) for index, each in enumerate(declared.elements))
        elif not isinstance(declared, Shape):
            return
        elif library.name_of(declared) in _COLLECTIONS:
            yield types.argument(declared), self.item_of(actual)
        elif library.name_of(declared) == "Record":
            yield types.argument(declared, 1), self.element_of(actual)
        elif same := next((each for each in self.ancestry(actual) if _is_like(each, declared)), None):
            assert isinstance(same, Shape)
            yield from ((each, dict(same.bindings).get(key)) for key, each in declared.bindings)
        else:
            for is_new in (False, True):
                if self.signatures(declared, is_new) and self.signatures(actual, is_new):
                    yield self.result_of(declared, None, is_new), self.result_of(actual, None, is_new)


def written_result(function: Node) -> Node | None:
    written = function.field("type" if function.kind in syntax.CONSTRUCTOR_TYPES else "return_type")
    return written or jsdoc.tagged(function, "returns")


def _takes_so_many(signature: Node, count: int) -> bool:
    """`...rest: [A, B]` counts as two parameters."""
    parameters = syntax.parameters_of(signature)
    if parameters and syntax.is_rest(parameters[-1]):
        annotation = parameters.pop().field("type")
        listed = annotation.first if annotation else None
        if listed is None or listed.kind != "tuple_type" or "..." in listed.text or "?" in listed.text:
            return count >= sum(each.kind == "required_parameter" for each in parameters)
        return count == len(parameters) + len(listed.children)
    return sum(each.kind == "required_parameter" for each in parameters) <= count <= len(parameters)


def _is_like(type_: Type, shape: Shape) -> bool:
    return isinstance(type_, Shape) and type_.node == shape.node


def _is_generic(signature: Signature) -> bool:
    return (signature.made or signature.node).field("type_parameters") is not None


def _has_variables(type_: Type) -> bool:
    return type_ is not None and not isinstance(type_, Foreign | Text)


def _signatures_of(shape: Shape, is_new: bool) -> list[Node]:
    node = shape.node
    if node.kind in ("interface_declaration", "object_type"):
        kind = "construct_signature" if is_new else "call_signature"
        return [each for each in shapes.elements_of(node) if each.kind == kind]
    if not shape.static or (node.kind == "constructor_type" and not is_new):
        return []
    found = [each for each in _overloads_of(node) if each.kind in syntax.SIGNATURES | syntax.CONSTRUCTOR_TYPES]
    # The body of an overloaded function has a signature that callers don't see.
    return [each for each in found if not each.field("body")] or found


def _overloads_of(node: Node) -> list[Node]:
    """Of a class, those of its constructor."""
    if node.kind in syntax.CLASSES:
        names = shapes.declared_members(node, False).get("constructor", [])
    elif node.kind in syntax.METHODS and (owner := node.around(syntax.SHAPES)):
        names = shapes.declared_members(owner, syntax.is_static(node)).get(node.field_text("name"), [])
    else:
        return scopes.merged_with(node) if node.kind in syntax.FUNCTION_DECLARATIONS else [node]
    return [name.parent for name in names if name.parent]
