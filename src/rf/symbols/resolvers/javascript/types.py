"""Types, as far as finding a member needs them. None stands for unknown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from rf.symbols.resolvers.tree import Node
from rf.symbols.resolvers.values import Foreign, Module

MOST_OPTIONS = 40
MOST_NESTING = 8


@dataclass(frozen=True, slots=True)
class Shape:
    """An instance of a class or an interface, an object, or a function. With `static`, a class or function itself."""

    node: Node
    # What type parameters stand for: its own, and those of the declarations around it.
    bindings: tuple[tuple[Node, "Type"], ...] = ()
    static: bool = False

    def __hash__(self) -> int:
        """Not of its bindings, which may nest deeply."""
        return hash(self.node)


@dataclass(frozen=True, slots=True)
class Variable:
    """A type parameter. With a class or an interface as its node, it is the type `this` there."""

    node: Node


@dataclass(frozen=True, slots=True)
class Union:
    options: tuple["Type", ...]


@dataclass(frozen=True, slots=True)
class Intersection:
    parts: tuple["Type", ...]


@dataclass(frozen=True, slots=True)
class Tuple:
    elements: tuple["Type", ...]


@dataclass(frozen=True, slots=True)
class Indexed:
    """`T[K]`, or a helper such as `ReturnType<T>`, which waits until T is known."""

    subject: "Type"
    key: "Type"


@dataclass(frozen=True, slots=True)
class Picked:
    """`Pick<T, K>`, or without `keeps`, `Omit<T, K>`."""

    subject: "Type"
    keys: "Type"
    keeps: bool


@dataclass(frozen=True, slots=True)
class Text:
    """A string literal."""

    value: str


# A Foreign is a primitive, or something of a library's whose members are the library's too.
Type: TypeAlias = Shape | Variable | Union | Intersection | Tuple | Indexed | Picked | Text | Module | Foreign | None
Bindings: TypeAlias = Mapping[Node, Type]
NOTHING = Foreign("undefined")  # also null, void and never
PRIMITIVE = Foreign("primitive")
RETURNED, AWAITED, MADE, ELEMENT = Text("()"), Text("await ()"), Text("new ()"), Text("[]")


def union(types: Iterable[Type]) -> Type:
    options = tuple(dict.fromkeys(each for type_ in types for each in alternatives(type_) if each != NOTHING))
    if len(options) > MOST_OPTIONS:
        return PRIMITIVE if all(isinstance(each, Text) for each in options) else None
    if len(options) > 1:
        return Union(options)
    return options[0] if options else NOTHING


def alternatives(type_: Type) -> tuple[Type, ...]:
    return type_.options if isinstance(type_, Union) else (type_,)


def substitute(type_: Type, bindings: Bindings, nesting: int = 0) -> Type:
    """What nests too deeply becomes unknown, since a builder's type may double with each call."""
    if not bindings or type_ is None:
        return type_
    if nesting > MOST_NESTING:
        return None
    match type_:
        case Variable(node):
            return bindings.get(node, type_)
        case Shape(node, own):
            inner = {key: substitute(each, bindings, nesting + 1) for key, each in own}
            outer = {key: each for key, each in bindings.items() if key not in inner and _sees(node, key)}
            return replace(type_, bindings=tuple((outer | inner).items()))
        case Union(options):
            return union(substitute(each, bindings, nesting + 1) for each in options)
        case Intersection(parts):
            return Intersection(tuple(substitute(each, bindings, nesting + 1) for each in parts))
        case Tuple(elements):
            return Tuple(tuple(substitute(each, bindings, nesting + 1) for each in elements))
        case Indexed(subject, key):
            return Indexed(substitute(subject, bindings, nesting + 1), substitute(key, bindings, nesting + 1))
        case Picked(subject, keys, keeps):
            return Picked(substitute(subject, bindings, nesting + 1), substitute(keys, bindings, nesting + 1), keeps)
    return type_


def _sees(node: Node, variable: Node) -> bool:
    """Whether a node lies within the declaration that has this type variable."""
    if node.file is not variable.file:
        return False
    listed = variable.parent if variable.kind == "type_parameter" else None
    declaration = listed.parent if listed and listed.parent else variable
    return declaration != node and declaration.holds(node)


def argument(type_: Type, index: int = 0) -> Type:
    """Of a generic class or interface that stands at the top of its file."""
    return type_.bindings[index][1] if isinstance(type_, Shape) and index < len(type_.bindings) else None
