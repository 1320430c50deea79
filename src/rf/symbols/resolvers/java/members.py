"""Which variable, field, method or constructor a name in a Java expression stands for."""

from abc import ABC
from typing import NamedTuple

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.java import declarations, library
from rf.symbols.resolvers.java.declarations import BODIES, arguments_of, has_modifier, members_named, named_in
from rf.symbols.resolvers.java.overloads import Overloads
from rf.symbols.resolvers.java.types import instance_of
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Module, TypeVariable, Value

_QUALIFIED = ("field_access", "method_invocation", "method_reference")
_SCOPES = declarations.FUNCTIONS | {
    *("block", "constructor_body", "switch_block", "lambda_expression", "for_statement", "enhanced_for_statement"),
    *("catch_clause", "try_with_resources_statement"),
}


class Found(NamedTuple):
    """The methods that a call may mean, and the type in which they were looked for."""

    methods: list[Definition]
    receiver: Value
    is_sure: bool = True  # not if a library's base class may have a nearer one


class Members(Overloads, ABC):
    def field_of(self, receiver: Value, word: str) -> Definition | None:
        type_ = class_of(receiver)
        for ancestor in self.ancestors(type_) if isinstance(type_, Definition) else ():
            for found in members_named(ancestor, word, "field"):
                return found if ancestor == type_ or not has_modifier(found, "private") else None
        return None

    @guarded
    def variable(self, name: Node) -> Value:
        """Or else the type or the package that a bare name stands for."""
        word, start = name.text, name.start
        for scope in name.ancestors():
            if scope.kind in BODIES:
                if found := self.field_of(declarations.type_with(scope), word):
                    return found
            elif scope.kind in _SCOPES:
                locals_ = named_in(scope, word, "local") or _pattern_variables(scope, name)
                for local in reversed(locals_):
                    if local.name_node.start < start and not _is_iterated(local, name):
                        return local
        for holder in self._static_imports(name, word):
            if found := self.field_of(holder, word):
                return found
        type_ = self.type_in_scope(name, word) if name.parent_kind in _QUALIFIED else None
        if isinstance(type_, Foreign) and word[:1].islower():
            return Module(name.file.path, word)
        # A name in capitals is more likely a constant that a library's base class has.
        return None if isinstance(type_, Foreign) and word.isupper() else type_

    def _static_imports(self, place: Node, word: str) -> list[Value]:
        imports = declarations.imports_of(place.file)
        return [self.qualified(place.file, each) for each in imports.static.get(word) or imports.static_on_demand]

    @guarded
    def selected(self, access: Node) -> Value:
        """What `a.b` names."""
        outer, word = self.qualifier(access.field("object")), access.field_text("field")
        if found := self.field_of(outer, word):
            return found
        if isinstance(outer, Definition | Module):
            return self.type_within(outer, word)
        return Foreign(word) if library.is_library(class_of(outer)) else None

    def qualifier(self, node: Node | None) -> Value:
        """What stands before a dot: a value, a type or a package."""
        if node and node.kind in ("identifier", "field_access") and node.field_text("field") != "this":
            meant = self.variable(node) if node.kind == "identifier" else self.selected(node)
            if isinstance(meant, Module) or (isinstance(meant, Definition) and meant.is_type):
                return meant
            if isinstance(meant, Foreign) and node.kind == "identifier":
                return meant
        if node and node.kind.endswith(("_type", "type_identifier")):
            return self.written_type(node)
        return self.type_of(node)

    def methods_of(self, receiver: Value, word: str) -> list[Definition]:
        type_ = class_of(receiver)
        found = self.methods(type_, word) if isinstance(type_, Definition) else None
        return found or []

    @guarded
    def called(self, call: Node) -> Found | None:
        word, arguments, holder = call.field_text("name"), arguments_of(call), call.field("object")
        if holder is None:
            return self._called_bare(call, word, arguments)
        receiver = self.qualifier(holder)
        if holder.kind != "super" and call.child("super") and isinstance(receiver, Definition):
            receiver = Instance(receiver, exact=True) if receiver.kind == "interface" else self.superclass(receiver)
        return Found(self._chosen(receiver, word, arguments), receiver)

    def _chosen(self, receiver: Value, word: str, arguments: list[Node]) -> list[Definition]:
        type_, methods = class_of(receiver), self.methods_of(receiver, word)
        if isinstance(type_, Definition) and not library.is_library(type_) and self.has_unseen_base(type_):
            # An overload that doesn't fit leaves the call to the library's.
            methods = [each for each in methods if declarations.takes(each, len(arguments))]
            return self.applicable(methods, arguments, receiver)
        return self.choose(methods, arguments, receiver)

    def _called_bare(self, call: Node, word: str, arguments: list[Node]) -> Found:
        types, is_sure = declarations.types_around(call), True
        for type_ in types:
            if self.methods(type_, word) or word in library.OBJECT_METHODS:
                return Found(self._chosen(Instance(type_), word, arguments), Instance(type_), is_sure)
            is_sure = is_sure and not (word in library.COMMON_METHODS and self.has_unseen_base(type_))
        holders = self._static_imports(call, word)
        methods = [each for holder in holders for each in self.methods_of(holder, word)]
        if methods:
            return Found(self.choose(list(dict.fromkeys(methods)), arguments, None), None, is_sure)
        if word in declarations.imports_of(call.file).static:
            return Found([], holders[0])
        return Found([], Instance(types[0]) if len(types) == 1 and None not in holders else None)

    def superclass(self, type_: Definition) -> Value:
        extends = type_.node.kind == "class_body" or type_.node.child("superclass")
        base = self.bases(type_)[0] if extends else self.lang(type_.file, "Object")
        return Instance(base.type, base.arguments, exact=True) if isinstance(base, Instance) else None

    def constructors(self, type_: Value) -> list[Definition]:
        found = class_of(type_)
        return members_named(found, found.word, "function") if isinstance(found, Definition) else []

    @guarded
    def constructed(self, call: Node) -> Found | None:
        """For `new A()`, `this()` and `super()`."""
        if call.kind == "object_creation_expression":
            type_ = self.created_type(call)
        else:
            type_ = self.type_of(call.field("constructor"))
        return Found(self.choose(self.constructors(type_), arguments_of(call), type_), type_)

    def created_type(self, creation: Node) -> Value:
        written = creation.field("type")
        if creation.all_children[0].kind == "new" or not (name := declarations.last_name(written)):
            return self.written_type(written)
        return instance_of(self.type_within(class_of(self.type_of(creation.first)), name.text))  # outer.new Inner()


def class_of(value: Value) -> Definition | Foreign | None:
    """The type whose members a value, or a type, has."""
    if isinstance(value, TypeVariable):
        return class_of(value.bound)
    if isinstance(value, Instance):
        return value.type
    return value if isinstance(value, Definition | Foreign) else None


def _pattern_variables(scope: Node, name: Node) -> list[Definition]:
    """Their scope follows the flow of control. The block around the pattern is near enough."""
    if scope.kind not in declarations.FUNCTIONS and scope.kind != "lambda_expression":
        return []
    names = [each for each in declarations.pattern_variables(scope) if each.text == name.text]
    visible = [each for each in names if (each.around(("block", "switch_rule")) or scope).holds(name)]
    return list(filter(None, map(declarations.definition_at, visible)))


def _is_iterated(local: Definition, name: Node) -> bool:
    """As the second `a` is in `for (A a : a.parts)`."""
    iterated = local.node.field("value") if local.node.kind == "enhanced_for_statement" else None
    return iterated is not None and iterated.holds(name)
