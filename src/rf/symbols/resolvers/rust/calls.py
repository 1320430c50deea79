"""What a call in Rust returns, and what it hands to its closures."""

from abc import ABC, abstractmethod

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.rust import items
from rf.symbols.resolvers.rust.items import FUNCTIONS, arguments_of, last_name, parameters_of
from rf.symbols.resolvers.rust.library import instance, is_library, name_of
from rf.symbols.resolvers.rust.members import Found, Members
from rf.symbols.resolvers.rust.types import bind, bounds_of, is_trait, unify
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Instance, Value


class Calls(Members, ABC):
    @abstractmethod
    def type_of(self, expression: Node | None) -> Value: ...

    @abstractmethod
    def matched_by(self, pattern: Node) -> Value:
        """The type of the value that this part of a pattern stands for."""

    @guarded
    def callee(self, call: Node) -> Found | None:
        name = last_name(call.field("function"))
        parent = name.parent if name else None
        if name is None or parent is None:
            return None
        if parent.kind == "field_expression":
            return self.method(self.type_of(parent.field("value")), name)
        if name.kind != "identifier":
            return None
        qualifier = parent.field("path") if parent.kind == "scoped_identifier" else None
        return Found(self.resolve(name, "value"), self.written_type(qualifier))

    def result_of(self, call: Node) -> Value:
        found = self.callee(call)
        if found is None:
            return None
        meant = found.meant
        if not isinstance(meant, Definition):
            return _standard_result(call, found)
        if meant.kind == "local":
            signature = _signature(self.matched_by(meant.name_node))
            return signature[-1] if signature else None
        if meant.node.kind not in FUNCTIONS:
            return self._constructed(meant, call)
        result = self._returned(call, meant, found.receiver)
        modifiers = meant.node.child("function_modifiers")
        return instance("Future", result) if modifiers and "async" in modifiers.text else result

    def _returned(self, call: Node, function: Definition, receiver: Value) -> Value:
        bindings = self._call_bindings(call, function, receiver)
        if function.name == "Iter.collect" and is_library(function):
            return self._collected(call, bindings)
        declared = self.written_type(function.node.field("return_type"))
        if _has_unknown(bind(declared, bindings)):
            for given, parameter in self._passed(call, function):
                if given.kind == "closure_expression" and (signature := _signature(parameter)):
                    unify(signature[-1], self.type_of(given.field("body")), bindings)
        return bind(declared, bindings)

    def _collected(self, call: Node, bindings: dict[str, Value]) -> Value:
        """The `_` of `Vec<_>` is the iterator's item."""
        let = call.parent if call.is_field("value", "let_declaration") else None
        wanted = bindings.get("C") or self.written_type(let.field("type") if let else None)
        return instance("Vec", bindings.get("T")) if wanted == instance("Vec", None) else wanted

    def type_made_by(self, constructor: Definition) -> Definition | None:
        """A variant's enum, or a struct itself."""
        if constructor.node.kind == "enum_variant":
            return self.owner(constructor)
        return constructor if constructor.is_type else None

    def _constructed(self, constructor: Definition, call: Node) -> Value:
        type_, body = self.type_made_by(constructor), constructor.node.field("body")
        if type_ is None or body is None:
            return None
        names = self.type_parameters(type_)
        if not names:
            return Instance(type_)
        bindings: dict[str, Value] = {}
        for written, given in zip(body.fields("type"), arguments_of(call), strict=False):
            unify(self.written_type(written), self.type_of(given), bindings)
        return Instance(type_, tuple(map(bindings.get, names)))

    def _passed(self, call: Node, function: Definition) -> list[tuple[Node, Value]]:
        """Each argument, with the type of its parameter."""
        parameters = parameters_of(function.node)
        if _is_method_call(call):
            parameters = parameters[1:]
        return list(zip(arguments_of(call), map(self.parameter_type, parameters), strict=False))

    def parameter_type(self, parameter: Node) -> Value:
        written = parameter.field("type")
        return self.written_type(written) if written else self.type_variable(parameter, "Self")

    def _call_bindings(self, call: Node, function: Definition, receiver: Value) -> dict[str, Value]:
        """From the receiver, and from all arguments but closures."""
        variables, written = items.type_parameters_of(function.node), call.field("function")
        bindings = dict(zip(variables, self.type_arguments(written) if written else (), strict=False))
        container = items.container_of(function.node)
        if container and container.kind in ("impl_item", "trait_item"):
            variables = variables | items.type_parameters_of(container)
            if not is_trait(receiver):  # `Trait::f(a)` doesn't tell what Self is
                for each in (receiver, *(bounds_of(receiver) or ())):
                    unify(self.self_type(container), each, bindings)
        if any(bindings.get(name) is None for name in variables):
            for given, parameter in self._passed(call, function):
                if given.kind != "closure_expression" and _has_unknown(bind(parameter, bindings)):
                    unify(parameter, self.type_of(given), bindings)
        return bindings

    def closure_parameter(self, closure: Node, index: int) -> Value:
        call = closure.around(("call_expression",)) if closure.parent_kind == "arguments" else None
        found = self.callee(call) if call else None
        if not call or not found or not isinstance(found.meant, Definition) or found.meant.node.kind not in FUNCTIONS:
            return None
        signature = _signature(dict(self._passed(call, found.meant)).get(closure))
        bindings = self._call_bindings(call, found.meant, found.receiver)
        return bind(signature[index], bindings) if index < len(signature) - 1 else None


def _is_method_call(call: Node) -> bool:
    name = last_name(call.field("function"))
    return name is not None and name.kind == "field_identifier"


def _standard_result(call: Node, found: Found) -> Value:
    """Of what derives and common traits give."""
    if isinstance(found.meant, Instance):  # Self(...)
        return found.meant
    name, receiver = last_name(call.field("function")), found.receiver
    word = name.text if name else ""
    if word == "to_string":
        return instance("String")
    if _is_method_call(call):
        return receiver if word in ("clone", "to_owned") else None
    if word == "try_from" and not name_of(receiver):
        return instance("Result", receiver)
    if word in ("default", "from"):
        return None if name_of(receiver) in ("Default", "From") else receiver
    is_standard = isinstance(receiver, Instance) and receiver.type.name.startswith("std::")
    return receiver if is_standard and word == "new" and not arguments_of(call) else None


def _signature(type_: Value) -> tuple[Value, ...]:
    """The parameters and the result of a type that can be called."""
    for each in bounds_of(type_) or [type_]:
        if isinstance(each, Instance) and name_of(each) == "fn":
            return each.arguments
    return ()


def _has_unknown(type_: Value) -> bool:
    return any(map(_has_unknown, type_.arguments)) if isinstance(type_, Instance) else type_ is None
