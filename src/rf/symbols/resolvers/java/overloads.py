"""Java's methods by their signatures: which overrides which, and which overload a call means."""

from abc import ABC, abstractmethod
from enum import IntEnum
from typing import NamedTuple

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.java import declarations, library
from rf.symbols.resolvers.java.declarations import has_modifier, is_variadic, members_named, parameters_of, takes
from rf.symbols.resolvers.java.library import BOXES, UNBOXED, WIDENING, name_of
from rf.symbols.resolvers.java.types import Types
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, TypeVariable, Value, substitute

FUNCTION_VALUES = ("lambda_expression", "method_reference")
_FINAL = frozenset(("String", "StringBuilder", "Class", *BOXES.values()))


class Fit(IntEnum):
    NO = 0
    MAYBE = 1
    BOXED = 2
    YES = 3


class Phase(IntEnum):
    """The order in which the language tries the forms of a call."""

    PLAIN = 1
    BOXING = 2
    VARIADIC = 3


class Candidate(NamedTuple):
    method: Definition
    parameters: list[Value]  # one for each argument
    fits: list[Fit]
    phase: Phase


class Overloads(Types, ABC):
    @abstractmethod
    def type_of(self, expression: Node | None) -> Value: ...

    def declared_type(self, declarator: Node) -> Value:
        """Of a parameter, a variable or a method's result, as it is written."""
        if declarator.kind == "spread_parameter":
            return library.array_of(self.written_type(declarator.children[-2]))
        holder = declarator.parent if declarator.kind == "variable_declarator" else declarator
        if holder and holder.kind == "spread_parameter":
            return self.declared_type(holder)
        written = self.written_type(holder.field("type") if holder else None)
        return library.array_of(written, declarator.field_text("dimensions").count("["))

    def parameter_types(self, method: Definition, receiver: Value) -> list[Value]:
        bindings = self.bindings_of(method, receiver)
        return [substitute(self.declared_type(each), bindings) for each in parameters_of(method.node)]

    def bindings_of(self, member: Definition, receiver: Value) -> dict[str, Value]:
        owner, own = self.owner(member), declarations.type_parameters_of(member.node)
        if isinstance(receiver, Definition):  # as in `Color.values()`
            receiver = Instance(receiver)
        found = self.bindings(receiver, owner) if owner else {}
        return {name: value for name, value in found.items() if name not in own and value != TypeVariable(name)}

    def same_signature(self, member: Definition, inherited: Definition) -> bool:
        if member.kind != "method" or inherited.kind != "method" or has_modifier(inherited, "static", "private"):
            return False
        return self._hides(member, inherited)

    @guarded
    def _hides(self, member: Definition, inherited: Definition) -> bool:
        owner = self.owner(member)
        if not owner or len(parameters_of(member.node)) != len(parameters_of(inherited.node)):
            return False
        pairs = zip(self.parameter_types(member, None), self.parameter_types(inherited, Instance(owner)), strict=True)
        return all(_erase_alike(own, other) for own, other in pairs)

    @guarded
    def methods(self, type_: Definition, word: str) -> list[Definition] | None:
        """Its own and those that it inherits, without the overridden."""
        found: list[Definition] = []
        # A class's method wins over an interface's.
        for ancestor in sorted(self.ancestors(type_), key=lambda each: each != type_ and each.kind == "interface"):
            own = members_named(ancestor, word, "method")
            inherited = [each for each in own if ancestor == type_ or not has_modifier(each, "private")]
            found += [each for each in inherited if not any(self._hides(nearer, each) for nearer in found)]
        return found

    def choose(self, methods: list[Definition], arguments: list[Node], receiver: Value) -> list[Definition]:
        """Those that may be meant. Types are looked at only where the number of arguments doesn't tell."""
        methods = [each for each in methods if takes(each, len(arguments))]
        if len(methods) < 2:
            return methods
        return self.applicable(methods, arguments, receiver) or methods

    def applicable(self, methods: list[Definition], arguments: list[Node], receiver: Value) -> list[Definition]:
        candidates = [each for method in methods for each in self._candidates(method, arguments, receiver)]
        left = [each for each in candidates if not any(self._beats(other, each) for other in candidates)]
        return list(dict.fromkeys(each.method for each in left or candidates))

    def _candidates(self, method: Definition, arguments: list[Node], receiver: Value) -> list[Candidate]:
        declared = self.parameter_types(method, receiver)
        forms = [(declared, False)] if len(declared) == len(arguments) else []
        if is_variadic(method):
            forms.append((spread(declared, len(arguments)), True))
        found = []
        for parameters, is_spread in forms:
            fits = [self._argument_fit(*pair) for pair in zip(arguments, parameters, strict=True)]
            if Fit.NO not in fits:
                fixed_phase = Phase.BOXING if Fit.BOXED in fits else Phase.PLAIN
                found.append(Candidate(method, parameters, fits, Phase.VARIADIC if is_spread else fixed_phase))
        return found

    def _beats(self, one: Candidate, other: Candidate) -> bool:
        """Whether it would be chosen wherever the other could be."""
        if one.method == other.method or one.phase > other.phase:
            return False
        pairs = list(zip(one.parameters, other.parameters, strict=True))
        if any(fit == Fit.MAYBE and own != theirs for fit, (own, theirs) in zip(one.fits, pairs, strict=True)):
            return False
        if one.phase < other.phase:
            return True
        return all(own == theirs or self.fit(own, theirs) == Fit.YES for own, theirs in pairs)

    def _argument_fit(self, argument: Node, parameter: Value) -> Fit:
        if argument.kind not in FUNCTION_VALUES:
            return self.fit(self.type_of(argument), parameter)
        if not isinstance(parameter, Instance):
            return Fit.MAYBE
        if isinstance(parameter.type, Foreign):
            return Fit.NO if name_of(parameter) in (*BOXES, "[]") else Fit.MAYBE
        method = self.functional_method(parameter.type)
        if parameter.type.kind != "interface" or name_of(parameter) in ("CharSequence", "List", "Collection", "Map"):
            return Fit.NO
        if method and argument.kind == "lambda_expression":
            return Fit.MAYBE if takes(method, len(parameters_of(argument))) else Fit.NO
        return Fit.MAYBE

    @guarded
    def functional_method(self, interface: Definition) -> Definition | None:
        for ancestor in self.ancestors(interface):
            body = declarations.body_of(ancestor)
            for word in declarations.declared_in(body) if body else ():
                for method in members_named(ancestor, word, "method"):
                    if method.is_declaration and word not in library.OBJECT_METHODS:
                        return method
        return None

    def fit(self, given: Value, wanted: Value) -> Fit:
        """Whether a value of one type can be passed as another. Type arguments aren't compared."""
        if isinstance(wanted, TypeVariable):
            if wanted.bound is None:
                return Fit.BOXED if name_of(given) in BOXES else Fit.YES
            return self.fit(given, wanted.bound)
        if name_of(wanted) == "Object":
            return Fit.BOXED if name_of(given) in BOXES else Fit.YES
        if isinstance(given, TypeVariable):
            return max(self.fit(given.bound, wanted), Fit.MAYBE)
        if not isinstance(given, Instance) or not isinstance(wanted, Instance):
            return Fit.MAYBE
        if name_of(given) in BOXES or name_of(wanted) in BOXES:
            return _primitive_fit(name_of(given), name_of(wanted))
        if name_of(given) == "null":
            return Fit.YES
        if name_of(given) == name_of(wanted) == "[]":
            inner, outer = library.element_of(given), library.element_of(wanted)
            if inner and outer and (name_of(inner) in BOXES or name_of(outer) in BOXES):
                return Fit.YES if inner == outer else Fit.NO
            return self.fit(inner, outer)
        if "[]" in (name_of(given), name_of(wanted)):
            return Fit.YES if name_of(wanted) in ("Serializable", "Cloneable") else Fit.NO
        return self._class_fit(given, wanted)

    def _class_fit(self, given: Instance, wanted: Instance) -> Fit:
        lineage = self.lineage(given.type) if isinstance(given.type, Definition) else [given]
        types = [each.type if each else None for each in lineage]
        if wanted.type in types:
            return Fit.YES
        if None in types:
            return Fit.MAYBE
        foreign = [each for each in lineage if each and isinstance(each.type, Foreign)]
        if not library.is_library(wanted.type) or name_of(wanted) in _FINAL:
            return Fit.NO
        if isinstance(wanted.type, Definition):
            # rf's summary of the JDK names all of a type's supertypes that are in it.
            is_summarised = isinstance(given.type, Definition) and library.is_library(given.type)
            return Fit.MAYBE if foreign and not is_summarised else Fit.NO
        if name_of(wanted) in map(name_of, foreign):
            return Fit.YES
        is_known = name_of(given) in _FINAL or name_of(given) == "Object"
        return Fit.MAYBE if any(map(library.is_library, types)) and not is_known else Fit.NO


