"""Which declarations a name in C or C++ finds: through blocks, classes, namespaces and headers."""

import re
from abc import ABC
from collections.abc import Iterable, Iterator

from rf.symbols.resolvers.c import declarations, scopes
from rf.symbols.resolvers.c.declarations import CLASSES, Declared, class_around, declarations_in, declared_by, last_name
from rf.symbols.resolvers.c.includes import Includes
from rf.symbols.resolvers.c.layout import is_tag_name, layout_of, token_after, token_before
from rf.symbols.resolvers.c.places import announcements_in
from rf.symbols.resolvers.c.scopes import Scope, scope_of
from rf.symbols.resolvers.c.symbols import Symbols
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.project import Project
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Module, Value, type_definition

GLOBAL = Module("")  # a namespace is a Module whose `inner` is its qualified name


class Lookup(Symbols, ABC):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.includes = Includes(project)
        # The file whose names are being resolved. It may complete a type that a header only announces.
        self.unit = ""

    def forget(self) -> None:
        super().forget()
        self.unit = ""

    @guarded
    def find(self, name: Node, with_public: bool) -> list[Declared] | None:
        """For a name that follows no dot and no arrow. In C, public headers are read only where they are needed."""
        is_cpp, is_tag = layout_of(name.file).is_cpp, is_tag_name(name)
        if is_cpp and token_before(name) == "::":
            return self.followed(self._within(self.qualifier_of(name), name))
        if local := scopes.local_named(name, is_tag):
            return self.followed([local])
        if is_cpp:
            return self.followed(self._unqualified(name, is_tag))
        return _first(self._in_c_file(viewer, name.text, is_tag, with_public) for viewer in self._viewers(name.file))

    def tags_called(self, name: Node) -> list[Declared]:
        """What it would mean after `struct`, `union` or `enum`."""
        return _first(self._in_c_file(viewer, name.text, True, True) for viewer in self._viewers(name.file))

    def followed(self, found: list[Declared]) -> list[Declared]:
        """With each `using a::b` replaced by what it names."""
        result = []
        for declared in found:
            result += (self.find(declared.name, True) or []) if declared.what == "using" else [declared]
        return result

    # Files

    def _viewers(self, file: File) -> list[File]:
        unit = self.project.file(self.unit) if self.unit not in ("", file.path) else None
        return [file, unit] if unit else [file]

    def files_declaring(self, paths: Iterable[str], word: str, is_tag: bool) -> Iterator[File]:
        for path in paths:
            found = self.project.file(path) if self.includes.may_declare(path, word, is_tag) else None
            if found and found.grammar in ("c", "cpp"):
                yield found

    @guarded
    def in_files(self, file: File, word: str, is_tag: bool) -> list[Declared] | None:
        files = self.files_declaring(self.includes.seen_from(file.path, with_public=True), word, is_tag)
        return [each for header in files for each in declarations_in(header, word) if not each.is_test]

    @guarded
    def _in_c_file(self, file: File, word: str, is_tag: bool, with_public: bool) -> list[Declared] | None:
        """C has one scope, so the nearest file that has the name will do."""
        for header in self.files_declaring(self.includes.seen_from(file.path, with_public), word, is_tag):
            outside_structs = [each for each in declarations_in(header, word) if not class_around(each)]
            if found := [each for each in outside_structs if (each.what == "tag") == is_tag]:
                return found
        return []

    # Namespaces

    def in_scope(self, file: File, scope: Scope, word: str, is_tag: bool) -> list[Declared]:
        for viewer in self._viewers(file):
            found = [each for each in self.in_files(viewer, word, is_tag) or () if scope_of(each) == scope]
            if found := _preferred(found, is_tag):
                return found
        return []

    def _unqualified(self, name: Node, is_tag: bool) -> list[Declared]:
        classes = self.classes_around(name)
        for class_ in classes:
            found = self.in_class(class_, name.text, is_tag)
            if found and not (token_after(name) == "::" and found[0].what in ("function", "variable")):
                return found
        return _first(self.in_scope(name.file, scope, name.text, is_tag) for scope in self._namespaces_seen(name))

    def _namespaces_seen(self, name: Node) -> list[Scope]:
        """From the innermost. What is defined as `a::f` sees the names of `a`."""
        classes = self.classes_around(name)
        member = declared_by(classes[-1].name_node) if classes else _function_around(name)
        innermost = max(scopes.namespaces_around(name), scope_of(member) if member else (), key=len)
        around = [innermost[:length] for length in range(len(innermost), -1, -1)]
        return around + [outer + each for each in scopes.used_namespaces(name.file) for outer in around]

    def announced_in(self, name: Node) -> Scope | None:
        """The scope of the `class Name;` that it finds, where no header that it sees has the class itself."""
        paths = self.includes.seen_from(name.file.path, with_public=True)
        files = (self.project.file(path) for path in paths if self.includes.may_announce(path, name.text))
        announced = {scopes.scope_around(each) for file in files if file for each in announcements_in(file, name.text)}
        if token_before(name) == "::":
            seen = [_scope_named(self.qualifier_of(name))]
        else:
            seen = [*(scopes.scope_in(each.node) for each in self.classes_around(name)), *self._namespaces_seen(name)]
        return next((scope for scope in seen if scope in announced), None)

    def _within(self, outer: Value, name: Node) -> list[Declared]:
        if isinstance(outer, Module):
            return self.in_scope(name.file, _scope_of_namespace(outer), name.text, False)
        class_ = type_definition(outer)
        return self.in_class(class_, name.text) if class_ else []

    def qualifier_of(self, name: Node) -> Value:
        """What stands before its `::`."""
        inner = name
        for outer in name.ancestors():
            if outer.kind == "qualified_identifier" and outer.field("name") == inner:
                if outer.field("scope") is None:
                    return GLOBAL
                scope = last_name(outer.field("scope"))
                return self.type_named(scope) if scope else None
            if outer.kind == "nested_namespace_specifier" and outer.first and outer.first != inner:
                return self.type_named(outer.first)
            if outer.kind not in declarations.NAME_WRAPPERS:
                break
            inner = outer
        return None

    def outside(self, name: Node) -> Foreign | None:
        """What a name is that no declaration was found for, if that is sure."""
        if token_before(name) != "::":
            return Foreign("std") if name.text == "std" else None
        outer = self.qualifier_of(name)
        if outer == Module("", "std"):  # a project may add to it
            return Foreign(f"std::{name.text}")
        if isinstance(outer, Instance) and isinstance(outer.type, Foreign):
            return Foreign(f"{outer.type.name}::{name.text}")
        return None

    # Classes

    def ancestors(self, class_: Definition) -> list[Definition]:
        """The project's, without itself."""
        return list(filter(None, map(type_definition, self.lineage(class_)[1:])))

    def in_class(self, class_: Definition, word: str, is_tag: bool = False) -> list[Declared]:
        """Or in the nearest of its bases that has the name."""
        if found := self._in_class_alone(class_, word, is_tag):
            return found
        return _first(self._in_class_alone(base, word, is_tag) for base in self.ancestors(class_))

    def _in_class_alone(self, class_: Definition, word: str, is_tag: bool) -> list[Declared]:
        if word == class_.word and layout_of(class_.file).is_cpp and (itself := declared_by(class_.name_node)):
            return [itself]
        found = _preferred(declarations.members_in(class_.node, word), is_tag)
        if not found and re.search(rf"(?:class|struct) {re.escape(word)};", class_.node.text):
            return self.in_scope(class_.file, scopes.scope_in(class_.node), word, True)
        return found

    def classes_around(self, name: Node) -> list[Definition]:
        """Those whose members it sees, from the innermost."""
        found: list[Definition] = []
        for node in name.ancestors():
            class_ = None
            if node.kind == "field_declaration_list" and node.parent and node.parent.kind in CLASSES:
                class_ = self.class_definition(node.parent)
            elif node.kind in ("function_definition", "declaration"):
                qualifier = _qualifier_before(node, name)
                class_ = type_definition(self.type_named(qualifier)) if qualifier else None
            while class_ and class_ not in found:
                found.append(class_)
                class_ = self.owner(class_)
        return found


