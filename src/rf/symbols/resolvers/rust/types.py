"""The types that are written in Rust. References are left out, since methods and fields see through them."""

from abc import ABC
from collections.abc import Mapping

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.rust import items, library
from rf.symbols.resolvers.rust.items import FUNCTIONS, last_name, type_parameters_of
from rf.symbols.resolvers.rust.library import instance
from rf.symbols.resolvers.rust.paths import Paths
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, TypeVariable, Value, options_of, type_definition

_GENERIC = FUNCTIONS | {"impl_item", "trait_item", "struct_item", "enum_item", "union_item", "type_item"}


class Types(Paths, ABC):
    def type_parameters(self, type_: Definition) -> list[str]:
        return list(type_parameters_of(type_.node))

    def bases(self, type_: Definition) -> list[Value]:
        """A trait's supertraits."""
        bounds = type_.node.field("bounds")
        return [self.written_type(each) for each in (bounds.children if bounds else ()) if each.kind != "lifetime"]

    def owner(self, member: Definition) -> Definition | None:
        holder = member.node.around(("impl_item", "trait_item", "struct_item", "enum_item", "union_item"))
        if holder and holder.kind == "impl_item":
            return type_definition(self.written_type(holder.field("type")))
        name = holder.field("name") if holder else None
        return items.definition_at(name) if name else None

    def type_variable(self, place: Node, word: str) -> Value:
        if not word[0].isupper():
            return None
        for item in place.ancestors():
            if item.kind not in _GENERIC:
                continue
            if word == "Self" and item.kind not in FUNCTIONS and item.kind != "type_item":
                return self.self_type(item)
            if word in type_parameters_of(item):
                return TypeVariable(word, self._bounds(place.around(_GENERIC) or item, word))
        return None

    def self_type(self, item: Node) -> Value:
        if item.kind == "impl_item":
            return self.written_type(item.field("type"))
        name = item.field("name")
        own = items.definition_at(name) if name else None
        type_ = Instance(own, tuple(map(TypeVariable, type_parameters_of(item)))) if own else None
        return TypeVariable("Self", instance("+", type_)) if item.kind == "trait_item" else type_

    @guarded
    def _bounds(self, innermost: Node, word: str) -> Value:
        bounds = []
        for item in (innermost, *(each for each in innermost.ancestors() if each.kind in _GENERIC)):
            clause = item.child("where_clause")
            holders = [each for each in (clause.children if clause else ()) if each.field_text("left") == word]
            for holder in filter(None, (type_parameters_of(item).get(word), *holders)):
                bounds += listed.children if (listed := holder.field("bounds")) else []
        return self._all_of(bounds)

    def _all_of(self, bounds: list[Node]) -> Value:
        traits: list[Value] = []
        for bound in bounds:
            if bound.kind not in ("lifetime", "removed_trait_bound"):
                type_ = self.written_type(bound)
                traits += bounds_of(type_) or [type_]  # `A + B + C` nests
        return instance("+", *traits)

    @guarded
    def written_type(self, node: Node | None) -> Value:
        if node is None:
            return None
        match node.kind:
            case "reference_type" | "type_binding" | "higher_ranked_trait_bound" | "qualified_type":
                return self.written_type(node.field("type"))
            case "bracketed_type":
                return self.written_type(node.first)
            case "pointer_type":
                return instance("Pointer", self.written_type(node.field("type")))
            case "array_type":
                return instance("Vec", self.written_type(node.field("element")))
            case "tuple_type" if len(node.children) == 1 and not node.child(","):  # as in `&(impl A + B)`
                return self.written_type(node.first)
            case "tuple_type" | "unit_type":
                return instance("()", *map(self.written_type, node.children))
            case "primitive_type":
                return instance(node.text)
            case "function_type":
                parameters = map(self.written_type, items.parameters_of(node))
                return instance("fn", *parameters, self.written_type(node.field("return_type")))
            case "dynamic_type" | "abstract_type" | "bounded_type":
                return self._all_of([each for each in node.children if each.kind != "type_parameters"])
        name = last_name(node)
        if name is None or not name.kind.endswith("identifier"):
            return None
        return self.as_type(self.resolve(name, "type"), self.type_arguments(node))

    def type_arguments(self, node: Node) -> tuple[Value, ...]:
        listed = node.field("type_arguments")
        return tuple(self.written_type(each) for each in (listed.children if listed else ()) if each.kind != "lifetime")

    def as_type(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        """Of several that differ by #[cfg], the type is unknown."""
        if isinstance(named, TypeVariable | Instance):
            return named
        if isinstance(named, Foreign):
            return instance("Result", *arguments) if named.name.endswith("::Result") else Instance(named, arguments)
        if not isinstance(named, Definition) or not named.is_type or named.node.kind == "associated_type":
            return None
        if named.node.kind != "type_item":
            return Instance(named, arguments)
        aliased = self.written_type(named.node.field("type"))
        if is_in_impl(named):
            return aliased
        return bind(aliased, dict(zip(type_parameters_of(named.node), arguments, strict=False)))

    def trait_of(self, member: Definition) -> Value:
        """The trait that its impl is for."""
        name = last_name(written_trait(member))
        return self.resolve(name, "type") if name else None

    def overrides(self, member: Definition, inherited: Definition) -> bool:
        return is_in_trait(inherited) and self.owner(inherited) in options_of(self.trait_of(member))

    def may_override(self, member: Definition, inherited: Definition) -> bool:
        if not is_in_trait(inherited) or not is_for_trait(member):
            return False
        return self.trait_of(member) is None or self.overrides(member, inherited)


def is_in_trait(member: Definition) -> bool:
    container = items.container_of(member.node)
    return container is not None and container.kind == "trait_item"


def is_in_impl(member: Definition) -> bool:
    container = items.container_of(member.node)
    return container is not None and container.kind == "impl_item"


def written_trait(member: Definition) -> Node | None:
    """`A` for a member of `impl A for B`."""
    container = items.container_of(member.node)
    return container.field("trait") if container else None


def is_for_trait(member: Definition) -> bool:
    return written_trait(member) is not None


def is_trait(type_: Value) -> bool:
    definition = type_definition(type_)
    return definition is not None and definition.kind == "interface"


def bind(type_: Value, bindings: Mapping[str, Value]) -> Value:
    """A variable without a binding becomes unknown, since it means nothing outside its item."""
    if isinstance(type_, TypeVariable):
        return bindings.get(type_.name)
    if isinstance(type_, Instance) and type_.arguments:
        return Instance(type_.type, tuple(bind(each, bindings) for each in type_.arguments))
    return type_


def bounds_of(type_: Value) -> tuple[Value, ...] | None:
    """The traits of a type variable, or of `dyn` or `impl`. None for any other type."""
    if isinstance(type_, TypeVariable):
        return type_.bound.arguments if isinstance(type_.bound, Instance) else (None,)
    return type_.arguments if isinstance(type_, Instance) and library.name_of(type_) == "+" else None


def unify(declared: Value, actual: Value, bindings: dict[str, Value]) -> None:
    """Binds the variables in one type to what stands in their place in the other."""
    if isinstance(declared, TypeVariable):
        if bindings.get(declared.name) is None:
            bindings[declared.name] = actual
    elif isinstance(declared, Instance) and isinstance(actual, Instance) and declared.type == actual.type:
        for inner, given in zip(declared.arguments, actual.arguments, strict=False):
            unify(inner, given, bindings)
