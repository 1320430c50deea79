"""Which of C++'s overloads a call may mean."""

from abc import ABC
from enum import Enum, auto

from rf.symbols.resolvers.c.declarations import Declared, parameters_of, signature_of, takes
from rf.symbols.resolvers.c.library import name_of, pointee
from rf.symbols.resolvers.c.types import Types, with_pointers
from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Instance, Value, type_definition

_NUMBERS = frozenset(("int", "char", "long", "unsigned", "short", "size_t", "double", "float"))


class Fit(Enum):
    SAME = auto()
    MAYBE = auto()
    NO = auto()  # no conversion can help


class Overloads(Types, ABC):
    def choose(self, found: list[Declared], arguments: list[Node] | None) -> list[Declared]:
        """Each step narrows them, unless it would leave none."""
        if arguments is None or len(found) < 2:
            return found
        found = list(dict.fromkeys(self.first_declaration(each) or each for each in found))
        found = [each for each in found if takes(each, len(arguments))] or found
        if len(set(map(signature_of, found))) < 2:
            return found
        given = [self.type_of(each) for each in arguments]
        fits = {each: list(map(self._fit, given, self._parameter_types(each))) for each in found}
        found = [each for each in found if Fit.NO not in fits[each]] or found
        return [each for each in found if not any(_is_better(other, each, fits) for other in found)] or found

    def _parameter_types(self, function: Declared) -> list[Value]:
        parameters = parameters_of(function.function) if function.function else []
        return [with_pointers(self.written_type(each.field("type")), each.field("declarator")) for each in parameters]

    def _fit(self, given: Value, wanted: Value) -> Fit:
        if not isinstance(given, Instance) or not isinstance(wanted, Instance):
            return Fit.MAYBE
        if name_of(given) == name_of(wanted) == "*":
            return self._pointer_fit(pointee(given), pointee(wanted))
        if given.type == wanted.type:
            return Fit.SAME
        if name_of(given) == "string" and name_of(wanted) == "*":
            return Fit.NO
        if name_of(given).endswith("stream") and name_of(wanted) in ("*", "string"):
            return Fit.NO
        return Fit.NO if name_of(given) in ("*", "string") and name_of(wanted) in _NUMBERS else Fit.MAYBE

    def _pointer_fit(self, given: Value, wanted: Value) -> Fit:
        """For the types that two pointers point to."""
        if not isinstance(given, Instance) or not isinstance(wanted, Instance) or name_of(wanted) == "void":
            return Fit.MAYBE
        own, base = type_definition(given), type_definition(wanted)
        if own and base and own != base:
            return Fit.MAYBE if self.may_be_subtype(own, base) else Fit.NO
        return self._fit(given, wanted) if (own is None) == (base is None) else Fit.NO


def _is_better(one: Declared, other: Declared, fits: dict[Declared, list[Fit]]) -> bool:
    """Whether it matches exactly wherever the two differ, and the other doesn't."""
    columns = zip(signature_of(one), signature_of(other), fits[one], fits[other], strict=False)
    differing = [(own, theirs) for shape, other_shape, own, theirs in columns if shape != other_shape]
    return all(own == Fit.SAME for own, _ in differing) and any(theirs != Fit.SAME for _, theirs in differing)
