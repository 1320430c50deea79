"""Members through base types, overrides and generics: what all languages with types have in common."""

from rf.symbols.resolvers.guard import Guarded, guarded
from rf.symbols.resolvers.values import (
    Definition,
    Either,
    Foreign,
    Instance,
    Module,
    TypeVariable,
    Value,
    either,
    substitute,
)

MOST_ANCESTORS = 100


class Hierarchy(Guarded):
    # What a language tells

    def bases(self, type_: Definition) -> list[Value]:
        """What it extends, implements or embeds, in order: each an Instance, or None where that is unknown."""
        return []

    def own_member(self, type_: Definition, word: str) -> Value:
        """What the type itself declares by that name, or None."""
        return None

    def owner(self, member: Definition) -> Definition | None:
        """The type that a method or a field belongs to."""
        return None

    def module_member(self, module: Module, word: str) -> Value:
        return None

    def type_parameters(self, type_: Definition) -> list[str]:
        return []

    def fits(self, type_: Definition, interface: Definition) -> bool:
        """Whether a type may stand for an interface that it doesn't name, as in Go and TypeScript."""
        return False

    def foreign_may_hold(self, foreign: Foreign, member: Definition) -> bool:
        """Whether a call on a library's type, such as Runnable, may reach this member."""
        owner = self.owner(member)
        if not owner or not foreign.name:
            return False
        name = foreign.name.rpartition(".")[2]
        types = (each.type for each in self.lineage(owner) if each)
        return any(isinstance(each, Foreign) and each.name.rpartition(".")[2] == name for each in types)

    def same_signature(self, member: Definition, inherited: Definition) -> bool:
        """For a language with overloads: whether the one can override the other."""
        return True

    # What follows from it

    def lineage(self, type_: Definition) -> list[Instance | None]:
        """The type and then its ancestors, in the order of lookup. None stands for a base that is unknown."""
        return self._lineage(type_) or [Instance(type_)]

    @guarded
    def _lineage(self, type_: Definition) -> list[Instance | None] | None:
        found: list[Instance | None] = [Instance(type_, tuple(map(TypeVariable, self.type_parameters(type_))))]
        for base in self.bases(type_):
            if not isinstance(base, Instance):
                found.append(None)
            elif isinstance(base.type, Foreign):
                found.append(base)
            else:
                bindings = dict(zip(self.type_parameters(base.type), base.arguments, strict=False))
                for ancestor in self.lineage(base.type):
                    bound = substitute(ancestor, bindings)
                    found.append(bound if isinstance(bound, Instance) else None)
        # A base that several share comes after all of them.
        last = {each and each.type: index for index, each in enumerate(found)} | {type_: 0}
        return [each for index, each in enumerate(found) if last[each and each.type] == index][:MOST_ANCESTORS]

    def is_subtype(self, type_: Definition, ancestor: Definition) -> bool:
        return any(each and each.type == ancestor for each in self.lineage(type_))

    def has_unknown_base(self, type_: Definition) -> bool:
        return None in self.lineage(type_)

    def member(self, receiver: Value, word: str) -> Value:
        """What `receiver.word` names."""
        if isinstance(receiver, Either):
            return either((self.member(option, word) for option in receiver.options), receiver.undecided)
        if isinstance(receiver, TypeVariable):
            return self.member(receiver.bound, word)
        if isinstance(receiver, Module):
            return self.module_member(receiver, word)
        if isinstance(receiver, Instance):
            receiver = receiver.type
        if isinstance(receiver, Foreign):
            return Foreign(f"{receiver.name}.{word}")
        if isinstance(receiver, Definition) and receiver.is_type:
            return self.inherited(self.lineage(receiver), word)
        return None

    def inherited(self, lineage: list[Instance | None], word: str) -> Value:
        """Unknown if none of the project's types has it, since a library's base may, or a subtype."""
        for ancestor in lineage:
            if ancestor and isinstance(ancestor.type, Definition) and (found := self.own_member(ancestor.type, word)):
                return found
        return None

    def bindings(self, receiver: Value, owner: Definition) -> dict[str, Value]:
        """What the type parameters of a member's owner stand for, seen through this receiver."""
        if isinstance(receiver, TypeVariable):
            return self.bindings(receiver.bound, owner)
        if not isinstance(receiver, Instance) or not isinstance(receiver.type, Definition):
            return {}
        given = dict(zip(self.type_parameters(receiver.type), receiver.arguments, strict=False))
        for ancestor in self.lineage(receiver.type):
            if ancestor and ancestor.type == owner:
                arguments = [substitute(argument, given) for argument in ancestor.arguments]
                return dict(zip(self.type_parameters(owner), arguments, strict=False))
        return {}

    def overrides(self, member: Definition, inherited: Definition) -> bool:
        """Whether it surely overrides or implements that one."""
        owner, base = self.owner(member), self.owner(inherited)
        if not owner or not base or owner == base or not self.same_signature(member, inherited):
            return False
        return self.is_subtype(owner, base)

    def may_override(self, member: Definition, inherited: Definition) -> bool:
        """Whether it may do so, through a base that is unknown or by its shape alone."""
        owner, base = self.owner(member), self.owner(inherited)
        if not owner or not base or owner == base or not self.same_signature(member, inherited):
            return False
        return self.may_be_subtype(owner, base)

    def may_be_subtype(self, type_: Definition, ancestor: Definition) -> bool:
        if self.is_subtype(type_, ancestor):
            return True
        if self.is_subtype(ancestor, type_):
            return False
        return self.has_unknown_base(type_) or self.fits(type_, ancestor)