def spread(declared: list[Value], count: int) -> list[Value]:
    """The parameters of a variadic method, for this many arguments."""
    return declared[:-1] + [library.element_of(declared[-1])] * (count - len(declared) + 1)


def _primitive_fit(given: str, wanted: str) -> Fit:
    if given not in BOXES:
        return Fit.BOXED if given in UNBOXED and _primitive_fit(UNBOXED[given], wanted) else Fit.NO
    if wanted not in BOXES:
        is_number = wanted == "Number" and given not in ("char", "boolean")
        return Fit.BOXED if is_number or wanted in (BOXES[given], "Comparable", "Serializable") else Fit.NO
    widens = given in WIDENING and wanted != "char" and wanted in WIDENING[WIDENING.index(given) :]
    return Fit.YES if given == wanted or widens else Fit.NO


def _erase_alike(own: Value, other: Value) -> bool:
    if isinstance(own, TypeVariable) and isinstance(other, TypeVariable):
        return True
    if isinstance(other, TypeVariable):
        return _erase_alike(own, other.bound) if other.bound else name_of(own) == "Object"
    if isinstance(own, TypeVariable):
        return _erase_alike(other, own)
    if name_of(own) == name_of(other) == "[]":
        return _erase_alike(library.element_of(own), library.element_of(other))
    return own is None or other is None or name_of(own) == name_of(other)
