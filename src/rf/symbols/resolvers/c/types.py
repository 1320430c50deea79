"""The types that are written in C and C++, with typedefs and aliases followed."""

from abc import ABC, abstractmethod
from dataclasses import replace

from rf.symbols.resolvers.c import declarations, library, scopes
from rf.symbols.resolvers.c.declarations import TAGS, Declared, declared_by, last_name
from rf.symbols.resolvers.c.layout import layout_of, token_before
from rf.symbols.resolvers.c.lookup import Lookup
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import (
    Definition,
    Instance,
    Module,
    TypeVariable,
    Value,
    substitute,
    type_argument,
    type_definition,
)

_INDIRECT = ("pointer_declarator", "array_declarator", "abstract_pointer_declarator", "abstract_array_declarator")


class Types(Lookup, ABC):
    @abstractmethod
    def type_of(self, expression: Node | None) -> Value: ...

    def type_parameters(self, type_: Definition) -> list[str]:
        return declarations.template_parameters(type_.node.parent)

    def bases(self, type_: Definition) -> list[Value]:
        clause = type_.node.child("base_class_clause")
        return [self.written_type(each) for each in (clause.children if clause else ()) if last_name(each)]

    @guarded
    def written_type(self, node: Node | None) -> Value:
        if node is None:
            return None
        if node.kind in ("primitive_type", "sized_type_specifier"):
            return library.foreign(node.text)
        if node.kind == "type_descriptor":
            return with_pointers(self.written_type(node.field("type")), node.field("declarator"))
        if node.kind in TAGS and node.field("body"):
            return Instance(self.class_definition(node))
        if node.kind == "decltype":
            return self.type_of(node.first)
        name = last_name(node)
        found = self.type_named(name) if name else None
        return None if isinstance(found, Module) else found

    @guarded
    def type_named(self, name: Node) -> Value:
        if scopes.is_template_parameter(name):
            return TypeVariable(name.text)
        arguments = self.template_arguments(name)
        found = [each for each in self.find(name, True) or () if each.what in ("tag", "alias", "namespace")]
        outer = self.qualifier_of(name) if token_before(name) == "::" else None
        if not found:
            return self._library_type(name, outer, arguments)
        declared = found[0]
        if declared.what == "namespace":
            return self._namespace(declared)
        if declared.what == "tag":
            definition = self.definition(declared)
            return Instance(definition, arguments) if definition else None
        aliased_type = self.declared_type(declared)
        own = dict(zip(declarations.template_parameters(declared.node.parent), arguments, strict=False))
        return substitute(aliased_type, self.bindings_for(declared, outer) | own)

    def _library_type(self, name: Node, outer: Value, arguments: tuple[Value, ...]) -> Value:
        if isinstance(outer, Instance) and library.name_of(outer) != "std":
            return library.member_type(outer, name.text)
        if outer is None and name.text in library.TYPES and layout_of(name.file).is_cpp:
            return library.foreign(f"std::{name.text}", *arguments)
        foreign = self.outside(name)
        return Instance(foreign, arguments) if foreign else None

    def _namespace(self, declared: Declared) -> Value:
        if declared.node.kind == "namespace_alias_definition" and (aliased := last_name(declared.node.children[-1])):
            return self.type_named(aliased)
        return Module("", "::".join((*scopes.scope_of(declared), declared.name.text)))

    def template_arguments(self, name: Node) -> tuple[Value, ...]:
        parent = name.parent
        listed = parent.field("arguments") if parent and parent.kind.startswith("template_") else None
        return tuple(map(self.written_type, listed.children)) if listed else ()

    def bindings_for(self, member: Declared, receiver: Value) -> dict[str, Value]:
        class_ = self.class_of(member) if isinstance(receiver, Instance) else None
        return self.bindings(receiver, class_) if class_ else {}

    @guarded
    def declared_type(self, declared: Declared) -> Value:
        """Of a function, or of a pointer to one, it is that of the result."""
        node = declared.node
        if declared.what == "enumerator":
            return self.written_type(node.around(TAGS))
        if node.kind == "lambda_capture_initializer":
            return self.type_of(node.field("right"))
        if node.kind == "structured_binding_declarator":
            return self._bound_part(declared.name, node)
        written = node.field("type")
        declarator = next((each for each in node.fields("declarator") if each.holds(declared.name)), None)
        if written is None or written.kind != "placeholder_type_specifier":
            return with_pointers(self.written_type(written), declarator)
        if declared.function and (trailing := declared.function.child("trailing_return_type")):
            return self.written_type(trailing.first)
        if node.kind == "for_range_loop":
            return self._element(node)
        value = self.type_of((declarator and declarator.field("value")) or node.field("value"))
        return replace(value, exact=False) if isinstance(value, Instance) else value

    def result_of_method(self, receiver: Value, word: str) -> Value:
        """For a call that isn't written, such as an operator's. Unknown if its overloads differ."""
        class_ = type_definition(receiver)
        return self.common_type(self.in_class(class_, word), receiver) if class_ else None

    def common_type(self, found: list[Declared], receiver: Value) -> Value:
        types = {substitute(self.declared_type(each), self.bindings_for(each, receiver)) for each in found}
        return types.pop() if len(types) == 1 else None

    def pointee(self, pointer: Value) -> Value:
        return library.pointee(pointer) or self.result_of_method(pointer, "operator*")

    def _element(self, loop: Node) -> Value:
        container = self.type_of(loop.field("right"))
        return library.element(container) or self.pointee(self.result_of_method(container, "begin"))

    def _bound_part(self, name: Node, names: Node) -> Value:
        """For `auto [key, value]`, if the whole is a pair."""
        holder = names.around(("for_range_loop", "init_declarator"))
        if holder is None:
            return None
        whole = self._element(holder) if holder.kind == "for_range_loop" else self.type_of(holder.field("value"))
        return type_argument(whole, names.children.index(name)) if library.name_of(whole) == "pair" else None

    def is_virtual(self, method: Definition) -> bool:
        own = declared_by(method.name_node)
        declared = self.first_declaration(own) if own else None
        if declared is None or declared.function is None:
            return False
        if declared.has("virtual") or declared.function.child("virtual_specifier"):
            return True
        owner = self.owner(method)
        bases = self.ancestors(owner) if owner else []
        return any(each.has("virtual") for base in bases for each in declarations.members_in(base.node, method.word))

    def same_signature(self, member: Definition, inherited: Definition) -> bool:
        own, other, base = declared_by(member.name_node), declared_by(inherited.name_node), self.owner(inherited)
        if not own or not other or not base or not own.function or not self.is_virtual(inherited):
            return False
        signatures = declarations.signature_of(own), declarations.signature_of(other)
        is_overloaded = len(declarations.members_in(base.node, inherited.word)) > 1
        return signatures[0] == signatures[1] or (not is_overloaded and len(signatures[0]) == len(signatures[1]))


def with_pointers(type_: Value, declarator: Node | None) -> Value:
    while declarator and declarator.kind.endswith("_declarator") and "function" not in declarator.kind:
        if declarator.kind in _INDIRECT:
            type_ = library.pointer_to(type_)
        declarator = declarator.field("declarator") or declarator.first
    return type_
