"""Which declarations in C and C++ are one symbol, such as a prototype and its body."""

from abc import ABC, abstractmethod
from collections.abc import Hashable

from rf.symbols.resolvers.c import declarations, scopes
from rf.symbols.resolvers.c.declarations import Declared, class_around, declared_by, is_source, signature_of
from rf.symbols.resolvers.c.includes import is_public
from rf.symbols.resolvers.c.layout import layout_of
from rf.symbols.resolvers.c.scopes import scope_of
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Kind, Linked, Value, type_definition

_KINDS: dict[str, Kind] = {"tag": "type", "alias": "type", "macro": "macro", "namespace": "module"}
_SHARED = "c"


def linked(word: str, is_tag: bool) -> Linked:
    """What the whole project knows by a name outside any namespace."""
    return Linked((_SHARED, f"{word} tag" if is_tag else word))


def is_shared(definition: Definition) -> bool:
    return isinstance(definition.identity, tuple) and definition.identity[0] == _SHARED


class Symbols(Resolver, ABC):
    @abstractmethod
    def type_named(self, name: Node) -> Value:
        """With aliases followed: an Instance, a TypeVariable, or the Module of a namespace."""

    @abstractmethod
    def in_files(self, file: File, word: str, is_tag: bool) -> list[Declared] | None:
        """All that the file and its headers declare by that name, in any scope."""

    @guarded
    def definition(self, declared: Declared) -> Definition:
        name, node = declared.name, declared.node
        if declared.what == "local":
            return Definition((name.file.path, name.start), name.text, "local", name, node)
        identity = self._identity(self.first_declaration(declared) or declared)
        is_prototype = declared.what == "function" and node.kind != "function_definition"
        is_extern = declared.what == "variable" and declared.has("extern")
        kind = self._kind(declared)
        return Definition(identity, scopes.outline_name(declared), kind, name, node, is_prototype or is_extern)

    def _kind(self, declared: Declared) -> Kind:
        """A constructor is a "function", since nothing overrides it."""
        if declared.what in _KINDS:
            return _KINDS[declared.what]
        is_member = self.class_of(declared) is not None
        if declared.what == "function":
            return "method" if is_member and declared.node.field("type") else "function"
        return "field" if is_member else "variable"

    def _identity(self, declared: Declared) -> Hashable:
        file = declared.name.file
        if declarations.is_in_body(declared.node):
            return file.path, declared.name.start
        key, siblings = "::".join((*scope_of(declared), declared.name.text)), _siblings(declared)
        if declared.what == "tag":
            key += " tag"
        elif declared.is_destructor:
            key += " destructor"
        elif layout_of(file).is_cpp and _may_be_overloaded(declared, siblings):
            key += str(signature_of(declared))
        return _SHARED if self._is_shared(declared, siblings) else file.path, key

    def _is_shared(self, declared: Declared, siblings: list[Declared]) -> bool:
        """Whether its name means the same in every file of the project."""
        path = declared.name.file.path
        if declared.what == "namespace" or (is_public(path, self.project.roots) and not is_source(path)):
            return True
        if declared.what == "tag" or class_around(declared) or scopes.is_in_anonymous_namespace(declared.node):
            return False
        is_extern = [not each.is_static for each in siblings if each.what in ("function", "variable")]
        # In a header, a stub or a macro may stand in for a function that a build leaves out.
        return any(is_extern) and (all(is_extern) or not is_source(path))

    @guarded
    def first_declaration(self, declared: Declared) -> Declared:
        """In C++, the one in the class or in a header, which has `virtual` and the defaults."""
        signature = signature_of(declared)
        others = [each for each in self._earlier(declared) if each.what == declared.what]
        others = [each for each in others if each.is_destructor == declared.is_destructor]
        if same := [each for each in others if signature_of(each) == signature]:
            return same[0]
        # The types may be spelled differently.
        alike = [each for each in others if len(signature_of(each)) == len(signature)]
        return alike[0] if len(alike) == 1 and alike[0].node.kind != "function_definition" else declared

    def _earlier(self, declared: Declared) -> list[Declared]:
        file, word = declared.name.file, declared.name.text
        if declared.what not in ("function", "variable") or not layout_of(file).is_cpp or class_around(declared):
            return []
        if class_ := self.class_of(declared):
            return declarations.members_in(class_.node, word)
        if declared.is_static or scopes.is_in_anonymous_namespace(declared.node):
            return []
        others = [each for each in self.in_files(file, word, False) or () if each.name.file is not file]
        return [each for each in others if scope_of(each) == scope_of(declared) and not class_around(each)]

    @guarded
    def class_of(self, declared: Declared) -> Definition | None:
        """The class that it is a member of, also when it is defined outside it."""
        if node := class_around(declared):
            return self.class_definition(node)
        return type_definition(self.type_named(declared.qualifiers[-1])) if declared.qualifiers else None

    def class_definition(self, node: Node) -> Definition:
        name = declarations.name_of_class(node)
        declared = declared_by(name) if name else None
        if declared and declared.what == "tag" and (found := self.definition(declared)):
            return found
        return Definition((node.file.path, node.start), name.text if name else "", "type", node.all_children[0], node)

    def owner(self, member: Definition) -> Definition | None:
        declared = declared_by(member.name_node)
        return self.class_of(declared) if declared else None


def _may_be_overloaded(declared: Declared, siblings: list[Declared]) -> bool:
    """Another header may add to a namespace. Outside any, the function may be one that C links to by its name alone."""
    is_in_namespace = declared.function is not None and not class_around(declared) and bool(scope_of(declared))
    return is_in_namespace or len({signature_of(each) for each in siblings if each.function}) > 1


def _siblings(declared: Declared) -> list[Declared]:
    """All but tags that its file declares by its name in its scope."""
    found = declarations.declarations_in(declared.name.file, declared.name.text)
    class_, scope = class_around(declared), scope_of(declared)
    return [each for each in found if each.what != "tag" and class_around(each) == class_ and scope_of(each) == scope]
