"""Which method, associated item or field a name in Rust means: through impls, traits and Deref."""

import re
from abc import ABC
from typing import NamedTuple

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.rust import items, library
from rf.symbols.resolvers.rust.items import last_name, named_in, scope_of
from rf.symbols.resolvers.rust.library import is_library, name_of
from rf.symbols.resolvers.rust.types import Types, bind, bounds_of, is_for_trait, is_trait, unify
from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.values import (
    Definition,
    Foreign,
    Instance,
    TypeVariable,
    Value,
    either,
    options_of,
    type_argument,
    type_definition,
)

MOST_DEREFS = 6
_UNLIKELY_TO_DEREF = frozenset(("()", "fn", "+"))
_UNKNOWN = Foreign("?")  # an associated type that is there, but can't be resolved


class Found(NamedTuple):
    meant: Value
    receiver: Value  # the type that has it, after any Deref


class Members(Types, ABC):
    @guarded
    def impls(self, type_: Definition | Foreign, viewer: File) -> list[Node] | None:
        """Those in the type's crate, and in the viewer's."""
        word = type_.name.rpartition(":")[2].rpartition(".")[2]
        files = [viewer] if isinstance(type_, Foreign) else [type_.file, viewer]
        name = "(?:String|str)" if word == "String" else re.escape(word)
        homes = [each.path for each in files if each is not library.source() and word.isidentifier()]
        paths = [path for home in homes for path in self.crates.files_with(home, rf"impl\b[^{{;]*\b{name}\b", "impl")]
        files = [*filter(None, map(self.project.file, dict.fromkeys(paths))), library.source()]
        found = [each for file in files for each in _impls_in(file, "type").get(word, ())]
        return [each for each in found if isinstance(own := self.self_type(each), Instance) and own.type == type_]

    def _in_impls(self, type_: Instance, word: str, viewer: File) -> list[Definition]:
        """An inherent one wins over those of traits. It mostly lies beside the type, which spares reading the crate."""
        own = type_.type
        beside = _impls_in(own.file, "type").get(own.word, []) if isinstance(own, Definition) else []
        if inherent := self._named_for(type_, word, [each for each in beside if not each.field("trait")]):
            return inherent
        found = self._named_for(type_, word, self.impls(own, viewer) or [])
        return [each for each in found if not is_for_trait(each)] or found

    def _named_for(self, type_: Instance, word: str, impls: list[Node]) -> list[Definition]:
        return [each for impl in impls for each in named_in(impl, word) if _may_be_same(self.self_type(impl), type_)]

    def _traits_of(self, type_: Value, viewer: File) -> list[Value]:
        if not isinstance(type_, Instance) or bounds_of(type_) is not None:
            return list(bounds_of(type_) or ())
        traits = (each.field("trait") for each in self.impls(type_.type, viewer) or ())
        return [self.written_type(each) for each in traits if each]

    def _with_supertraits(self, traits: list[Value]) -> list[Definition | Foreign]:
        types = [each.type for each in traits if isinstance(each, Instance)]
        lineages = [self.lineage(each) for each in types if isinstance(each, Definition)]
        return list(dict.fromkeys([*types, *(each.type for lineage in lineages for each in lineage if each)]))

    def _in_traits(self, traits: list[Value], word: str) -> list[Definition]:
        found = []
        for trait in self._with_supertraits(traits):
            if isinstance(trait, Definition) and is_library(trait):
                found += self._in_impls(Instance(trait), word, library.source())
            elif isinstance(trait, Definition):
                found += named_in(trait.node, word)
        return found

    def _assigned(self, type_: Instance, trait: str, word: str, viewer: File) -> Value:
        """The type that its impl of a standard trait gives an associated type."""
        for impl in self.impls(type_.type, viewer) or ():
            if (name := last_name(impl.field("trait"))) and name.text == trait:
                bindings: dict[str, Value] = {}
                unify(self.self_type(impl), type_, bindings)
                for each in named_in(impl, word):
                    return bind(self.written_type(each.node.field("type")), bindings) or _UNKNOWN
        return None

    def projected(self, type_: Value, trait: str, word: str, viewer: File) -> Value:
        if not isinstance(type_, Instance) or name_of(type_):
            return None
        found = self._assigned(type_, trait, word, viewer)
        return None if found == _UNKNOWN else found

    @guarded
    def derefs(self, type_: Value, viewer: File) -> list[Value] | None:
        """The type and all that it dereferences to. It ends with None where that is unknown."""
        chain = [type_]
        while isinstance(last := chain[-1], Instance) and len(chain) < MOST_DEREFS:
            if name_of(last) in library.POINTERS:
                chain.append(type_argument(last, 0))
            elif isinstance(last.type, Foreign):
                is_standard = last.type.name.partition(":")[0] in library.CRATES or name_of(last) in _UNLIKELY_TO_DEREF
                return chain if is_standard or not last.arguments else [*chain, None]
            elif not name_of(last) and (target := self._assigned(last, "Deref", "Target", viewer)):
                chain.append(None if target == _UNKNOWN else target)
            else:
                break
        return chain

    def method(self, receiver: Value, name: Node) -> Found:
        """Unknown where none of the project's impls has it, since a macro may make one."""
        word, viewer = name.text, name.file
        if isinstance(receiver, Instance) and (found := self._own_method(receiver, word, viewer)):
            return Found(either(found, undecided=True), receiver)
        chain = self.derefs(receiver, viewer) or [None]
        for type_ in chain:
            if type_ is None:
                return Found(None, None)
            if found := self._own_method(type_, word, viewer) or self._provided(type_, word, viewer):
                return Found(either(found, undecided=True), type_)
            if word in library.COMMON_METHODS and not name_of(type_) and bounds_of(type_) is None:
                return Found(Foreign(f"std::{word}"), type_)
        for type_ in chain:
            if item := self.projected(type_, "Iterator", "Item", viewer):
                iterator = library.instance("Iter", item)
                if found := self._own_method(iterator, word, viewer):
                    return Found(found[0], iterator)
        return Found(self._extension(chain, name), receiver)

    def _own_method(self, type_: Value, word: str, viewer: File) -> list[Definition]:
        if (bounds := bounds_of(type_)) is not None:
            return self._in_traits(list(bounds), word)
        found = self._in_impls(type_, word, viewer) if isinstance(type_, Instance) else []
        return [each for each in found if items.takes_self(each.node)]

    def _provided(self, type_: Value, word: str, viewer: File) -> list[Definition]:
        """What a trait of the project gives it by default."""
        return self._in_traits([each for each in self._traits_of(type_, viewer) if not name_of(each)], word)

    def _extension(self, chain: list[Value], name: Node) -> Value:
        """A method of an imported trait that every type with certain bounds has, as with `impl<T: A> AExt for T`."""
        found: list[Value] = []
        for trait in self._imported_extensions(name):
            methods = named_in(trait.node, name.text)
            for impl in _impls_in(trait.file, "trait").get(trait.word, ()) if methods else ():
                if any(self._meets(type_, self.self_type(impl), name.file) for type_ in chain):
                    found += methods
        return either(found, undecided=True)

    def _meets(self, type_: Value, variable: Value, viewer: File) -> bool:
        if not isinstance(variable, TypeVariable):
            return False
        traits = self._with_supertraits(self._traits_of(type_, viewer))
        return all(isinstance(each, Instance) and each.type in traits for each in bounds_of(variable) or ())

    def _imported_extensions(self, place: Node) -> list[Definition]:
        """Known by their customary name, since following every import would read much of the project."""
        found: list[Value] = []
        for body in place.ancestors():
            if body.kind in ("block", "declaration_list", "source_file"):
                words = [word for word in scope_of(body).names if word == "_" or word.endswith("Ext")]
                found += [each for word in words for each in options_of(self.in_scope(body, word, "type"))]
        return [each for each in found if isinstance(each, Definition) and each.kind == "interface"]

    def associated(self, qualifier: Node, name: Node) -> Value:
        type_, word, viewer = self.written_type(qualifier), name.text, name.file
        impl = name.around(("impl_item",)) if qualifier.text == "Self" and name.kind == "type_identifier" else None
        if impl and (own := named_in(impl, word)):
            return own[0]
        if (bounds := bounds_of(type_)) is not None:
            return either(self._in_traits(list(bounds), word), undecided=True)
        if not isinstance(type_, Instance):  # as in <T as Trait>::name
            trait = qualifier.first.field("alias") if qualifier.first else None
            return either(self._in_traits([self.written_type(trait)], word))
        if is_trait(type_):
            return either(self._in_traits([type_], word))
        enum = type_definition(type_)
        variants = named_in(enum.node, word) if enum and enum.node.kind == "enum_item" else []
        if found := variants or self._in_impls(type_, word, viewer) or self._provided(type_, word, viewer):
            return either(found, undecided=True)
        # A library's name may be a trait's, whose function the project implements.
        return Foreign(f"{type_.type.name}::{word}") if word == "new" and is_library(type_.type) else None

    def field_of(self, receiver: Value, word: str, viewer: File) -> Found:
        for type_ in self.derefs(receiver, viewer) or [None]:
            if not isinstance(type_, Instance):
                return Found(None, None)
            if isinstance(type_.type, Definition) and (found := named_in(type_.type.node, word)):
                return Found(found[0], type_)
        return Found(Foreign() if name_of(type_) else None, None)


@table
def _impls_in(file: File, field: str) -> dict[str, list[Node]]:
    """By the last name of their "type" or their "trait"."""
    found: dict[str, list[Node]] = {}
    for impl in file.root.find("impl_item"):
        if name := last_name(impl.field(field)):
            found.setdefault("String" if name.text == "str" else name.text, []).append(impl)
    return found


def _may_be_same(declared: Value, actual: Value) -> bool:
    """An impl may be for some type arguments alone."""
    if not isinstance(declared, Instance) or not isinstance(actual, Instance):
        return True
    if "+" in (name_of(declared), name_of(actual)) or isinstance(declared.type, Foreign):
        return True
    return declared.type == actual.type and all(map(_may_be_same, declared.arguments, actual.arguments))
