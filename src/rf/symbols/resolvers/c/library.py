"""Pointers, and as much of C++'s standard library as it takes to follow a project's types through it."""

import re

from rf.symbols.resolvers.values import Foreign, Instance, Value, type_argument

_POINTERS = frozenset(("*", "unique_ptr", "shared_ptr", "weak_ptr", "optional", "iterator", "atomic"))
_MAPS = frozenset(("map", "unordered_map", "multimap", "unordered_multimap"))
_SEQUENCES = frozenset(
    "vector deque list forward_list array span set unordered_set multiset queue stack priority_queue".split()
) | {"initializer_list"}
_ITERATORS = frozenset(("begin", "end", "cbegin", "cend", "rbegin", "rend", "find", "lower_bound", "upper_bound"))
METHODS = _ITERATORS | frozenset(
    "at back front top get reset size length empty clear insert erase count push_back pop_back data c_str str".split()
)
CASTS = frozenset(("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"))
MAKERS = frozenset(("make_unique", "make_shared", "static_pointer_cast", "dynamic_pointer_cast"))
# What they are without `std::`, after `using namespace std`.
TYPES = (_POINTERS | _MAPS | _SEQUENCES | {"string", "string_view", "pair"}) - {"iterator"}
# Linux's macros that give a pointer to the type that is their second argument.
CONTAINER_MACROS = frozenset(("container_of", "list_entry", "list_first_entry", "hlist_entry", "rb_entry"))
SAME_AS_ARGUMENT = frozenset(("move", "forward", "READ_ONCE", "rcu_dereference"))


def foreign(name: str, *arguments: Value) -> Instance:
    return Instance(Foreign(name), arguments)


def pointer_to(type_: Value) -> Instance:
    return foreign("*", type_)


def name_of(value: Value) -> str:
    """Of a library's type, without its namespace."""
    if isinstance(value, Instance) and isinstance(value.type, Foreign):
        return value.type.name.rpartition(":")[2]
    return ""


def number_type(literal: str) -> Value:
    """Unknown for an integer with a suffix, whose type has many spellings."""
    if re.fullmatch(r"-?(?:[\d']+|0x[\da-f']+)", literal, re.IGNORECASE):
        return foreign("int")
    fraction = re.fullmatch(r"-?[\d.]*[.e][-+\de]*(f?)", literal, re.IGNORECASE)
    return foreign("float" if fraction[1] else "double") if fraction else None


def pointee(value: Value) -> Value:
    return type_argument(value, 0) if name_of(value) in _POINTERS else None


def element(container: Value) -> Value:
    if name_of(container) in _MAPS:
        return foreign("std::pair", type_argument(container, 0), type_argument(container, 1))
    return type_argument(container, 0) if name_of(container) in _SEQUENCES else pointee(container)


def subscripted(container: Value) -> Value:
    return type_argument(container, 1) if name_of(container) in _MAPS else element(container)


def member_type(value: Value, word: str) -> Value:
    """Of a field, of a nested type, or of what a method returns."""
    name = name_of(value)
    if name == "pair":
        return type_argument(value, ("first", "second").index(word)) if word in ("first", "second") else None
    if name in _POINTERS:
        if word in ("get", "release", "lock"):
            return pointer_to(pointee(value))
        return pointee(value) if word in ("value", "load") else None
    if word in _ITERATORS or word.endswith("iterator"):
        return foreign("std::iterator", element(value)) if name in _MAPS or name in _SEQUENCES else None
    if word in ("c_str", "data") and name in ("string", "string_view"):
        return pointer_to(foreign("char"))
    if word in ("size", "length"):
        return foreign("size_t")
    if word == "substr":
        return value
    return subscripted(value) if word in ("at", "front", "back", "top") else None
