"""Which members can stand for which: by `extends` and `implements`, by an object's place, or by shape alone."""

from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.javascript import definitions, library, shapes, syntax
from rf.symbols.resolvers.javascript.exports import WHOLE
from rf.symbols.resolvers.javascript.expressions import Expressions
from rf.symbols.resolvers.javascript.types import Intersection, Shape, Type, alternatives
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Module, Value, either

_STRUCTURAL = ("interface_declaration", "object_type")
_CALLED_BY_THE_LANGUAGE = ("toString", "valueOf", "toJSON", "then", "next")


class Overrides(Expressions, ABC):
    def owner(self, member: Definition) -> Definition | None:
        found = definitions.shape_of(member)
        return definitions.shape_definition(found[0]) if found else None

    @guarded
    def _supertypes(self, shape: Node, static: bool) -> list[Type]:
        """An object is of the type that its place expects."""
        found = list(self.ancestry(Shape(shape, static=static)))
        if shape.kind == "object":
            options = alternatives(self.apparent(self.expected(shape)))
            found += [each for option in options if option for each in self.ancestry(option)]
        return found

    def _descends(self, shape: Node, static: bool, ancestor: Node) -> bool:
        wanted = definitions.shape_definition(ancestor)
        supertypes = self._supertypes(shape, static) or ()
        return any(isinstance(each, Shape) and definitions.shape_definition(each.node) == wanted for each in supertypes)

    def overrides(self, member: Definition, inherited: Definition) -> bool:
        own, base = definitions.shape_of(member), definitions.shape_of(inherited)
        if not own or not base or own[1] != base[1] or member == inherited or member.word.startswith("#"):
            return False
        return member.word != "constructor" and self._descends(*own, base[0])

    def may_override(self, member: Definition, inherited: Definition) -> bool:
        own, base = definitions.shape_of(member), definitions.shape_of(inherited)
        if not own or not base or member == inherited or member.word == "constructor" or member.word.startswith("#"):
            return False
        if own[0].kind in _STRUCTURAL:  # it has no code of its own that a call could reach
            return self._descends(*own, base[0])
        return (own[1] == base[1] or base[0].kind in _STRUCTURAL) and self._may_be(*own, base[0])

    def _may_be(self, shape: Node, static: bool, other: Node) -> bool:
        """Whether a value of the one may be where the other is declared."""
        if self._descends(shape, static, other):
            return True
        if self._descends(other, False, shape):
            return False
        if other.kind in _STRUCTURAL:
            return self._has_all_of(shape, static, other)
        return other.kind != "object" and None in (self._supertypes(shape, static) or ())

    @guarded
    def _has_all_of(self, shape: Node, static: bool, interface: Node) -> bool:
        for word, names in shapes.declared_members(interface, False).items():
            is_optional = names[0].parent is not None and names[0].parent.child("?") is not None
            if not is_optional and not self.members(Shape(shape, static=static), word):
                return False
        return True

    def may_dispatch(self, name: Node, member: Definition) -> bool:
        holder, own = syntax.object_of(name), definitions.shape_of(member)
        if holder is None or own is None:
            return True
        if holder.kind in ("super", "new_expression"):
            return False
        for option in alternatives(self.apparent(self.type_of(holder))):
            shape = option.parts[0] if isinstance(option, Intersection) else option
            if not isinstance(shape, Shape) or self._may_be(*own, shape.node):
                return True
        return False

    def receiver(self, name: Node) -> Value:
        """Only as far as it is a library's type."""
        options = alternatives(self.apparent(self.type_of(syntax.object_of(name))))
        return either(Instance(found) if (found := _as_foreign(each)) else None for each in options)

    def foreign_may_hold(self, foreign: Foreign, member: Definition) -> bool:
        own = definitions.shape_of(member)
        return own is not None and foreign in map(_as_foreign, self._supertypes(*own) or ())

    def extends_a_library(self, member: Definition) -> bool:
        own = definitions.shape_of(member)
        supertypes = (self._supertypes(*own) or []) if own else []
        return any(each is None or _as_foreign(each) for each in supertypes)

    def unseen_caller(self, target: Definition) -> str:
        if target.word in _CALLED_BY_THE_LANGUAGE and target.is_member:
            return "JavaScript may call it without its name"
        literal = target.name_node.around(("object",)) if target.is_member else None
        if literal and syntax.outermost(literal).parent_kind != "variable_declarator":
            return "its object may be handed to a library"
        file, words = target.file, ("default", WHOLE)
        if any(self.exported(Module(file.path), word, "any") == target for word in words):
            return "a framework may load its file's default export"
        return super().unseen_caller(target)

    def constructor(self, type_: Definition) -> Definition | None:
        made = self.instance_of(type_, [])
        found = self.member_named(made, "constructor")
        return found if isinstance(found, Definition) and found.file is not library.declarations() else None


def _as_foreign(type_: Type) -> Foreign | None:
    if name := library.name_of(type_):
        return Foreign(name)
    return type_ if isinstance(type_, Foreign) else None
