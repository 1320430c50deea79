"""Which method, associated item or field a name in Rust means: through impls, traits and Deref."""

import re
from abc import ABC
from typing import NamedTuple

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.rust import items, library
from rf.symbols.resolvers.rust.items import last_name, scope_of
from rf.symbols.resolvers.rust.library import argument, is_library, name_of
from rf.symbols.resolvers.rust.types import Types, bind, bounds_of, is_for_trait, unify
from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.values import Definition, Foreign, Instance, TypeVariable, Value, either, options_of

MOST_DEREFS = 6
_UNLIKELY_TO_DEREF = frozenset(("()", "fn", "+"))


class Found(NamedTuple):
    meant: Value
    receiver: Value  # the type that has it, after any Deref


class Members(Types, ABC):
    @guarded
    def impls(self, type_: Definition | Foreign, viewer: File) -> list[Node] | None:
        """Those in the type's crate, and in the viewer's."""
        word = type_.name.rpartition(":")[2].rpartition(".")[2]
        paths: list[str] = []
        if word.isidentifier():
            pattern = rf"impl\b[^{{;]*\b{'(?:String|str)' if word == 'String' else re.escape(word)}\b"
            homes = (
                [viewer.path]
                if not isinstance(type_, Definition) or is_library(type_)
                else [type_.file.path, viewer.path]
            )
            paths = [
                path
                for home in homes
                if home != library.source().path
                for path in self.crates.files_with(home, pattern, "impl")
            ]
        files = [library.source()] if isinstance(type_, Definition) and is_library(type_) else []
        files += filter(None, map(self.project.file, dict.fromkeys(paths)))
        found = [each for file in files for each in _impls_by_word(file).get(word, ())]
        return [each for each in found if isinstance(own := self.self_type(each), Instance) and own.type == type_]

    def _in_impls(self, type_: Instance, word: str, viewer: File) -> list[Definition]:
        """An inherent one wins over those of traits."""
        found = []
        for impl in self._impls_with(type_, word, viewer):
            found += _named_in(impl, word)
        return [each for each in found if not is_for_trait(each)] or found

    def _impls_with(self, type_: Instance, word: str, viewer: File) -> list[Node]:
        # The type's own file mostly has it, which spares reading the crate.
        own = type_.type
        nearest = _impls_by_word(own.file).get(own.word, ()) if isinstance(own, Definition) else ()
        inherent = [
            each
            for each in nearest
            if not each.field("trait") and _named_in(each, word) and _may_be_same(self.self_type(each), type_)
        ]
        return inherent or [each for each in self.impls(own, viewer) or () if _may_be_same(self.self_type(each), type_)]

    def traits_of(self, type_: Instance, viewer: File) -> list[Value]:
        return [
            self.written_type(trait) for each in self.impls(type_.type, viewer) or () if (trait := each.field("trait"))
        ]

    def _in_traits(self, traits: list[Value], word: str) -> list[Definition]:
        found = []
        for trait in traits:
            if isinstance(trait, Instance) and isinstance(trait.type, Definition):
                if is_library(trait.type):
                    found += self._in_impls(trait, word, library.source())
                    continue
                types = [each.type for each in self.lineage(trait.type) if each]
                found += [
                    member for each in types if isinstance(each, Definition) for member in _named_in(each.node, word)
                ]
        return found

    def _assigned(self, type_: Instance, trait: str, word: str, viewer: File) -> Value:
        """The type that its impl of a standard trait gives an associated type."""
        for impl in self.impls(type_.type, viewer) or ():
            if (name := last_name(impl.field("trait"))) and name.text == trait:
                bindings: dict[str, Value] = {}
                unify(self.self_type(impl), type_, bindings)
                for each in _named_in(impl, word):
                    return bind(self.written_type(each.node.field("type")), bindings) or _UNKNOWN
        return None

    def projected(self, type_: Value, trait: str, word: str, viewer: File) -> Value:
        found = (
            self._assigned(type_, trait, word, viewer) if isinstance(type_, Instance) and not name_of(type_) else None
        )
        return None if found == _UNKNOWN else found

    @guarded
    def derefs(self, type_: Value, viewer: File) -> list[Value] | None:
        """The type and all that it dereferences to. It ends with None where that is unknown."""
        chain = [type_]
        while isinstance(last := chain[-1], Instance) and len(chain) < MOST_DEREFS:
            if name_of(last) in library.POINTERS:
                chain.append(argument(last, 0))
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
        traits = self.traits_of(type_, viewer) if isinstance(type_, Instance) else []
        return self._in_traits([each for each in traits if not name_of(each)], word)

    def _extension(self, chain: list[Value], name: Node) -> Value:
        """A method of an imported trait that every type with certain bounds has, as with `impl<T: A> B for T`."""
        found: list[Value] = []
        for trait in self._imported_traits(name):
            methods = _named_in(trait.node, name.text)
            blankets = (
                [
                    own
                    for each in _impls_by_trait(trait.file).get(trait.word, ())
                    if isinstance(own := self.self_type(each), TypeVariable)
                ]
                if methods
                else []
            )
            if any(self._has_bounds(type_, blanket, name.file) for type_ in chain for blanket in blankets):
                found += methods
        return either(found, undecided=True)

    def _has_bounds(self, type_: Value, variable: TypeVariable, viewer: File) -> bool:
        own = bounds_of(type_)
        traits = list(own) if own is not None else self.traits_of(type_, viewer) if isinstance(type_, Instance) else []
        types = [each.type for each in traits if isinstance(each, Instance)]
        types += [base.type for each in types if isinstance(each, Definition) for base in self.lineage(each) if base]
        return all(isinstance(each, Instance) and each.type in types for each in bounds_of(variable) or ())

    def _imported_traits(self, place: Node) -> list[Definition]:
        bodies = [each for each in place.ancestors() if each.kind in ("block", "declaration_list", "source_file")]
        names = [
            name
            for body in bodies
            for word, names in scope_of(body).names.items()
            if word == "_" or "Ext" in word
            for name in names
        ]
        found = [each for name in names for each in options_of(items.definition_at(name) or self.resolve(name, "type"))]
        return [each for each in found if isinstance(each, Definition) and each.kind == "interface"]

    def associated(self, qualifier: Node, name: Node) -> Value:
        type_, word, viewer = self.written_type(qualifier), name.text, name.file
        if qualifier.text == "Self" and name.kind == "type_identifier" and (impl := name.around(("impl_item",))):
            if own := _named_in(impl, word):
                return own[0]
        if (bounds := bounds_of(type_)) is not None:
            return either(self._in_traits(list(bounds), word), undecided=True)
        named = qualifier.first.field("alias") if qualifier.kind == "bracketed_type" and qualifier.first else None
        if not isinstance(type_, Instance):
            return either(self._in_traits([self.written_type(named)], word))
        if isinstance(type_.type, Definition):
            if type_.type.kind == "interface":
                return either(self._in_traits([type_], word))
            if type_.type.node.kind == "enum_item" and (variants := _named_in(type_.type.node, word)):
                return variants[0]
        found = self._in_impls(type_, word, viewer) or self._provided(type_, word, viewer)
        if found:
            return either(found, undecided=True)
        is_sure = is_library(type_.type) and not name_of(type_).endswith(("Default", "From", "Clone", "Into"))
        return Foreign(f"{type_.type.name}::{word}") if is_sure and word != "default" else None

    def field_of(self, receiver: Value, word: str, viewer: File) -> Found:
        for type_ in self.derefs(receiver, viewer) or [None]:
            if not isinstance(type_, Instance):
                return Found(None, None)
            if isinstance(type_.type, Definition) and type_.type.node.kind != "enum_item":
                if found := _named_in(type_.type.node, word):
                    return Found(found[0], type_)
        return Found(Foreign() if name_of(type_) else None, None)


_UNKNOWN = Foreign("?")


def _named_in(holder: Node, word: str) -> list[Definition]:
    body = holder.field("body")
    return list(filter(None, map(items.definition_at, scope_of(body).names.get(word, ())))) if body else []


def _by_last_name(file: File, field: str) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for impl in file.root.find("impl_item"):
        if name := last_name(impl.field(field)):
            found.setdefault("String" if name.text == "str" else name.text, []).append(impl)
    return found


@table
def _impls_by_word(file: File) -> dict[str, list[Node]]:
    return _by_last_name(file, "type")


@table
def _impls_by_trait(file: File) -> dict[str, list[Node]]:
    return _by_last_name(file, "trait")


def _may_be_same(declared: Value, actual: Value) -> bool:
    """An impl may be for some type arguments alone."""
    if (
        not isinstance(declared, Instance)
        or not isinstance(actual, Instance)
        or "+" in (name_of(declared), name_of(actual))
    ):
        return True
    if isinstance(declared.type, Foreign) and isinstance(actual.type, Foreign):
        return True
    return declared.type == actual.type and all(map(_may_be_same, declared.arguments, actual.arguments))