def _first(lookups: Iterable[list[Declared] | None]) -> list[Declared]:
    """The first that found anything."""
    return next(filter(None, lookups), [])


def _scope_of_namespace(namespace: Module) -> Scope:
    return tuple(filter(None, namespace.inner.split("::")))


def _scope_named(outer: Value) -> Scope | None:
    if isinstance(outer, Module):
        return _scope_of_namespace(outer)
    class_ = type_definition(outer)
    return scopes.scope_in(class_.node) if class_ else None


def _qualifier_before(declaration: Node, name: Node) -> Node | None:
    """`A`, for a name that follows `A::f` in its definition."""
    written = declarations.written_name(declaration.field("declarator"))
    qualifiers = declarations.qualifiers(written) if written else []
    return qualifiers[-1] if written and qualifiers and written.end <= name.start else None


def _function_around(name: Node) -> Declared | None:
    function = name.around(("function_definition",))
    own = declarations.declarator_name(function.field("declarator")) if function else None
    return declared_by(own) if own and own.start < name.start else None


def _preferred(found: list[Declared], is_tag: bool) -> list[Declared]:
    """A function or a variable hides a class of its name."""
    tags = [each for each in found if each.what == "tag"]
    return tags if is_tag else [each for each in found if each.what != "tag"] or tags
