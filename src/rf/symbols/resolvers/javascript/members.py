"""Finds the members of a type: its own, inherited ones, and those of unions and intersections."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from types import MappingProxyType
from typing import NamedTuple

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.hierarchy import MOST_ANCESTORS
from rf.symbols.resolvers.javascript import definitions, library, shapes, syntax, types
from rf.symbols.resolvers.javascript.annotations import Annotations
from rf.symbols.resolvers.javascript.types import (
    Bindings,
    Indexed,
    Intersection,
    Picked,
    Shape,
    Text,
    Tuple,
    Type,
    Union,
    Variable,
    alternatives,
    substitute,
    union,
)
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Module, Value, either

_ITERABLE = ("Array", "Set", "Iterable")


class Member(NamedTuple):
    meant: Value
    bindings: Bindings = MappingProxyType({})  # for the type variables in its declaration


class Members(Annotations, ABC):
    @abstractmethod
    def result_of(self, callee: Type, call: Node | None, is_new: bool) -> Type: ...

    def apparent(self, type_: Type) -> Type:
        """With a type variable replaced by its constraint, and `T[K]` worked out."""
        return self._apparent(type_) if isinstance(type_, Variable | Union | Indexed) else type_

    @guarded
    def _apparent(self, type_: Type) -> Type:
        match type_:
            case Variable(node) if node.kind == "type_parameter":
                return self.apparent(self.written_type(node.field("constraint")))
            case Variable(node):
                return Shape(node)
            case Union(options):
                return union(map(self.apparent, options))
            case Indexed(subject, key):
                return self.apparent(self._indexed(subject, self.apparent(key)))
        return type_

    def _indexed(self, subject: Type, key: Type) -> Type:
        if key in (types.RETURNED, types.MADE):
            return self.result_of(subject, None, key == types.MADE)
        if key == types.AWAITED:
            return self.awaited(subject)
        words = [each.value for each in alternatives(key) if isinstance(each, Text)]
        if key != types.ELEMENT and len(words) == len(alternatives(key)):
            return union(self.type_of_member(subject, word) for word in words)
        return self.element_of(subject)

    def awaited(self, type_: Type) -> Type:
        options = alternatives(self.apparent(type_))
        return union(types.argument(each) if library.name_of(each) == "Promise" else each for each in options)

    def element_of(self, type_: Type, index: int | None = None) -> Type:
        """What indexing it gives."""
        found = []
        for option in alternatives(self.apparent(type_)):
            if isinstance(option, Tuple):
                is_listed = index is not None and index < len(option.elements)
                found.append(option.elements[index or 0] if is_listed else union(option.elements))
            else:
                found.append(self._by_index_signature(option) or self.item_of(option))
        return union(found)

    def item_of(self, type_: Type) -> Type:
        """What iterating over it gives."""
        found = []
        for option in alternatives(self.apparent(type_)):
            iterables = (each for each in self.ancestry(option) if library.name_of(each) in _ITERABLE)
            found.append(option if option == types.PRIMITIVE else types.argument(next(iterables, None)))
        return union(found)

    def _by_index_signature(self, type_: Type) -> Type:
        for shape in self.ancestry(type_):
            if isinstance(shape, Shape) and shape.node.kind in ("interface_declaration", "object_type"):
                for element in shapes.elements_of(shape.node):
                    if element.kind == "index_signature":
                        return substitute(self.written_type(element.field("type")), dict(shape.bindings))
        return None

    def ancestry(self, type_: Type, word: str = "") -> Iterator[Type]:
        """The type, and all whose members it has, in the order of lookup. With a word, those that may give that one."""
        waiting = [type_]
        seen: set[object] = set()
        while waiting and len(seen) < MOST_ANCESTORS:
            each = self.apparent(waiting.pop())
            if isinstance(each, Tuple):
                each = library.generic("Array", union(each.elements))
            if isinstance(each, Intersection):
                waiting += reversed(each.parts)
                continue
            if isinstance(each, Picked):
                waiting += [each.subject] if not word or self._keeps(each, word) else []
                continue
            key = (each.node, each.static) if isinstance(each, Shape) else each
            if key not in seen:
                seen.add(key)
                yield each
                if isinstance(each, Shape):
                    bases = self._bases(each.node, each.static) or ()
                    waiting += [substitute(base, dict(each.bindings)) for base in reversed(bases)]

    def _keeps(self, picked: Picked, word: str) -> bool:
        keys = alternatives(self.apparent(picked.keys))
        if Text(word) in keys:
            return picked.keeps
        return not picked.keeps or not all(isinstance(key, Text) for key in keys)

    @guarded
    def _bases(self, shape: Node, static: bool) -> list[Type]:
        if shape.kind == "object":
            spread = [each for each in shape.children if each.kind == "spread_element"]
            return [self.type_of(each.first) for each in reversed(spread)]
        found = []
        for base in shapes.bases_of(shape) if shape.kind in syntax.SHAPES else ():
            if base.kind == "extends_clause":
                parent = self.apparent(self.type_of(base.field("value")))
                found.append(parent if static else self._extended(parent, self.type_arguments(base)))
            elif not static:
                found.append(self.written_type(base))
        return found

    def _extended(self, parent: Type, arguments: list[Type]) -> Type:
        if isinstance(parent, Shape) and parent.node.kind in (*syntax.CLASSES, "function_declaration"):
            return substitute(self.instantiated(parent.node, arguments), dict(parent.bindings))
        return parent if isinstance(parent, Foreign) else self.result_of(parent, None, True)

    def parent_of(self, shape: Node, static: bool) -> Type:
        """What `super` is in a class."""
        return next(iter(self._bases(shape, static) or ()), None)

    def members(self, type_: Type, word: str) -> list[Member]:
        """One for each option of a union that may have it. Those that can't were ruled out before the access."""
        options = alternatives(self.apparent(type_))
        found = []
        for option in options:
            is_plain = option == types.PRIMITIVE or isinstance(option, Text | Tuple) or library.name_of(option)
            for member in self._members(option, word, type_ if len(options) == 1 else option):
                is_ruled_out = is_plain and isinstance(member.meant, Foreign) and word not in library.COMMON_MEMBERS
                if not is_ruled_out:
                    found.append(member)
        return found

    def _members(self, type_: Type, word: str, this: Type) -> list[Member]:
        if isinstance(type_, Intersection):
            found = [each for part in type_.parts for each in self._members(self.apparent(part), word, this)]
            declared = [each for each in found if isinstance(each.meant, Definition)]
            return declared or ([Member(None)] if found else [])
        fallback: list[Member] = []
        for each in self.ancestry(type_, word):
            if isinstance(each, Shape):
                if meant := self.own(each.node, each.static, word):
                    return [Member(meant, dict(each.bindings) | {each.node: this})]
                if library.name_of(each) not in ("", "Record") or (each.static and word in ("call", "apply", "bind")):
                    fallback = fallback or [Member(Foreign(f"{library.name_of(each)}.{word}"))]
            elif isinstance(each, Union):
                if found := self.members(each, word):
                    return found
            elif isinstance(each, Module) and (exported := self.exported(each, word, "value")):
                return [Member(exported)]
            elif isinstance(each, Foreign | Text) and each != types.NOTHING:
                library_member = self.within(each if isinstance(each, Foreign) else types.PRIMITIVE, word, "value")
                # What extends a library's class may have the member in a subclass.
                fallback = fallback or [Member(library_member if each == type_ else None)]
            else:
                fallback = [Member(None)]
        return fallback

    @guarded
    def own(self, shape: Node, static: bool, word: str) -> Value:
        if shape.kind in syntax.NAMESPACES:
            return self.in_namespace(shape, word, "value")
        if names := shapes.members_named(shape, static, word):
            # `this.a = ...` in a subclass only writes to what the base declares.
            if syntax.object_of(names[0]) and shape.kind in syntax.CLASSES:
                inherited = self.member_named(self.parent_of(shape, static), word)
                if isinstance(inherited, Definition):
                    return inherited
            return definitions.preferred(names)
        return self.in_namespace(shape, word, "value") if static or shape.kind == "enum_declaration" else None

    def member_named(self, type_: Type, word: str) -> Value:
        """Which option of a union is meant may follow from tests that rf doesn't read."""
        return either((member.meant for member in self.members(type_, word)), undecided=True)

    def type_of_member(self, type_: Type, word: str) -> Type:
        found = self.members(type_, word)
        if not found:
            if word == "prototype" and isinstance(type_, Shape):
                return Shape(type_.node)
            return self._by_index_signature(type_)
        return union(
            None if isinstance(each.meant, Foreign) else substitute(self.type_of_meaning(each.meant), each.bindings)
            for each in found
        )
