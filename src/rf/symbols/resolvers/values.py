"""What a name or an expression can stand for. None stands for unknown."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from rf.symbols.resolvers.tree import File, Node

# "type" is any type that has members or is an alias; an "interface" is one that is never instantiated itself.
Kind = Literal["function", "method", "type", "interface", "field", "variable", "macro", "module", "local"]
MOST_OPTIONS = 8


@dataclass(frozen=True, slots=True)
class Definition:
    """Definitions with one identity are one symbol: a prototype and its body, overloads, a getter and its setter."""

    identity: Hashable  # of strings and numbers alone, such as (path, name), so that it outlives the parse
    name: str = field(compare=False)  # as an outline has it: Outer.name
    kind: Kind = field(compare=False)
    name_node: Node = field(compare=False)
    node: Node = field(compare=False)  # all of it, with its body
    is_declaration: bool = field(default=False, compare=False)  # its body is elsewhere: a prototype, an abstract method
    is_property: bool = field(default=False, compare=False)  # its body runs when it is read

    @property
    def word(self) -> str:
        return self.name_node.text

    @property
    def file(self) -> File:
        return self.name_node.file

    @property
    def is_member(self) -> bool:
        return self.kind in ("method", "field")

    @property
    def is_type(self) -> bool:
        return self.kind in ("type", "interface")


@dataclass(frozen=True, slots=True)
class Linked:
    """Whatever definition has this identity, wherever it is: a C function, say. It saves finding the file."""

    identity: Hashable


@dataclass(frozen=True, slots=True)
class Module:
    path: str  # a file or a folder
    inner: str = ""  # a module or a namespace within it


@dataclass(frozen=True, slots=True)
class Foreign:
    """Surely not the project's: a builtin, or what a library defines. If in doubt, a value is unknown instead."""

    name: str = ""


@dataclass(frozen=True, slots=True)
class Instance:
    """A value of a type. As a base class, it is that type with its arguments."""

    type: Definition | Foreign
    arguments: tuple["Value", ...] = ()
    exact: bool = False  # no subtype's override can be meant, as for `super` or a fresh object


@dataclass(frozen=True, slots=True)
class TypeVariable:
    name: str
    bound: "Value" = None


@dataclass(frozen=True, slots=True)
class Either:
    """A union, whose every member is used. With `undecided`, one alone is, as among overloads. Made by `either`."""

    options: tuple["Value", ...]
    undecided: bool = False


Value: TypeAlias = Definition | Linked | Module | Foreign | Instance | TypeVariable | Either | None


def either(values: Iterable[Value], undecided: bool = False) -> Value:
    """Unknown if there are none, or too many to be of use."""
    values = list(values)
    undecided = undecided or any(isinstance(value, Either) and value.undecided for value in values)
    options = tuple(dict.fromkeys(option for value in values for option in options_of(value)))
    if len(options) == 1:
        return options[0]
    return Either(options, undecided) if 1 < len(options) <= MOST_OPTIONS else None


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Either) else (value,)


def type_definition(value: Value) -> Definition | None:
    """Of an instance's type, if a file defines it."""
    return value.type if isinstance(value, Instance) and isinstance(value.type, Definition) else None


def type_argument(value: Value, index: int) -> Value:
    return value.arguments[index] if isinstance(value, Instance) and index < len(value.arguments) else None


def substitute(value: Value, bindings: Mapping[str, Value]) -> Value:
    """With each type variable that has a binding replaced by it."""
    if isinstance(value, TypeVariable):
        return bindings.get(value.name) or value
    if isinstance(value, Instance) and value.arguments:
        return replace(value, arguments=tuple(substitute(argument, bindings) for argument in value.arguments))
    if isinstance(value, Either):
        return either((substitute(option, bindings) for option in value.options), value.undecided)
    return value


def infer(declared: Value, actual: Value, bindings: dict[str, Value]) -> None:
    """Binds the type variables in a parameter's type to what stands in their place in an argument's."""
    if isinstance(declared, TypeVariable) and actual is not None:
        bindings.setdefault(declared.name, replace(actual, exact=False) if isinstance(actual, Instance) else actual)
    elif isinstance(declared, Instance) and isinstance(actual, Instance):
        for inner, given in zip(declared.arguments, actual.arguments, strict=False):
            infer(inner, given, bindings)
    elif isinstance(declared, Either):
        for option in declared.options:
            infer(option, actual, bindings)
