"""What Java infers: the type arguments of a call, and the types that a lambda is given."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.java import declarations
from rf.symbols.resolvers.java.declarations import arguments_of
from rf.symbols.resolvers.java.library import BOXES, name_of
from rf.symbols.resolvers.java.members import Found, Members, class_of
from rf.symbols.resolvers.java.overloads import FUNCTION_VALUES, Fit, spread
from rf.symbols.resolvers.java.types import instance_of
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import (
    Definition,
    Instance,
    TypeVariable,
    Value,
    substitute,
    type_definition,
)


class Inference(Members, ABC):
    def created(self, creation: Node) -> Value:
        """With the type arguments that `<>` leaves to the constructor's arguments."""
        type_ = self.created_type(creation)
        class_ = type_definition(type_)
        found = self.constructed(creation) if creation.field_text("type").endswith("<>") else None
        if class_ is None or found is None or len(found.methods) != 1:
            return type_
        variables, bindings = declarations.type_parameters_of(class_.node), dict[str, Value]()
        for argument, parameter in self._passed(found.methods[0], None, creation):
            self._infer(parameter, self.type_of(argument), bindings, variables)
        return Instance(class_, tuple(map(bindings.get, variables)))

    def common_type(self, one: Value, other: Value) -> Value:
        if self.fit(other, one) == Fit.YES and isinstance(one, Instance) and other:
            return one
        return other if self.fit(one, other) == Fit.YES and isinstance(other, Instance) and one else None

    def result_of(self, method: Definition, receiver: Value, call: Node) -> Value:
        declared = self.declared_type(method.node)
        if not _has_variables(declared):
            return declared
        bindings = self._call_bindings(method, receiver, call)
        own = declarations.type_parameters_of(method.node)
        for argument, parameter in self._passed(method, receiver, call) if own.keys() - bindings.keys() else ():
            if argument.kind in FUNCTION_VALUES:
                self._infer(self._signature(parameter)[-1], self._returned_by(argument), bindings, own)
        return substitute(declared, bindings)

    def _passed(self, method: Definition, receiver: Value, call: Node) -> list[tuple[Node, Value]]:
        """Each argument, with the type of its parameter."""
        arguments, parameters = arguments_of(call), self.parameter_types(method, receiver)
        if declarations.is_variadic(method):
            is_array = len(arguments) == len(parameters) and name_of(self.type_of(arguments[-1])) == "[]"
            parameters = parameters if is_array else spread(parameters, len(arguments))
        return list(zip(arguments, parameters, strict=False))

    def _call_bindings(self, method: Definition, receiver: Value, call: Node) -> dict[str, Value]:
        """From the receiver, and from all arguments but lambdas."""
        own, inferred = declarations.type_parameters_of(method.node), dict[str, Value]()
        if written := call.field("type_arguments"):
            inferred = dict(zip(own, map(self.written_type, written.children), strict=False))
        elif own:
            for argument, parameter in self._passed(method, None, call):
                if argument.kind not in FUNCTION_VALUES and _has_variables(parameter):
                    self._infer(parameter, self.type_of(argument), inferred, own)
        return self.bindings_of(method, receiver) | inferred

    def _infer(self, declared: Value, actual: Value, bindings: dict[str, Value], wanted: dict[str, Node]) -> None:
        if isinstance(declared, TypeVariable) and declared.name in wanted and actual and name_of(actual) != "null":
            if name_of(actual) in BOXES:
                actual = self.lang(wanted[declared.name].file, BOXES[name_of(actual)])
            known = bindings.get(declared.name, actual)
            bindings[declared.name] = actual if known == actual else self.common_type(known, actual)
        elif isinstance(declared, Instance) and isinstance(actual, Instance):
            given = actual.arguments
            if isinstance(declared.type, Definition) and declared.type != actual.type:
                given = tuple(self.bindings(actual, declared.type).values())
            for inner, each in zip(declared.arguments, given, strict=False):
                self._infer(inner, each, bindings, wanted)

    def _signature(self, interface: Value) -> list[Value]:
        """The types of a functional interface's parameters, and last that of its result."""
        type_ = class_of(interface)
        method = self.functional_method(type_) if isinstance(type_, Definition) else None
        if method is None:
            return [None]
        result = substitute(self.declared_type(method.node), self.bindings_of(method, interface))
        return [*self.parameter_types(method, interface), result]

    def _returned_by(self, function: Node) -> Value:
        if function.kind == "lambda_expression":
            body = function.field("body")
            if body is None or body.kind != "block":
                return self.type_of(body)
            results = {self.type_of(each.first) for each in body.find("return_statement")}
            return results.pop() if len(results) == 1 else None
        found = self.referenced(function)
        if found and function.child("new"):
            return instance_of(found.receiver)
        if not found or len(found.methods) != 1:
            return None
        result = self.declared_type(found.methods[0].node)
        return None if _has_variables(result) else result

    @guarded
    def given_to(self, function: Node) -> list[Value] | None:
        """The types of what a lambda or a method reference is called with."""
        signature = self._signature(self._expected(function))
        return None if signature == [None] else signature[:-1]

    def _expected(self, node: Node) -> Value:
        parent = node.parent
        if parent is None:
            return None
        match parent.kind:
            case "variable_declarator" | "cast_expression":
                return self.declared_type(parent)
            case "assignment_expression":
                return self.type_of(parent.field("left"))
            case "parenthesized_expression" | "ternary_expression":
                return self._expected(parent)
            case "return_statement":
                function = parent.around(("lambda_expression", "method_declaration"))
                return self.declared_type(function) if function else None
            case "argument_list" if (call := parent.parent) and call.kind != "enum_constant":
                found = self.called(call) if call.kind == "method_invocation" else self.constructed(call)
                if found is None:
                    return None
                options = {self._parameter_for(node, each, found.receiver, call) for each in found.methods}
                return options.pop() if len(options) == 1 else None
        return None

    def _parameter_for(self, argument: Node, method: Definition, receiver: Value, call: Node) -> Value:
        parameter = dict(self._passed(method, None, call)).get(argument)
        return substitute(parameter, self._call_bindings(method, receiver, call))

    @guarded
    def referenced(self, reference: Node) -> Found | None:
        """For `A::b` and `A::new`."""
        receiver = self.qualifier(reference.first)
        is_creation = reference.child("new") is not None
        methods = self.constructors(receiver) if is_creation else self.methods_of(receiver, reference.children[-1].text)
        given = self.given_to(reference) if len(methods) > 1 else None
        if given is None:
            return Found(methods, receiver)
        fitting = []
        for method in methods:
            is_unbound = isinstance(receiver, Definition) and not is_creation
            passed = given[1:] if is_unbound and not declarations.has_modifier(method, "static") else given
            if declarations.takes(method, len(passed)):
                is_open = declarations.is_variadic(method)
                if is_open or all(map(self.fit, passed, self.parameter_types(method, receiver))):
                    fitting.append(method)
        return Found(fitting or methods, receiver)


def _has_variables(type_: Value) -> bool:
    if isinstance(type_, Instance):
        return any(map(_has_variables, type_.arguments))
    return isinstance(type_, TypeVariable)
