"""The types of Rust's expressions, and of the names that its patterns bind."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.rust import items, macros
from rf.symbols.resolvers.rust.items import FUNCTIONS, arguments_of, last_name, parameters_of
from rf.symbols.resolvers.rust.library import POINTERS, argument, instance, name_of
from rf.symbols.resolvers.rust.members import Found, Members
from rf.symbols.resolvers.rust.types import bind, bounds_of, unify
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Instance, Value

_LITERALS = {"string_literal": "String", "raw_string_literal": "String", "integer_literal": "usize"}
_LITERALS |= {"boolean_literal": "bool", "char_literal": "char", "float_literal": "f64"}


class Expressions(Members, ABC):
    @guarded
    def type_of(self, node: Node | None) -> Value:
        if node is None:
            return None
        match node.kind:
            case "self":
                return self._self(node)
            case "identifier" | "scoped_identifier":
                return self._value_of(self.resolve(last_name(node) or node, "value"))
            case "field_expression":
                return self._field_type(self.type_of(node.field("value")), node.field_text("field"), node)
            case "call_expression":
                return self._result(node)
            case "struct_expression":
                return self._made_by(self.constructor_named(node.field("name")))
            case "reference_expression":
                return self.type_of(node.field("value"))
            case "parenthesized_expression" | "unsafe_block" | "expression_statement" | "else_clause":
                return None if node.text.endswith(";") else self.type_of(node.first)
            case "unary_expression":
                return self._dereferenced(node)
            case "try_expression":
                return self._tried(self.type_of(node.first))
            case "await_expression":
                return self._output(self.type_of(node.first), "Future", "Output", node)
            case "block":
                return self.type_of(node.children[-1]) if node.children else None
            case "if_expression":
                return self.type_of(node.field("consequence")) or self.type_of(node.field("alternative"))
            case "match_expression":
                arms = body.children if (body := node.field("body")) else []
                return next(filter(None, (self.type_of(arm.field("value")) for arm in arms)), None)
            case "index_expression":
                return self._indexed(node)
            case "tuple_expression":
                return instance("()", *map(self.type_of, node.children))
            case "array_expression":
                return instance("Vec", self.type_of(node.first))
            case "type_cast_expression":
                return self.written_type(node.field("type"))
            case "macro_invocation":
                return self._expanded(node)
        return instance(_LITERALS[node.kind]) if node.kind in _LITERALS and node.text[0] != "b" else None

    def _self(self, node: Node) -> Value:
        function = node.around(FUNCTIONS)
        written = next((each.field("type") for each in parameters_of(function)[:1]), None) if function else None
        return self.written_type(written) if written else self.type_variable(node, "Self")

    def _value_of(self, named: Value) -> Value:
        if not isinstance(named, Definition):
            return named if isinstance(named, Instance) else None
        if named.kind == "local":
            return self.matched_by(named.name_node)
        if named.node.kind in ("const_item", "static_item"):
            return bind(self.written_type(named.node.field("type")), {})
        return self._made_by(named)

    def constructor_named(self, path: Node | None) -> Definition | None:
        """The struct or the variant."""
        name = last_name(path)
        named = self.resolve(name, "type") if name else None
        if isinstance(named, Definition) and named.node.kind == "enum_variant":
            return named
        type_ = self.as_type(named, ())
        return type_.type if isinstance(type_, Instance) and isinstance(type_.type, Definition) else None

    def _made_by(self, constructor: Definition | None) -> Instance | None:
        type_ = self.owner(constructor) if constructor and constructor.node.kind == "enum_variant" else constructor
        return Instance(type_) if type_ and type_.is_type else None

    def _part(self, constructor: Definition, word: str, whole: Value) -> Value:
        """The type of a field of a struct or a variant, by its name or its number."""
        body, made = constructor.node.field("body"), self._made_by(constructor)
        if body is None or made is None or not isinstance(made.type, Definition):
            return None
        if word.isdigit():
            written = next(iter(body.fields("type")[int(word) :]), None)
        else:
            written = next(
                (name.parent.field("type") for name in items.scope_of(body).names.get(word, ()) if name.parent), None
            )
        given = whole.arguments if isinstance(whole, Instance) and whole.type == made.type else ()
        return bind(self.written_type(written), dict(zip(self.type_parameters(made.type), given, strict=False)))

    def _field_type(self, receiver: Value, word: str, place: Node) -> Value:
        if not word.isdigit():
            type_ = self.field_of(receiver, word, place.file).receiver
        else:
            type_ = next(
                (each for each in self.derefs(receiver, place.file) or () if name_of(each) not in POINTERS), None
            )
            if name_of(type_) == "()":
                return argument(type_, int(word))
        is_struct = isinstance(type_, Instance) and isinstance(type_.type, Definition)
        return (
            self._part(type_.type, word, type_)
            if is_struct and isinstance(type_, Instance) and isinstance(type_.type, Definition)
            else None
        )

    def _dereferenced(self, node: Node) -> Value:
        """Since references are left out, `*a` may be `a` itself. Its members are found through Deref anyway."""
        inner = self.type_of(node.first)
        if node.text[0] != "*" or name_of(inner) not in ("Pointer", *POINTERS):
            # `**self` and `*self.a` are how a wrapper forwards a call, which must not come back to it.
            is_wrapper = node.text[0] == "*" and len(self.derefs(inner, node.file) or ()) > 1
            return None if is_wrapper else inner
        return argument(inner, 0)

    def _tried(self, value: Value) -> Value:
        if name_of(value) == "Poll":
            return instance("Poll", self._tried(argument(value, 0)))
        return argument(value, 0) if name_of(value) in ("Option", "Result") else None

    def _output(self, value: Value, trait: str, word: str, place: Node) -> Value:
        """What a future or an iterator gives."""
        for type_ in self.derefs(value, place.file) or ():
            for each in bounds_of(type_) or (type_,):
                if name_of(each) in (("Future",) if trait == "Future" else ("Iter", "Vec", "Option")):
                    return argument(each, 0)
            if name_of(type_) == "HashMap" and isinstance(type_, Instance):
                return instance("()", *type_.arguments[:2])
            if found := self.projected(type_, trait, word, place.file):
                return found
        return None

    def _indexed(self, node: Node) -> Value:
        chain = self.derefs(self.type_of(node.first), node.file) or [None]
        if node.children[-1].kind == "range_expression":
            return chain[-1] if name_of(chain[-1]) else None
        if name_of(chain[-1]) == "Vec":
            index = self.type_of(node.children[-1])
            return argument(chain[-1], 0) if index is None or name_of(index) == "usize" else None
        return argument(chain[-1], 1) if name_of(chain[-1]) == "HashMap" else None

    def _expanded(self, invocation: Node) -> Value:
        word = invocation.field_text("macro").rpartition(":")[2]
        if word not in ("vec", "ready"):
            return instance("String") if word == "format" else None
        first = self.type_of(next(iter(macros.arguments_in(invocation)), None))
        return instance("Vec", first) if word == "vec" else argument(first, 0) if name_of(first) == "Poll" else None

    # Calls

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

    def _result(self, call: Node) -> Value:
        found, name = self.callee(call), last_name(call.field("function"))
        if found is None or name is None:
            return None
        meant = found.meant
        if not isinstance(meant, Definition):
            return self._standard_result(name, found)
        if meant.kind == "local":
            signature = _signature(self.matched_by(meant.name_node))
            return signature[-1] if signature else None
        if meant.node.kind not in FUNCTIONS:
            return self._constructed(meant, call)
        bindings = self._call_bindings(call, meant, found.receiver)
        declared = self.written_type(meant.node.field("return_type"))
        if None in _leaves(bind(declared, bindings)):
            for given, parameter in self._passed(call, meant):
                if given.kind == "closure_expression" and (signature := _signature(parameter)):
                    unify(signature[-1], self.type_of(given.field("body")), bindings)
        modifiers = meant.node.child("function_modifiers")
        return (
            instance("Future", bind(declared, bindings))
            if modifiers and "async" in modifiers.text
            else bind(declared, bindings)
        )

    def _standard_result(self, name: Node, found: Found) -> Value:
        """Of what derives and common traits give."""
        is_method = name.kind == "field_identifier"
        if isinstance(found.meant, Instance):  # Self(...)
            return found.meant
        if name.text in (("clone", "to_owned") if is_method else ("default", "from")):
            is_trait = name_of(found.receiver) in ("Default", "From")
            return None if is_trait else found.receiver
        if name.text == "to_string":
            return instance("String")
        return (
            found.receiver
            if not is_method
            and name.text == "new"
            and name_of(found.receiver)
            and isinstance(found.receiver, Instance)
            and found.receiver.type.name.startswith("std::")
            and not arguments_of(name.around(("call_expression",)) or name)
            else None
        )

    def _constructed(self, constructor: Definition, call: Node) -> Value:
        made, body = self._made_by(constructor), constructor.node.field("body")
        if made is None or body is None or not isinstance(made.type, Definition):
            return None
        names, bindings = self.type_parameters(made.type), dict[str, Value]()
        for written, given in zip(body.fields("type") if names else (), arguments_of(call), strict=False):
            unify(self.written_type(written), self.type_of(given), bindings)
        return Instance(made.type, tuple(map(bindings.get, names)))

    def _passed(self, call: Node, function: Definition) -> list[tuple[Node, Value]]:
        """Each argument, with the type of its parameter."""
        name, parameters = last_name(call.field("function")), parameters_of(function.node)
        types = [
            self.written_type(each.field("type")) if each.field("type") else self.type_variable(each, "Self")
            for each in parameters
        ]
        is_method = name is not None and name.kind == "field_identifier"
        return list(zip(arguments_of(call), types[1:] if is_method else types, strict=False))

    def _call_bindings(self, call: Node, function: Definition, receiver: Value) -> dict[str, Value]:
        """From the receiver, and from all arguments but closures."""
        own = items.type_parameters_of(function.node)
        written = call.field("function")
        bindings = dict(zip(own, self.type_arguments(written) if written else (), strict=False))
        container = items.container_of(function.node)
        if container and container.kind in ("impl_item", "trait_item"):
            is_trait = (
                isinstance(receiver, Instance)
                and isinstance(receiver.type, Definition)
                and receiver.type.kind == "interface"
            )
            for each in (receiver, *(bounds_of(receiver) or ())):
                unify(self.self_type(container), None if is_trait else each, bindings)
            own = own | items.type_parameters_of(container)
        if any(bindings.get(name) is None for name in own):
            for given, parameter in self._passed(call, function):
                if given.kind != "closure_expression" and None in _leaves(bind(parameter, bindings)):
                    unify(parameter, self.type_of(given), bindings)
        return bindings

    def _closure_parameter(self, closure: Node, index: int) -> Value:
        call = closure.parent.parent if closure.parent and closure.parent_kind == "arguments" else None
        found = self.callee(call) if call else None
        if not call or not found or not isinstance(found.meant, Definition) or found.meant.node.kind not in FUNCTIONS:
            return None
        signature = _signature(dict(self._passed(call, found.meant)).get(closure))
        bindings = self._call_bindings(call, found.meant, found.receiver)
        return bind(signature[index], bindings) if index < len(signature) - 1 else None

    # Patterns

    @guarded
    def matched_by(self, pattern: Node) -> Value:
        """The type of the value that this part of a pattern stands for."""
        parent = pattern.parent
        if parent is None:
            return None
        match parent.kind:
            case "let_declaration" | "let_condition" | "parameter":
                written = self.written_type(parent.field("type"))
                return written or self.type_of(parent.field("value"))
            case "for_expression":
                return self._output(self.type_of(parent.field("value")), "Iterator", "Item", parent)
            case "match_arm":
                match = parent.around(("match_expression",))
                return self.type_of(match.field("value")) if match else None
            case "closure_parameters":
                return self._closure_parameter(parent.parent or parent, parent.children.index(pattern))
            case "tuple_pattern":
                whole, index = self.matched_by(parent), _position(pattern)
                return argument(whole, int(index)) if name_of(whole) == "()" and index else None
            case "tuple_struct_pattern":
                constructor = self.constructor_named(parent.field("type"))
                return self._part(constructor, _position(pattern), self.matched_by(parent)) if constructor else None
            case "field_pattern" if struct := parent.parent:
                constructor = self.constructor_named(struct.field("type"))
                return (
                    self._part(constructor, parent.field_text("name"), self.matched_by(struct)) if constructor else None
                )
            case "slice_pattern":
                return None
        return self.matched_by(parent) if parent.kind.endswith("_pattern") else None


def _position(pattern: Node) -> str:
    """Among its siblings, as a field's name. Empty after `..`."""
    before = [each.kind for each in pattern.parent.all_children if each.start < pattern.start] if pattern.parent else []
    return "" if "remaining_field_pattern" in before else str(before.count(","))


def _signature(type_: Value) -> tuple[Value, ...]:
    """The parameters and the result of a type that can be called."""
    callable_ = (each for each in bounds_of(type_) or (type_,) if name_of(each) == "fn")
    return next((each.arguments for each in callable_ if isinstance(each, Instance)), ())


def _leaves(type_: Value) -> list[Value]:
    return [leaf for each in type_.arguments for leaf in _leaves(each)] if isinstance(type_, Instance) else [type_]
