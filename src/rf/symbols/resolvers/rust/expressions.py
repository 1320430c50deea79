"""The types of Rust's expressions."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.rust import macros
from rf.symbols.resolvers.rust.calls import Calls
from rf.symbols.resolvers.rust.items import FUNCTIONS, last_name, named_in, parameters_of
from rf.symbols.resolvers.rust.library import POINTERS, instance, name_of
from rf.symbols.resolvers.rust.types import bind, bounds_of
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Instance, Value, type_argument, type_definition

_LITERALS = {"string_literal": "String", "raw_string_literal": "String", "integer_literal": "usize"}
_LITERALS |= {"boolean_literal": "bool", "char_literal": "char", "float_literal": "f64"}


class Expressions(Calls, ABC):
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
                return self.result_of(node)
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
                return self._awaited(self.type_of(node.first), node.file)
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
            case "closure_expression":
                return instance("fn", self.written_type(node.field("return_type")) or self.type_of(node.field("body")))
            case "macro_invocation":
                return self._expanded(node)
        return instance(_LITERALS[node.kind]) if node.kind in _LITERALS and node.text[0] != "b" else None

    def _self(self, node: Node) -> Value:
        function = node.around(FUNCTIONS)
        parameters = parameters_of(function) if function else []
        written = parameters[0].field("type") if parameters else None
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
        return type_definition(self.as_type(named, ()))

    def _made_by(self, constructor: Definition | None) -> Value:
        type_ = self.type_made_by(constructor) if constructor else None
        return Instance(type_) if type_ else None

    def part_of(self, constructor: Definition | None, word: str, whole: Value) -> Value:
        """The type of a field of a struct or a variant, by its name or its number."""
        type_ = self.type_made_by(constructor) if constructor else None
        if constructor is None or type_ is None:
            return None
        given = whole.arguments if isinstance(whole, Instance) and whole.type == type_ else ()
        bindings = dict(zip(self.type_parameters(type_), given, strict=False))
        return bind(self.written_type(_written_field(constructor, word)), bindings)

    def _field_type(self, receiver: Value, word: str, place: Node) -> Value:
        if word.isdigit():
            chain = self.derefs(receiver, place.file) or []
            holder = next((each for each in chain if name_of(each) not in POINTERS), None)
            if name_of(holder) == "()":
                return type_argument(holder, int(word))
        else:
            holder = self.field_of(receiver, word, place.file).receiver
        return self.part_of(type_definition(holder), word, holder)

    def _dereferenced(self, node: Node) -> Value:
        """Since references are left out, `*a` may be `a` itself. Its members are found through Deref anyway."""
        inner = self.type_of(node.first)
        if node.text[0] != "*":
            return inner
        if name_of(inner) in ("Pointer", *POINTERS):
            return type_argument(inner, 0)
        # `**self` and `*self.a` are how a wrapper forwards a call, which must not come back to it.
        is_wrapper = len(self.derefs(inner, node.file) or ()) > 1
        return None if is_wrapper else inner

    def _tried(self, value: Value) -> Value:
        if name_of(value) == "Poll":
            return instance("Poll", self._tried(type_argument(value, 0)))
        return type_argument(value, 0) if name_of(value) in ("Option", "Result") else None

    def _awaited(self, future: Value, viewer: File) -> Value:
        for type_ in self.derefs(future, viewer) or ():
            if found := _held_by(type_, "Future") or self.projected(type_, "Future", "Output", viewer):
                return found
        return None

    def item_of(self, iterable: Value, viewer: File) -> Value:
        for type_ in self.derefs(iterable, viewer) or ():
            if name_of(type_) == "HashMap":
                return instance("()", type_argument(type_, 0), type_argument(type_, 1))
            if found := _held_by(type_, "Iter", "Vec", "Option") or self.projected(type_, "Iterator", "Item", viewer):
                return found
        return None

    def _indexed(self, node: Node) -> Value:
        chain = self.derefs(self.type_of(node.first), node.file) or [None]
        if node.children[-1].kind == "range_expression":
            return chain[-1] if name_of(chain[-1]) else None
        if name_of(chain[-1]) == "Vec":
            index = self.type_of(node.children[-1])
            return type_argument(chain[-1], 0) if index is None or name_of(index) == "usize" else None
        if name_of(chain[-1]) == "HashMap":
            return type_argument(chain[-1], 1)
        return self.projected(chain[0], "Index", "Output", node.file)

    def _expanded(self, invocation: Node) -> Value:
        word = invocation.field_text("macro").rpartition(":")[2]
        if word not in ("vec", "ready"):
            return instance("String") if word == "format" else None
        first = self.type_of(next(iter(macros.arguments_in(invocation)), None))
        return instance("Vec", first) if word == "vec" else _held_by(first, "Poll")


def _held_by(type_: Value, *containers: str) -> Value:
    """Its first argument, if it is one of these or has one as a bound."""
    return next((type_argument(each, 0) for each in bounds_of(type_) or [type_] if name_of(each) in containers), None)


def _written_field(constructor: Definition, word: str) -> Node | None:
    """Its type."""
    if not word.isdigit():
        return next((field.node.field("type") for field in named_in(constructor.node, word)), None)
    body = constructor.node.field("body")
    types = body.fields("type") if body else []
    return types[int(word)] if int(word) < len(types) else None
