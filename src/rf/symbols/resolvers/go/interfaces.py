"""Which types implement an interface. Go says so nowhere: it follows from their methods."""

import re
from abc import ABC
from collections.abc import Iterator
from enum import IntEnum

from rf.symbols.resolvers.go import declarations
from rf.symbols.resolvers.go.expressions import Expressions
from rf.symbols.resolvers.go.imports import likely_name
from rf.symbols.resolvers.go.library import INTERFACES, form_of
from rf.symbols.resolvers.go.types import literal_of
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Value

_ALIASES = {"byte": "uint8", "rune": "int32"}


class Fit(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2


class Interfaces(Expressions, ABC):
    def overrides(self, member: Definition, inherited: Definition) -> bool:
        owner, interface = self.owner(member), self.owner(inherited)
        if not owner or not interface or self._method_fit(member, inherited) != Fit.YES:
            return False
        return self._can_implement(member, inherited) and self._fit(owner, interface) == Fit.YES

    def may_override(self, member: Definition, inherited: Definition) -> bool:
        if not self._can_implement(member, inherited) or not self._method_fit(member, inherited):
            return False
        owner, interface = self.owner(member), self.owner(inherited)
        return not owner or not interface or self._may_serve(owner, interface, False)

    def _can_implement(self, member: Definition, inherited: Definition) -> bool:
        """Embedding a struct makes no override: its methods never call the outer type's."""
        is_visible = member.word[:1].isupper() or member.file.folder == inherited.file.folder
        return is_visible and (member.node.kind, inherited.node.kind) == ("method_declaration", "method_elem")

    def may_dispatch(self, name: Node, member: Definition) -> bool:
        return self._may_receive(name, member, False)

    def _via(self, name: Node, meant: Value, target: Definition) -> str:
        """Only for the one type that was asked about is the whole tree searched for structs that embed it."""
        if not isinstance(meant, Definition):
            return super()._via(name, meant, target)
        fits = self._can_implement(target, meant) and self._method_fit(target, meant)
        return meant.name if fits and self._may_receive(name, target, True) else ""

    def _may_receive(self, name: Node, member: Definition, everywhere: bool) -> bool:
        owner = self.owner(member)
        for each in map(self.underlying, self.embedding(self.receiver(name))):
            is_meant = self.is_interface(each) and self.member(each, member.word) is not None
            if owner and is_meant and isinstance(each, Instance) and isinstance(each.type, Definition):
                return self._may_serve(owner, each.type, everywhere)
        return True

    def foreign_may_hold(self, foreign: Foreign, member: Definition) -> bool:
        owner = self.owner(member)
        if owner is None or member.node.kind != "method_declaration":
            return False
        if foreign.name in INTERFACES:
            return all(self._may_have(owner, word) for word in INTERFACES[foreign.name].split())
        # Of other types, only `var _ pkg.Name = ...` tells that they are interfaces.
        package, _, word = foreign.name.rpartition(".")
        assertion = rf"\b_\s+{re.escape(likely_name(package))}\.{re.escape(word)}\s*=.*\b{re.escape(owner.name)}\b"
        return any(re.search(assertion.encode(), file.data) for file in (owner.file, member.file))

    @guarded
    def _may_serve(self, type_: Definition, interface: Definition, everywhere: bool) -> bool:
        """By itself, or embedded in a struct that adds the other methods."""
        if self._fit(type_, interface):
            return True
        return any(self._may_serve(outer, interface, everywhere) for outer in self._embedders(type_, everywhere) or ())

    @guarded
    def _embedders(self, type_: Definition, everywhere: bool) -> list[Definition]:
        word = type_.word
        if everywhere and word[:1].isupper():
            files = [self.project.file(path) for path in self.project.files_with(word) if path.endswith(".go")]
        else:
            files = [*self.project.files_in_with(type_.file.folder, word, ".go")]
        embeds = re.compile(rb"[\n{;]\s*\*?(?:\w+\.)?(%b)(?:\[.*\])?[ \t]*[\r\n};`/]" % re.escape(word.encode()))
        found = []
        for file in filter(None, files):
            for place in embeds.finditer(file.data):
                name = file.root.at(place.start(1))
                struct = name.around(("struct_type",))
                if struct and name.kind == "type_identifier" and self.meaning(name) == type_:
                    found.append(declarations.literal_definition(struct))
        return found

    @guarded
    def _fit(self, type_: Definition, interface: Definition) -> Fit:
        worst = Fit.YES
        for fit in self._fits_of_methods(type_, interface):
            if not fit:
                return fit
            worst = min(worst, fit)
        return worst

    def _fits_of_methods(self, type_: Definition, interface: Definition) -> Iterator[Fit]:
        for part in self.embedding(Instance(interface)):
            if literal := literal_of(part):
                for word, wanted in declarations.members_of(literal).items():
                    found = self.member(Instance(type_), word)
                    yield _shape_fit(found, wanted) if isinstance(found, Definition) else self._fit_without(type_, word)
            elif form_of(part) in INTERFACES:
                for word in INTERFACES[form_of(part)].split():
                    is_own = isinstance(self.member(Instance(type_), word), Definition)
                    yield Fit.YES if is_own else self._fit_without(type_, word)
            else:
                yield Fit.MAYBE

    def _fit_without(self, type_: Definition, word: str) -> Fit:
        """For a method that none of the project's types gives it."""
        return Fit.MAYBE if self._may_have(type_, word) else Fit.NO

    def _may_have(self, type_: Definition, word: str) -> bool:
        return self.member(Instance(type_), word) is not None or None in self.embedding(Instance(type_))

    def _method_fit(self, method: Definition, wanted: Definition) -> Fit:
        if not _shape_fit(method, wanted):
            return Fit.NO
        return _type_fit(self.written_type(method.node), self.written_type(wanted.node))


def _shape_fit(method: Definition, wanted: Definition) -> Fit:
    """By the numbers of parameters and results, which takes no look at another file."""
    counts = [
        [len(declarations.types_in(each.node.field(part))) for part in ("parameters", "result")]
        for each in (method, wanted)
    ]
    return Fit.YES if method.kind == "method" and counts[0] == counts[1] else Fit.NO


def _type_fit(one: Value, other: Value) -> Fit:
    if not isinstance(one, Instance) or not isinstance(other, Instance):
        return Fit.MAYBE
    names = [_ALIASES.get(each.type.name, each.type.name) for each in (one, other)]
    if one.type == other.type or (names[0] == names[1] and form_of(one) and form_of(other)):
        return min(map(_type_fit, one.arguments, other.arguments), default=Fit.YES)
    if set(names) <= {"", "any"}:  # no name, as with interface{}
        return Fit.YES
    # A library's type may be an alias of another.
    return Fit.MAYBE if all("." in form_of(each) for each in (one, other)) else Fit.NO
